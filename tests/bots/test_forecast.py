"""The search among more than two sides, where there is a network."""

from collections import Counter
from random import Random

import pytest

import detente
from detente.bots.search import network
from detente.bots.search.budget import Budget
from detente.bots.search.equilibrium import World
from detente.bots.search.forecast import Forecast
from tests.bots.helpers import submit
from tests.helpers import at


def forecast_of(game, seat, seed=1):
    state = game.master_view().known.state
    return Forecast(seat, World(state, None, network.packaged(state.rules).layers()), Random(seed))


def test_the_forecast_is_made_without_the_network_and_answered_with_it():
    search = forecast_of(detente.create(), "GERMANY")
    learned, search.world.evaluator = search.world.evaluator, None
    search.foresee(Budget(0, 4))
    assert all(search.answers[side] for side in (search.own, *search.rivals))
    search.world.evaluator = learned
    assert search.samples(search.own, 1, 0)[0].evaluator is learned


def test_each_of_a_rivals_answers_is_dealt_as_often_as_the_next():
    search = forecast_of(detente.create(), "GERMANY")
    rival = search.rivals[0]
    search.answers[rival] = [[move, *rival.reviser.holds[1:]] for move in rival.reviser.moves[0][:2]]
    dealt = Counter(scenario.orders[rival.team[0]] for scenario in search.samples(search.own, 8, 0))
    assert dealt == dict.fromkeys(rival.reviser.moves[0][:2], 4)


def test_only_a_rivals_units_near_the_seat_get_thought():
    game = at("S1903M", {"ENGLAND": "F NWY, A LON", "RUSSIA": "A STP, F EAS"})
    search = forecast_of(game, "ENGLAND")
    (russia,) = search.rivals
    assert [str(russia.index.units[russia.team[unit]]) for unit in russia.reviser.focus] == ["A STP"]


@pytest.mark.parametrize("seed", range(3))
def test_it_takes_a_held_centre_with_support(seed):
    centres = {"FRANCE": "BRE, PAR", "GERMANY": "BEL"}
    game = at("F1903M", {"FRANCE": "F ENG, F PIC", "GERMANY": "A BEL"}, centers=centres)
    submit(game, "FRANCE", seed=seed)
    assert "F BEL" in game.resolve().units["FRANCE"]


@pytest.mark.parametrize("seconds", [0.001, 0.05])
def test_it_plays_with_no_rival_in_reach_and_next_to_no_time(seconds):
    game = at("F1903M", {"FRANCE": "A GAS", "TURKEY": "A ARM"})
    search = forecast_of(game, "FRANCE")
    assert not search.rivals
    assert len(search.choose(Budget(seconds, None))) == 1
