"""Points of the common rules that the cases leave out."""

import pytest

import detente
from tests.helpers import FRANCE_GERMANY, at, play

THREE = {"units": {"ENGLAND": "F LON", "FRANCE": "A PAR", "ITALY": "A ROM"}}
THREE["centers"] = {"ENGLAND": "LON", "FRANCE": "PAR", "ITALY": "ROM"}


@pytest.mark.parametrize(
    ("england", "france", "italy", "winners"),
    [
        ("DRAW", "DRAW ITALY, ENGLAND, FRANCE", "DRAW", ("ENGLAND", "FRANCE", "ITALY")),
        (*["DRAW ENGLAND, FRANCE"] * 3, ("ENGLAND", "FRANCE")),
        ("DRAW ENGLAND, FRANCE", "DRAW ENGLAND, FRANCE", "DRAW", None),
        ("CONCEDE FRANCE", "", "CONCEDE FRANCE", ("FRANCE",)),
        ("CONCEDE FRANCE", "", "CONCEDE ENGLAND", None),
        ("DRAW", "DRAW", "RESIGN", ("ENGLAND", "FRANCE")),
    ],
)
def test_votes(england, france, italy, winners):
    view = play(at("S1902M", **THREE), ENGLAND=england, FRANCE=f"A PAR - BUR; {france}", ITALY=italy)
    assert (view.result and view.result.winners) == winners
    assert view.units["FRANCE"] == ["A PAR" if winners else "A BUR"]
    assert winners or "draw" not in view.report.lower()


def test_a_seat_that_is_out_neither_votes_nor_shares():
    game = at("S1902M", **THREE)
    assert "out of the game" in game.submit("TURKEY", "DRAW").refused[0].message
    assert "Turkey is out" in game.submit("FRANCE", "DRAW FRANCE, TURKEY").refused[0].message


def test_a_resigned_seat_takes_the_defaults_until_it_is_given_away():
    game = at("S1902M", **THREE)
    play(game, ITALY="A ROM - NAP; RESIGN")
    assert "ITALY" not in game.missing()
    assert "resigned" in game.submit("ITALY", "A ROM - VEN").refused[0].message
    game.set_player("ITALY", "Carla")
    assert play(game, carla="A ROM - VEN").units["ITALY"] == ["A VEN"]
    assert game.verify().ok


def test_in_a_two_player_game_a_vote_may_name_a_power_or_nobody():
    for line in ("CONCEDE", "CONCEDE GERMANY", "CONCEDE P2"):
        assert play(detente.create("duel", options=FRANCE_GERMANY), P1=line).result.winners == ("P2",)


def test_pass_stops_a_seat_being_awaited():
    game = detente.create("intimate", options=FRANCE_GERMANY)
    game.submit("P1", "no bids")
    assert game.missing() == {"P2": ["bids"]}


def test_replace_starts_afresh_unless_nothing_was_accepted():
    game = detente.create()
    game.submit("FRANCE", "A PAR - BUR")
    assert game.submit("FRANCE", "Dear Bob", replace=True).orders == ["A PAR - BUR"]
    assert game.submit("FRANCE", "F BRE H", replace=True).orders == ["F BRE H"]


def winter_with_list():
    game = at("F1902M", {"FRANCE": "A SPA"}, centers={"FRANCE": "PAR, BRE, MAR", "ITALY": "ROM"})
    play(game, FRANCE="BUILDS: F BRE, A BRE, A PAR, WAIVE")
    return game


def test_a_lists_choices_stand_until_a_build_is_accepted():
    game = winter_with_list()
    assert game.view("FRANCE").orders == ["F BRE B", "A PAR B", "WAIVE"]
    assert game.submit("FRANCE", "F PAR B").orders == ["F BRE B", "A PAR B", "WAIVE"]
    assert game.submit("FRANCE", "CANCEL A PAR B").orders == ["F BRE B", "WAIVE"]
    assert game.submit("FRANCE", "A MAR B").orders == ["A MAR B"]


def test_clear_withdraws_a_lists_choices_for_good():
    game = winter_with_list()
    game.submit("FRANCE", "CLEAR")
    game = detente.Game.from_json(game.to_json())
    assert game.resolve().units["FRANCE"] == ["A SPA"]
    assert game.verify().ok


def test_a_disband_entry_of_another_kind_does_not_apply():
    game = at(
        "F1902M", {"FRANCE": "F MAR, A BOH"}, options={"conditional": True}, centers={"FRANCE": "MAR", "ITALY": "ROM"}
    )
    assert play(game, FRANCE="DISBANDS: A MAR").units["FRANCE"] == ["F MAR"]


@pytest.mark.parametrize(
    ("variant", "options", "position", "message"),
    [
        ("intimat", None, None, "Did you mean intimate?"),
        ("standard", {"last_yaer": 1905}, None, "Did you mean last_year?"),
        ("standard", {"last_year": True}, None, "whole number"),
        ("standard", {"neutrals": "dice"}, None, "no option 'neutrals'"),
        ("escalation", None, None, "needs the option players"),
        ("dots", None, {"phase": "S1901M"}, "no phase S1901M"),
        ("intimate", None, {"phase": "S1901B"}, "needs the option home_powers"),
        ("intimate", FRANCE_GERMANY, {"phase": "S1902C"}, "no phase S1902C"),
        ("standard", None, {"units": {"FRANCE": ["A NTH"]}}, "A NTH cannot stand there"),
        ("standard", None, {"units": {"FRANCE": ["F SPA"]}}, "Say SPA/NC or SPA/SC"),
        ("standard", None, {"units": {"FRANCE": ["A PAR", "A PAR"]}}, "cannot share Paris"),
        ("standard", None, {"units": {"FRANCE": ["DA PAR"]}}, "not a unit of standard"),
        ("standard", None, {"centers": {"FRANCE": ["BUR"]}}, "not a supply centre"),
        ("standard", None, {"centers": {"FRANCE": ["PAR"], "ITALY": ["PAR"]}}, "cannot both own"),
        ("standard", None, {"dislodged": {"FRANCE": ["A BUR"]}}, "only in a retreat phase"),
        ("standard", None, {"spies": {"FRANCE": ["PAR"]}}, "no key 'spies'"),
        ("nuclear", None, {"phase": "F1901M", "craters": ["PAR"]}, "A PAR cannot stand there"),
    ],
)
def test_a_game_that_cannot_be_set_up_says_why(variant, options, position, message):
    with pytest.raises(detente.SetupError, match=message):
        detente.create(variant, options=options, position=position)
