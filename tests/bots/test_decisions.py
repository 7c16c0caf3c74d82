"""The decisions that greedy and search make in the same way, and what they may know."""

import hashlib
from collections import Counter
from random import Random

import pytest

import detente
from detente.bots.fog import Memory
from tests.bots.helpers import NAMES, decide, france_germany, play_out, submit
from tests.helpers import FRANCE_GERMANY, at, play

GOLDEN = {
    "standard": "f18da66e1eeb3a7b",
    "intimate": "1d3ad88b22859c96",
    "duel": "576e258fcb1f69b2",
}


@pytest.mark.parametrize("variant", GOLDEN)
def test_greedy_is_frozen(variant):
    """Other bots are measured against greedy. If this fails, every figure in docs/bots.md is out of date."""
    sent = play_out(detente.create(variant, seed=1, options={"last_year": 1905}), ["greedy"])
    assert hashlib.sha256(repr(sent).encode()).hexdigest()[:16] == GOLDEN[variant]


def test_it_retreats_into_the_win():
    position = {"dislodged": {"FRANCE": "A RUH"}, "retreats": {"RUH": ["BEL", "HOL", "KIE"]}}
    game = france_germany("intimate", "F1903R", {"GERMANY": "A RUH"}, **position)
    assert submit(game, "P1") == ["A RUH R KIE"]


def test_two_retreats_do_not_clash():
    position = {"dislodged": {"FRANCE": "A BUR, A PIC"}, "retreats": {"BUR": ["PAR", "GAS"], "PIC": ["PAR"]}}
    game = at("F1903R", {"GERMANY": "A BUR, A PIC"}, **position)
    assert sorted(submit(game, "FRANCE")) == ["A BUR R GAS", "A PIC R PAR"]


def test_it_builds_where_the_invader_would_come_and_keeps_its_guard():
    game = france_germany("intimate", "W1903A", {"FRANCE": "A BEL, A HOL", "GERMANY": "A PIE, A BER, A KIE"})
    assert submit(game, "P1") in (["A MAR B"], ["F MAR B"])
    units = {"FRANCE": "A BEL, A HOL, A RUH, F MAR", "GERMANY": "A PIE, A BER, A KIE"}
    assert submit(france_germany("intimate", "W1903A", units), "P1") in (["A BEL D"], ["A HOL D"], ["A RUH D"])


def test_england_builds_fleets_and_then_armies_for_them_to_carry():
    centres = {"ENGLAND": "EDI, LON, LVP, NWY", "FRANCE": "BRE, MAR, PAR", "GERMANY": "BER, KIE, MUN"}
    assert submit(at("W1902A", {"ENGLAND": "A YOR, A WAL, F NWY"}, centers=centres), "ENGLAND")[0].startswith("F")
    centres["ENGLAND"] += ", BEL, DEN, HOL, SWE"
    lines = submit(at("W1904A", {"ENGLAND": "F NTH, F ENG, F NWY, F DEN, F HOL, F BEL"}, centers=centres), "ENGLAND")
    assert any(line.startswith("A") for line in lines)


def test_centres_that_ordinary_units_cannot_use_go_to_doubles():
    centres = {"FRANCE": "BEL, BRE, MAR, PAR, POR, SPA", "GERMANY": "BER, KIE, MUN"}
    lines = submit(at("W1906A", {"FRANCE": "A MAR, F BRE, A BUR"}, "double", centers=centres), "FRANCE")
    assert lines[0] == "DA PAR B"
    assert [line.split()[-1] for line in lines[1:]] == ["CONVERT"]


@pytest.mark.parametrize("name", NAMES)
def test_lists_build_when_no_winter_opens(name):
    centres = {"FRANCE": "BEL, BRE, MAR, PAR, SPA", "TURKEY": "CON"}
    game = at("F1902M", {"FRANCE": "A RUH, F WES"}, options={"conditional": True}, centers=centres)
    assert sum(line.startswith("RETREAT") for line in submit(game, "FRANCE", name)) == 2
    assert len(game.resolve().units["FRANCE"]) == 5


