import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from detente.cli import PANELS
from tests.cli.helpers import detente
from tests.helpers import EVERY_VARIANT

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "detente"]


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "game.json"
    run = detente("new", path, "--variant", "intimate", "--set", "home_powers=France,Germany", "--player", "P1=Alice")
    assert run.status == 0
    return path


def test_the_example_game_is_judged_to_its_win(tmp_path):
    path = tmp_path / "game.json"
    detente("new", path, "--variant", "intimate")
    for phase in sorted((ROOT / "examples" / "intimate").glob("[0-9]*")):
        assert json.loads(detente("show", path, "--json").out)["phase"] == phase.name[2:]
        for orders in phase.iterdir():
            assert detente("orders", path, orders.stem, orders).status == 0
        report = detente("resolve", path).out
    assert "P1 (France) wins." in report
    assert detente("verify", path).out.startswith("Verified: 9 phases")
    assert "The game is over" in detente("orders", path, "P1", stdin="A Mun H").err


def test_a_refused_line_fails_the_command_and_the_rest_stand(game):
    run = detente("orders", game, "alice", "-", stdin="Italy 7\nBid France 2")
    assert run.status == 1
    assert "REFUSED  Bid France 2" in run.out
    assert json.loads(detente("orders", game, "france", "--json", stdin="Russia 1").out)["read"] == [
        "BID ITALY 7",
        "BID RUSSIA 1",
    ]
    assert json.loads(detente("orders", game, "P1", "--replace", "--json", stdin="Turkey 1").out)["read"] == [
        "BID TURKEY 1"
    ]


def test_pending_orders_are_shown_to_their_own_seat_only(game):
    detente("orders", game, "P1", stdin="Bid Italy 173; DRAW")
    for flags in ([], ["--json"]):
        assert "BID ITALY 173" in detente("show", game, "--seat", "P1", *flags).out
        for run in (
            detente("show", game, *flags),
            detente("show", game, "--seat", "P2", *flags),
            detente("status", game, *flags),
        ):
            assert not re.search(r"\b173\b|DRAW", run.out)


def test_status_and_resolve_name_who_is_late(game):
    detente("orders", game, "P2", stdin="Italy 1")
    assert re.search(r"P1 \(France, Alice\) +late; owes bids\n +P2 \(Germany\) +complete", detente("status", game).out)
    assert json.loads(detente("status", game, "--json").out)["late"] == ["P1"]
    run = detente("resolve", game)
    assert (run.status, run.err) == (0, "Nothing was sent by P1 (Alice).\n")


@pytest.mark.parametrize(("answer", "phase"), [(b"n\n", "S1901B"), (b"y\n", "S1901M")])
def test_at_a_terminal_resolve_asks_before_using_defaults(game, answer, phase):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    run = subprocess.run([*COMMAND, "resolve", game], stdin=terminal, capture_output=True, text=True, check=False)
    os.close(keyboard), os.close(terminal)
    assert "Use the defaults" in run.stderr
    assert json.loads(detente("show", game, "--json").out)["phase"] == phase


def test_show_looks_back_and_undo_goes_back(game):
    detente("orders", game, "P1", stdin="Italy 7")
    report = detente("resolve", game).out
    detente("resolve", game)
    assert json.loads(detente("show", game, "--phase", "s1901b", "--json").out)["credits"] == {"P1": 20, "P2": 22}
    assert detente("show", game, "--after", "S1901B").out == report
    assert [detente("undo", game).status for _ in range(3)] == [0, 0, 1]
    assert "BID ITALY 7" in detente("show", game, "--seat", "P1").out


def test_blind_reports_go_into_a_folder_and_not_to_the_screen(tmp_path):
    path, folder = tmp_path / "game.json", tmp_path / "mail"
    detente("new", path, "--variant", "blind")
    detente("resolve", path)
    detente("orders", path, "TURKEY", stdin="A Con-Bul")
    assert "Bul" not in detente("resolve", path, "--reports", folder).out
    assert [file.name for file in folder.iterdir() if "A Con - Bul" in file.read_text()] == ["S1901M-TURKEY.txt"]
    assert len(list(folder.iterdir())) == 7


def test_a_printed_state_is_a_position(game, tmp_path):
    detente("orders", game, "P1", stdin="Italy 7")
    detente("resolve", game)
    printed = detente("show", game, "--json").out
    (tmp_path / "position.json").write_text(printed, "utf-16")
    flags = ["--variant", "intimate", "--set", 'home_powers={"P1": "FRANCE", "P2": "GERMANY"}']
    detente("new", tmp_path / "copy.json", *flags, "--position", tmp_path / "position.json")
    assert detente("show", tmp_path / "copy.json", "--json").out == printed


