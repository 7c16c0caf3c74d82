"""Orders by rule of thumb: the best destinations first, each with the supports that it needs."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from detente.bots.outlook import LAST_DITCH, Outlook
from detente.bots.table import ACTION, GOAL, SOURCE, TARGET, Table, aim
from detente.resolver.codes import HOLD, MOVE, Prepared

#: How much a place's surroundings count beside the centre in it.
SURROUNDINGS = 0.18
#: How far each province's value is shaken, so that the orders cannot be foretold.
NOISE = 0.1
#: What a centre counts for in Spring, when it cannot change hands yet.
SPRING = 0.75
#: How much more a threatened own centre is worth standing in than standing near.
GARRISON = 1.7
#: The share of the hostile units around a province that are expected to fight for it.
OPPOSITION = 0.2
#: The odds that an occupant leaves of its own accord.
VACATES = 0.05
#: The share of its own ambition that a support must repay.
RELUCTANCE = 0.4
#: What winning a province is worth besides the centre in it.
GROUND = 0.25


class Wish(NamedTuple):
    #: What the unit can expect from trying.
    promise: float
    unit: int
    place: int
    #: What is at stake in the destination.
    stake: float
    fleets: Sequence[int] = ()


class Tactician:
    """Plans for one team: the units that a seat orders. What does not depend on chance is worked out once."""

    def __init__(self, table: Table, outlook: Outlook, team: Sequence[int]) -> None:
        self.table, self.outlook, self.team = table, outlook, team
        self.fall = table.state.phase.season == "F"
        masters = {outlook.master.get(table.units[unit].power) for unit in team}
        sides = [outlook.master.get(unit.power) for unit in table.units]
        self.friendly = [side in masters for side in sides]
        #: Units that may act against the team: not its own, and not those in civil disorder.
        self.hostile = [side is not None and side not in masters for side in sides]
        self.foes = [
            sum(table.force(unit, province) for unit in units if self.hostile[unit])
            for province, units in enumerate(table.around)
        ]
        self.exposed = {centre for master in masters if master for centre in outlook.exposed(master)}
        for centre in self.exposed:
            self.foes[centre] = max(1, self.foes[centre])
        self.wishes = [wish for unit in team for wish in self._wishes(unit)]
        #: What each unit gives up by supporting another.
        self.ambition = dict.fromkeys(team, 0.0)
        staying = {wish.unit: wish.promise for wish in self.wishes if wish.place == table.place[wish.unit]}
        for wish in self.wishes:
            self.ambition[wish.unit] = max(self.ambition[wish.unit], wish.promise - staying[wish.unit])

    def prize(self, power: str, province: int) -> float:
        """What ending the turn in a province gains or saves."""
        outlook, state = self.outlook, self.table.state
        name, master = self.table.chart.places[province], outlook.master.get(power, power)
        worth, owner = outlook.worths(power).get(province, 0.0), state.owners.get(name)
        if outlook.invasion:
            rival = outlook.rival[master]
            if power == master and name in state.homes.get(rival, ()):
                return 3 * worth
            if province in self.exposed:
                return LAST_DITCH * (1.0 if power == master else 0.5)
        if owner == master and power != master and self.fall:
            return -1.5
        if (owner == master or (power != master and owner != outlook.rival.get(master))) and not self.foes[province]:
            return 0.0
        return worth * (1.0 if self.fall else SPRING) * (GARRISON if owner == master else 1.0)

    def _wishes(self, unit: int) -> Iterator[Wish]:
        table, power = self.table, self.table.units[unit].power

        def value(place: int) -> tuple[float, float]:
            prize = self.prize(power, table.chart.province[place])
            return prize + SURROUNDINGS * self.outlook.spread(power, place + table.shift[unit]), max(prize, 0.0)

        stay, held = value(table.place[unit])
        yield Wish(stay + 0.05 * held, unit, table.place[unit], held)
        ways: dict[int, Sequence[int]] = dict.fromkeys(table.chart.moves[table.post[unit]], ())
        for place, fleets in (ways | table.crossings(unit, self.team)).items():
            province, (there, prize) = table.chart.province[place], value(place)
            helpers = [other for other in table.around[province] if other in self.team and other not in (unit, *fleets)]
            strength = sum(table.force(one, province) for one in (unit, *helpers[:2]))
            odds = self.chance(unit, province, strength)
            gain = (there - stay) * (odds if there > stay else 1.0)
            yield Wish(stay + gain - 0.04 * len(fleets), unit, place, prize + GROUND, fleets)

    def chance(self, unit: int, province: int, strength: int) -> float:
        """The odds that a unit with this strength ends the turn in a province."""
        table, foes = self.table, self.foes[province]
        if province == table.at[unit]:
            return min(1.0, max(0.1, 1 - 0.35 * (foes - strength)))
        defenders = [other for other in table.standing[province] if not self.friendly[other]]
        guard = sum(table.force(other, province) for other in defenders)
        if strength <= guard:
            return VACATES * self.hostile[defenders[0]]
        return min(1.0, max(0.1, 0.3 + 0.5 * (strength - guard - OPPOSITION * foes))) if guard or foes else 1.0

    def plan(self, dice: Random) -> dict[int, Prepared]:
        table = self.table
        luck = [1 + NOISE * (2 * dice.random() - 1) for _ in range(table.chart.size)]
        wishes = sorted(self.wishes, key=lambda wish: -wish.promise * luck[table.chart.province[wish.place]])
        orders: dict[int, Prepared] = {}
        claimed: set[int] = set()
        for wish in wishes:
            if wish.unit not in orders and (granted := self._grant(wish, orders, claimed, dice)):
                orders |= granted
                claimed.update(map(aim, granted.values()))
        return self._tidy({unit: orders.get(unit, table.holds[unit]) for unit in self.team})

    def _grant(self, wish: Wish, orders: dict[int, Prepared], claimed: set[int], dice: Random) -> dict[int, Prepared]:
        """The orders that carry out a wish, or none if it is no longer worth trying."""
        table, unit = self.table, wish.unit
        province = table.chart.province[wish.place]
        staying = province == table.at[unit]

        def is_free(other: int) -> bool:
            # One whose province is promised to another has to leave it.
            idle = other not in orders and table.at[other] not in claimed
            return other in self.ambition and (idle or (other in orders and orders[other][ACTION] == HOLD))

        if province in claimed or not all(map(is_free, wish.fleets)):
            return {}
        for other in () if staying else table.standing[province]:
            swaps = other in orders and orders[other][TARGET] == table.at[unit]
            if swaps or (self.friendly[other] and other not in self.ambition):
                return {}
        order = table.holds[unit] if staying else table.move(unit, wish.place, by_convoy=bool(wish.fleets))
        granted = {unit: order} | {fleet: table.convoy(fleet, order) for fleet in wish.fleets}
        strength = table.force(unit, province)
        helpers = [other for other in table.around[province] if other not in granted and is_free(other)]
        for helper in sorted(helpers, key=lambda other: 0.0 if other in orders else self.ambition[other]):
            stronger = strength + table.force(helper, province)
            benefit = wish.stake * (self.chance(unit, province, stronger) - self.chance(unit, province, strength))
            if benefit > (0.0 if helper in orders else RELUCTANCE * self.ambition[helper]):
                granted[helper], strength = table.support(helper, order), stronger
        hopeless = not staying and self.chance(unit, province, strength) < 0.2 * dice.random() + 0.05
        return {} if hopeless else granted

    def _tidy(self, orders: dict[int, Prepared]) -> dict[int, Prepared]:
        """Call off moves into a friend that stays, and let idle units support."""
        table = self.table
        while blocked := [
            order
            for order in orders.values()
            if order[ACTION] >= MOVE
            and any(other in orders and orders[other][ACTION] < MOVE for other in table.standing[order[TARGET]])
        ]:
            for unit, order in orders.items():
                if order[ACTION] != HOLD and order[SOURCE:GOAL] == blocked[0][SOURCE:GOAL]:
                    orders[unit] = table.holds[unit]
        for unit in self.team:
            if orders[unit][ACTION] == HOLD:
                reach = table.chart.reach[table.post[unit]]
                needy = [order for order in orders.values() if aim(order) in reach and self.foes[aim(order)]]
                if needy:
                    orders[unit] = table.support(unit, max(needy, key=self._need))
                elif cut := self._cut(unit, orders):
                    orders[unit] = cut
        return orders

    def _cut(self, unit: int, orders: dict[int, Prepared]) -> Prepared | None:
        """A move against a hostile unit that could support the defence of a province under the team's attack."""
        table = self.table
        if self.prize(table.units[unit].power, table.at[unit]) > 0:
            return None
        targets = {order[TARGET] for order in orders.values() if order[ACTION] >= MOVE}
        supporters = {table.at[foe] for target in targets for foe in table.around[target] if self.hostile[foe]}
        for place in table.chart.moves[table.post[unit]]:
            if table.chart.province[place] in supporters - targets:
                return table.move(unit, place)
        return None

    def _need(self, order: Prepared) -> float:
        power, province = self.table.state.rules.powers[order[0]], aim(order)
        return (self.prize(power, province) + GROUND) * (self.foes[province] - 0.8 * (order[ACTION] < MOVE))
