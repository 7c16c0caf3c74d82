"""A seat's chance of winning, as the search judges it."""

from math import exp
from random import Random
from statistics import fmean

from detente.bots.search.budget import Budget
from detente.bots.search.equilibrium import Search, World
from detente.bots.search.layers import Layers
from detente.bots.search.learned import LearnedEvaluator
from detente.bots.search.learned_auction import LearnedAuction
from detente.bots.search.terms import CENTRE, WIN
from detente.plugin import State
from detente.resolver.codes import Prepared

DRAWS = 40
#: The lead that makes a win 2.7 times as likely: between two, whose values mirror each other, and among more.
LEADS = 9 * CENTRE, 2.5 * CENTRE


def before_bids(state: State, seat: str, layers: Layers, budget: Budget, dice: Random) -> float:
    auction = LearnedAuction(state, seat, layers, dice)
    auction.solve(budget)
    return (1 + auction.worth() / WIN) / 2


def before_moves(state: State, seat: str, layers: Layers | None, budget: Budget, dice: Random) -> float:
    search = Search(seat, [world := World(state, None, layers)], dice)
    search.solve_for_all(budget)
    return fmean(_after(world, search.draw_for_all(), seat) for _ in range(DRAWS))


def _after(world: World, orders: list[Prepared], seat: str) -> float:
    state, evaluator = world.state, world.evaluator
    homes = {one: own[0] for one, own in state.control.items() if one == seat or state.rules.playing(state, one)}
    sides = {one: state.rules.powers.index(home) for one, home in homes.items()}
    if isinstance(evaluator, LearnedEvaluator) and len(state.control) == 2:
        evaluator.play(orders)
        return (1 + evaluator.outlook(sides[seat]) / WIN) / 2
    values = {}
    for one, side in sides.items():
        # In Nuclear a seat has the centres of earlier years too.
        earlier = state.rules.score(state, one) - len(state.centres(homes[one]))
        values[one] = (evaluator.value(orders, side) + CENTRE * earlier) / LEADS[len(sides) > 2]
    weights = {one: exp(value - max(values.values())) for one, value in values.items()}
    return weights[seat] / sum(weights.values())
