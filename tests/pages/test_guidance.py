"""What the controls are told besides the legal orders."""

import pytest

import detente
from detente.web.pages import guidance


def guide(game, seat, orders=""):
    assert game.submit(seat, orders).ok
    view = game.view(seat)
    return guidance.of(view, view.legal_orders)


def test_orders_that_the_others_rule_out_are_barred():
    game = detente.create("duel", options={"home_powers": "RUSSIA,FRANCE"}, seed=1)
    barred = guide(game, "P1", "BID ITALY 10; A WAR - GAL; A MOS - UKR; F SEV - BLA").barred
    assert {"BID ENGLAND 3", "F STP/SC - BOT"} <= set(barred)
    assert not {"BID ENGLAND 2", "BID ITALY 12", "F STP/SC H", "A WAR - SIL"} & set(barred)


@pytest.mark.parametrize(
    ("variant", "builds"),
    [
        ("dots", {"A PAR", "A BRE", "F BRE", "A MAR", "F MAR", "WAIVE"}),
        ("dots+mitotic", {"A PAR", "F BRE", "A MAR", "A SPA", "WAIVE"}),
    ],
)
def test_a_build_list_offers_what_winter_could_allow(variant, builds):
    lists = guide(detente.create(variant, seed=1), "FRANCE", "A MAR - SPA").lists
    assert set(lists["BUILDS"]) == builds
    assert set(lists["DISBANDS"]) == {"A PAR", "F BRE", "A MAR", "A SPA"}
    assert lists["RETREAT PAR"] == ["BRE", "BUR", "GAS", "PIC", "D"]


def test_every_entry_on_offer_is_accepted_as_it_is():
    game = detente.create("blind+double+dots", options={"first_year": 1901}, seed=1)
    game.resolve()
    lists = guide(game, "RUSSIA", "SPY STP - FIN").lists
    assert {"DF STP/NC", "A MOS CONVERT", "AF WAR"} <= set(lists["BUILDS"])
    assert {"SPY STP", "SPY FIN"} <= set(lists["DISBANDS"])
    for heading, entries in lists.items():
        for line in (f"{heading}: {entry}" for entry in entries):
            assert line in game.submit("RUSSIA", line).orders


def test_lists_are_offered_only_where_they_apply():
    assert set(guide(detente.create("standard", seed=1), "ITALY").lists) == {
        "RETREAT NAP",
        "RETREAT ROM",
        "RETREAT VEN",
    }
    assert guide(detente.create("intimate", seed=1), "P1").lists == {}
