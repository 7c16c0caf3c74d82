"""Points of the variants' rules that the cases leave out."""

import pytest

import detente
from tests.helpers import FRANCE_GERMANY, at, play, reasons


def test_a_lot_is_fair_and_fixed_by_the_seed():
    def first_choice(seed):
        return play(detente.create("intimate", seed=seed)).to_json()["control"]["P1"] == ["AUSTRIA"]

    wins = [first_choice(seed) for seed in range(100)]
    assert 35 < sum(wins) < 65
    assert wins[:10] == [first_choice(seed) for seed in range(10)]


def mercenary_winter(variant, **options):
    centres = {"FRANCE": "PAR", "GERMANY": "BER", "ITALY": "ROM, NAP"}
    units = {"FRANCE": "A PAR", "GERMANY": "A BER", "ITALY": "A ROM"}
    return at("W1902A", units, variant, FRANCE_GERMANY | options, centers=centres, control={"P1": ["FRANCE", "ITALY"]})


def test_a_duel_controller_may_waive_but_an_intimate_one_must_build():
    duel, intimate = mercenary_winter("duel", neutrals="controller"), mercenary_winter("intimate")
    assert duel.submit("P1", "WAIVE").orders == ["WAIVE ITALY"]
    assert duel.resolve().units["ITALY"] == ["A ROM"]
    assert "must build" in intimate.submit("P1", "WAIVE").refused[0].message
    assert intimate.resolve().units["ITALY"] == ["A NAP", "A ROM"]


def test_twins_share_a_retreat_list():
    units = {"GERMANY": "A MUN, A MUN", "FRANCE": "A BUR, A RUH, A TYR"}
    game = at("S1903M", units, "mitotic")
    play(game, FRANCE="A BUR - MUN; A RUH S A BUR - MUN; A TYR S A BUR - MUN", GERMANY="RETREAT MUN: SIL, RUH, KIE")
    assert game.view("GERMANY").orders == ["A MUN R SIL", "A MUN R KIE"]
    assert play(game, GERMANY="A MUN R BOH").units["GERMANY"] == ["A BOH", "A KIE"]


def test_a_ring_of_air_forces_moves_but_two_cannot_swap():
    units = {"FRANCE": "AF BUR", "GERMANY": "AF MUN", "ITALY": "AF RUH"}
    ring = play(at("S1907M", units, "double"), FRANCE="AF BUR - MUN", GERMANY="AF MUN - RUH", ITALY="AF RUH - BUR")
    assert ring.units == {"FRANCE": ["AF MUN"], "GERMANY": ["AF RUH"], "ITALY": ["AF BUR"]}
    swap = play(at("S1907M", units, "double"), FRANCE="AF BUR - MUN", GERMANY="AF MUN - BUR", ITALY="AF RUH - BUR")
    assert swap.units == {"FRANCE": ["AF BUR"], "GERMANY": ["AF MUN"], "ITALY": ["AF RUH"]}


def test_a_convoy_carries_the_unit_it_names():
    for carried, landed in (("AF", ["A LON", "AF BEL"]), ("A", ["A HOL", "AF LON"])):
        game = at("S1907M", {"ENGLAND": "A LON, AF LON, F NTH"}, "double")
        to = landed[carried == "AF"][-3:]
        view = play(game, ENGLAND=f"A LON - HOL; AF LON - BEL; F NTH C {carried} LON - {to}")
        assert view.units["ENGLAND"] == [*landed, "F NTH"]


def test_a_build_list_converts_and_builds_doubles():
    centres = {"FRANCE": "PAR, MAR, BRE, SPA", "ITALY": "ROM"}
    game = at("F1906M", {"FRANCE": "A PAR"}, "double", {"conditional": True}, centers=centres)
    assert play(game, FRANCE="BUILDS: A PAR CONVERT, DF BRE, A MAR").units["FRANCE"] == ["DA PAR", "DF BRE"]


def test_later_homes_rule_out_an_earlier_build():
    game = at("W1901A", {}, "escalation", {"players": 2}, centers={"P1": "BRE, LON, NAP, PAR"})
    game.submit("P1", "A PAR B; F BRE B")
    receipt = game.submit("P1", "HOMES BRE, LON, NAP")
    assert receipt.orders == ["HOMES BRE, LON, NAP", "F BRE B"]
    assert "A PAR B no longer stands" in receipt.warnings[0].message


def test_a_repeated_phase_is_numbered():
    game = detente.create("escalation", options={"players": 2, "pieces": 1})
    play(game, P1="A PAR")
    play(game, P2="F NTH")
    assert game.history == ["S1901P", "S1901P.2"]
    assert reasons(game.view(after="S1901P.2")) == {"F NTH B": "placed"}


def test_strikes_are_published_with_their_owners():
    view = play(detente.create("nuclear"), P1="NUKE MUN", P2="NUKE MUN")
    assert "Munich is struck by Austria and England, destroying Germany's A Mun and Germany's centre." in " ".join(
        view.report.split()
    )


def test_nuclear_with_a_last_year_goes_by_total_score():
    game = detente.create("nuclear", options={"last_year": 1902})
    while not game.result:
        game.resolve()
    assert game.result.winners == ("P5", "P6")


@pytest.mark.parametrize(
    ("lines", "warning"),
    [("SPY MUN CE", "This will kill your own other spy."), ("SPY MUN - SWI", "The Swiss will intern this spy.")],
)
def test_a_spy_order_that_loses_a_spy_gets_a_warning(lines, warning):
    game = at("S1902M", {}, "blind", spies={"GERMANY": ["MUN", "MUN"]})
    assert [one.message for one in game.submit("GERMANY", lines).warnings] == [warning]


def test_a_retreat_list_that_names_an_air_force_is_its_fleets():
    game = at("S1907M", {"FRANCE": "F MAR, AF MAR"}, "double")
    assert game.submit("FRANCE", "RETREAT AF MAR: SPA").orders == ["RETREAT MAR: SPA/SC"]
