import json

import detente as library
from tests.cli.helpers import detente

QUICK = ["--bot", "greedy", "--seconds", "0.01"]


def test_a_game_is_played_kept_and_taken_up_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed = [
        "Italy 3",
        "",
        "legal par bur",
        "hint",
        "A Par-Mun",
        "A Par-Bur",
        "map turn.svg",
        "map no/turn.png",
        "",
        "quit",
    ]
    run = detente("play", "intimate", *QUICK, "--set", "home_powers=France,Turkey", stdin="\n".join(typed))
    for shown in ("Italy: P1 3 against P2", "A PAR S A MAR - BUR", "Munich is not next to Paris", "Press Enter again"):
        assert shown in run.out
    assert "detente play --game intimate-1.json" in run.err
    assert "A PAR - BUR" in (tmp_path / "turn.svg").read_text()
    assert library.load("intimate-1.json").view("P1").orders == ["A PAR - BUR"]

    run = detente("play", "--game", "intimate-1.json", *QUICK, stdin="\n\nresign\n\n")
    assert "P2 (Turkey) wins. P1 resigned." in run.out
    assert json.loads(detente("verify", "intimate-1.json", "--json").out)["verdict"] == "verified"


def test_in_blind_the_player_is_shown_only_his_own_view(tmp_path):
    run = detente("play", "blind", *QUICK, "--seat", "England", "--game", tmp_path / "g.json", stdin="pass\n\npass\n\n")
    assert "Blind: Spring 1901 movement" in run.out
    assert "Turkey" not in run.out
