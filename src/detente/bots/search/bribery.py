"""Payola: which foreign units to buy, and what each order is worth, by trying them against the others' likely play."""

from collections.abc import Iterator, Mapping

from detente.bots.bribes import Bribe
from detente.bots.search.equilibrium import Search
from detente.bots.search.terms import CENTRE
from detente.bots.unit_index import ACTION, SOURCE, aim
from detente.resolver.codes import HOLD, MOVE, Prepared

#: Of the others' play.
SAMPLES = 8
#: A foreign order must gain this much to be worth an offer, and no order counts for more than the most.
LEAST_GAIN, MOST_WORTH = CENTRE // 8, 3 * CENTRE
#: An own unit is seldom bought for the worst that it could do.
BETRAYAL = 0.25

Orders = Mapping[int, Prepared]


class Briber:
    def __init__(self, search: Search, plan: Orders) -> None:
        self.index, self.power, self.plan = search.own.index, search.own.power, dict(plan)
        self.scenarios = [search.scenario(search.own, settled=True) for _ in range(SAMPLES)]

    def bribes(self) -> list[Bribe]:
        """It buys the unit that gains most, then the best beside that one, and so on."""
        own, bought = list(self.plan), dict[int, float]()
        for _ in range(1 + len(own) // 2):
            before = self._value({})
            gains = [
                (self._value(deal) - before, unit, deal) for unit in self._near(own) for deal in self._deals(unit, own)
            ]
            gain, unit, deal = max(gains, key=lambda one: one[0], default=(0, 0, {}))
            if gain < LEAST_GAIN:
                break
            self.plan |= deal
            bought[unit] = gain
        worths = {unit: self._at_risk(unit) for unit in own} | bought
        return [Bribe(unit, self.plan[unit], min(worth, MOST_WORTH)) for unit, worth in worths.items()]

    def _value(self, changes: Orders) -> float:
        total, given = 0, {**self.plan, **changes}
        for scenario in self.scenarios:
            orders = scenario.orders.copy()
            for unit, order in given.items():
                orders[unit] = order
            total += scenario.evaluator.value(orders, self.power)
        return total / SAMPLES

    def _near(self, own: list[int]) -> list[int]:
        """The foreign units not yet bought that could meet the seat's, or enter its centres."""
        index, state = self.index, self.index.state
        ground = {province for unit in own for province in (index.at[unit], aim(self.plan[unit]))}
        ground.update(index.distances.number[centre] for centre in state.centres(state.rules.powers[self.power]))
        near = {unit for province in ground for unit in (*index.standing[province], *index.around[province])}
        return sorted(near.difference(self.plan))

    def _moves(self, unit: int) -> list[Prepared]:
        return [self.index.move(unit, place) for place in self.index.distances.moves[self.index.post[unit]]]

    def _deals(self, unit: int, own: list[int]) -> Iterator[Orders]:
        """It holds, helps, or moves, and then an own unit may take its place."""
        index = self.index
        reach = index.distances.reach[index.post[unit]]
        yield {unit: index.holds[unit]}
        yield from ({unit: index.support(unit, self.plan[one])} for one in own if aim(self.plan[one]) in reach)
        heirs = [
            (one, move) for one in own if self._is_free(one) for move in self._moves(one) if aim(move) == index.at[unit]
        ]
        for move in self._moves(unit):
            yield {unit: move}
            yield from ({unit: move, heir: step} for heir, step in heirs)

    def _is_free(self, unit: int) -> bool:
        """Whether no other order of the plan supports or convoys it."""
        aids = (order for order in self.plan.values() if HOLD < order[ACTION] < MOVE)
        return all(order[SOURCE] != self.index.at[unit] for order in aids)

    def _at_risk(self, unit: int) -> float:
        """What the seat stands to lose if an own unit takes another's order."""
        others = [self._value({unit: order}) for order in (self.index.holds[unit], *self._moves(unit))]
        return max(0.0, self._value({}) - BETRAYAL * min(others) - (1 - BETRAYAL) * sum(others) / len(others))