def test_nukes_are_all_fired_and_spare_the_seats_own():
    game = detente.create("nuclear", seed=1)
    for seat in game.seats:
        lines, power = submit(game, seat, iterations=1), game.view(seat)._state.home_power(seat)
        targets = {line.split()[1] for line in lines if line.startswith("NUKE")}
        entered = {line.split()[3][:3] for line in lines if line.split()[2:3] == ["-"]}
        assert len(targets) == (4 if power == "RUSSIA" else 5)
        assert targets.isdisjoint({*game.view().centers[power], *entered})


def test_pieces_are_placed_on_centres_and_homes_declared():
    game = detente.create("escalation", options={"players": 3, "pieces": 4}, seed=1)
    play_out(game, ["greedy"], until="S1901M")
    assert [len(centres) for centres in game.view().centers.values()] == [4, 4, 4]
    play_out(game, ["greedy"], until="W1901A")
    assert submit(game, "P1")[0].count(",") == 2


def test_a_spy_kills_one_that_it_meets_and_is_replaced_when_lost():
    game = at("S1902M", {"FRANCE": "A PAR"}, "blind", spies={"FRANCE": ["BUR"], "GERMANY": ["BUR"]})
    spying = [line for line in submit(game, "FRANCE", "greedy") if line.startswith("SPY")]
    assert spying[0] == "SPY BUR CE"
    assert spying[1].endswith(" B")


def test_two_leaders_claim_their_alliance():
    centres = {
        "FRANCE": "BEL, BER, BRE, EDI, HOL, KIE, LON, LVP, MAR, MUN, PAR, POR, SPA",
        "TURKEY": "ANK, BUD, BUL, CON, GRE, MOS, RUM, SER, SEV, SMY, TRI, VIE",
    }
    game = at(
        "F1909M", {"FRANCE": "A PAR", "TURKEY": "A CON"}, "blind", centers=centres, ranking=[["FRANCE"], ["TURKEY"]]
    )
    for seat in centres:
        submit(game, seat, "greedy")
    assert game.resolve().result.winners == ("FRANCE", "TURKEY")


def test_a_draw_is_proposed_after_years_without_a_capture_but_not_by_one_that_would_win():
    game = detente.create(options={"last_year": 1920})
    while game.phase != "F1904M":
        assert "DRAW" not in decide(game, "FRANCE", "greedy")
        play(game)
    play(game)
    assert "DRAW" in submit(game, "FRANCE", "greedy")
    assert "DRAW" not in submit(game, "RUSSIA", "greedy")


@pytest.mark.parametrize("name", NAMES)
def test_what_a_seat_cannot_see_does_not_change_its_orders(name):
    games = [detente.create("blind", seed=seed) for seed in (1, 2)]
    for game, moves in zip(games, ("A CON - BUL; F ANK - BLA", "A SMY - ARM"), strict=True):
        play(game)
        play(game, TURKEY=moves)
    games[0].submit("GERMANY", "A MUN - BUR")
    assert decide(games[0], "FRANCE", name, iterations=2) == decide(games[1], "FRANCE", name, iterations=2)


def test_hidden_credits_are_not_read():
    positions = [{"phase": "S1902B", "credits": {"P1": 9, "P2": other}} for other in (0, 30)]
    games = [detente.create("intimate+blind", options=FRANCE_GERMANY, position=position) for position in positions]
    assert decide(games[0], "P1", iterations=1) == decide(games[1], "P1", iterations=1)


def test_imagined_worlds_fit_what_was_seen_and_differ_in_the_rest():
    game = detente.create("blind", seed=3)
    play_out(game, ["greedy"], until="S1904M")
    view, ranked, boards = game.view("ENGLAND"), 0, set()
    known, visible = view._state, view._scene.view.visible
    for seed in range(10):
        world = Memory(game.views("ENGLAND")).imagine(Random(seed))
        assert [unit for unit in world.units if unit.province in visible] == list(known.units)
        assert {centre: world.owners.get(centre) for centre in visible} == {
            one: known.owners.get(one) for one in visible
        }
        assert world.centres("ENGLAND") == known.centres("ENGLAND")
        assert len(world.units.by_province) == len(world.units) > len(known.units)
        counts = Counter(world.owners.values())
        ranking = [
            sorted(one for one in counts if counts[one] == n) for n in sorted(set(counts.values()), reverse=True)
        ]
        ranked += ranking == view.to_json()["ranking"]
        boards.add(world.units)
    assert ranked == 10
    assert len(boards) == 10