def test_export_then_import(tmp_path):
    one, saved, other = (tmp_path / name for name in ("one.json", "saved.json", "other.json"))
    detente("new", one)
    detente("orders", one, "France", stdin="Par-Bur")
    detente("resolve", one)
    assert detente("export", one, saved).status == 0
    assert detente("export", one).out == saved.read_text()
    assert detente("import", saved, other).status == 0
    assert detente("show", other, "--json").out == detente("show", one, "--json").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new", "GAME"], "exists already"),
        (["new", "GAME.2", "--set", "conditional"], "an equals sign"),
        (["new", "GAME.2", "--variant", "duel+blind"], "cannot be combined"),
        (["new", "GAME.2", "--seed", "-1"], "whole number"),
        (["new", "GAME/x/y"], "there is no folder"),
        (["orders", "GAME", "P3"], "no seat 'P3'"),
        (["orders", "GAME", "P1", "GAME.txt"], "No such file"),
        (["status", "GAME.2"], "No such file"),
        (["show", "GAME", "--phase", "F1905M"], "Its phases are S1901B"),
        (["undo", "GAME"], "nothing to undo"),
        (["export", "GAME"], "Only standard"),
        (["import", "GAME", "GAME.2"], "not a saved game"),
        (["rules", "chess"], "no variant 'chess'"),
        (["sandbox"], "No scenario"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(game, arguments, message):
    before = game.read_bytes()
    run = detente(*(argument.replace("GAME", str(game)) for argument in arguments))
    assert (run.status, run.out) == (1, "")
    assert message in run.err
    assert [(file.name, file.read_bytes()) for file in game.parent.glob("[!.]*")] == [("game.json", before)]


SCENARIO = {"id": "what if", "variant": "standard", "turns": [{"orders": {"FRANCE": ["A Par-Bur", "F Bre-Mun"]}}]}


def test_the_sandbox_goes_on_after_a_bad_scenario():
    lines = [
        json.dumps(SCENARIO),
        "{oops",
        json.dumps({"variant": "dots+nuclear", "turns": []}),
        "7",
        json.dumps(SCENARIO),
    ]
    run = detente("sandbox", "-", "--json", stdin="\n".join(lines))
    assert ["error" in json.loads(line) for line in run.out.splitlines()] == [False, True, True, True, False]
    assert run.status == 1


@pytest.mark.parametrize(
    "text", [json.dumps(SCENARIO, indent=2), json.dumps([SCENARIO]), json.dumps(SCENARIO).encode("utf-16")]
)
def test_the_sandbox_prints_reports(text):
    run = detente("sandbox", stdin=text)
    assert re.search(r"REFUSED  F Bre-Mun.*A Par - Bur +moves", run.out, re.DOTALL)


def test_variants_lists_options_and_what_combines():
    listed = {one["name"]: one for one in json.loads(detente("variants", "--json").out)}
    assert listed["blind"]["options"]["conditional"]["default"] is True
    assert {"intimate", "dots"} <= set(listed["blind"]["combines_with"])
    assert "Not with nuclear" in detente("variants").out


@pytest.mark.parametrize("name", EVERY_VARIANT)
def test_each_variants_page_covers_its_options_and_rulings(name):
    page = detente("rules", name).out
    [listed] = (one for one in json.loads(detente("variants", "--json").out) if one["name"] == name)
    assert "## Rulings" in page
    assert [option for option in listed["options"] if f"`{option}`" not in page] == []


def test_every_command_is_in_the_help():
    listed = re.findall(r"(?m)^\W+(\w+)  ", re.sub(r"\x1b\[[0-9;]*m", "", detente("--help").out))
    assert {name for commands in PANELS.values() for name in commands} <= set(listed)


@pytest.mark.slow
def test_commands_at_once_lose_nothing(tmp_path):
    path = tmp_path / "game.json"
    detente("new", path)
    orders = {"AUSTRIA": "A VIE H", "ENGLAND": "F LON H", "FRANCE": "A PAR H", "ITALY": "A ROM H", "RUSSIA": "A MOS H"}
    for seat, line in orders.items():
        (tmp_path / seat).write_text(line)
    running = [subprocess.Popen([*COMMAND, "orders", path, seat, tmp_path / seat]) for seat in orders]
    assert [process.wait() for process in running] == [0] * len(orders)
    assert {seat: sent["orders"][0] for seat, sent in json.loads(path.read_text())["pending"].items()} == orders
