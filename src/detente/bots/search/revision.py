# cython: infer_types=True, wraparound=False, initializedcheck=False
"""Small changes to a side's plan that leave it coherent: no support or convoy for a move that is not made."""

from collections.abc import Container, Sequence
from random import Random

from detente.bots import unit_index
from detente.bots.search.evaluator import integers
from detente.bots.unit_index import UnitIndex
from detente.resolver import codes
from detente.resolver.codes import Prepared

# Bound again here so that the compiled build holds them as C integers.
ACTION, SOURCE, TARGET, GOAL = unit_index.ACTION, unit_index.SOURCE, unit_index.TARGET, unit_index.GOAL
HOLD, SUPPORT_HOLD, CONVOY = codes.HOLD, codes.SUPPORT_HOLD, codes.CONVOY
MOVE, MOVE_BY_CONVOY, NOBODY = codes.MOVE, codes.MOVE_BY_CONVOY, codes.NOBODY
#: A prime, so large that two plans do not share a hash, and so small that no product passes 63 bits.
MODULUS = (1 << 52) - 47

#: An order for each of a side's units.
Plan = list[Prepared]


class Reviser:
    """Units go by their position in `team`, which lists their numbers in the table."""

    def __init__(self, index: UnitIndex, team: Sequence[int], contested: Container[int], dice: Random) -> None:
        self.index, self.team, self.random = index, list(team), dice.random
        self.count, self.size = len(team), index.distances.size
        self.contested = integers([province in contested for province in range(self.size)])
        local = {unit: position for position, unit in enumerate(team)}
        self.holds = [index.holds[unit] for unit in team]
        self.reach = [index.distances.reach[index.post[unit]] for unit in team]
        self.standing = [[local[unit] for unit in units if unit in local] for units in index.standing]
        self.around = [[local[unit] for unit in units if unit in local] for units in index.around]
        self.moves = [[index.move(unit, place) for place in index.distances.moves[index.post[unit]]] for unit in team]
        #: Each convoyed move to its fleets.
        self.fleets: dict[Prepared, list[int]] = {}
        self.crossings: list[list[Prepared]] = [[] for _ in team]
        for position, unit in enumerate(team):
            for landing, fleets in index.crossings(unit, local).items():
                move = index.move(unit, landing, by_convoy=True)
                self.fleets[move] = [local[fleet] for fleet in fleets]
                self.crossings[position].append(move)
        #: The units that a revision may begin with.
        self.focus = list(range(self.count))
        self.known_supports: dict[int, Prepared] = {}
        #: The plan in hand, the parts of its orders, and the units that this revision has dealt with.
        self.plan: Plan = []
        self.at = integers([index.at[unit] for unit in team])
        self.action, self.source, self.target, self.goal, self.busy = [integers([0] * len(team)) for _ in range(5)]

    def revise(self, plan: Plan) -> Plan:
        """A plan in which one unit does something else, and those around it fall in."""
        self._take_up(plan.copy())
        unit, lot = self.focus[self._below(len(self.focus))], self.random()
        self.busy[unit] = True
        if lot < 0.68:
            self._march(unit, NOBODY)
        elif lot < 0.8:
            self._give(unit, self.holds[unit])
            self._rally(unit)
        elif supports := self._supports(unit):
            self._give(unit, supports[self._below(len(supports))])
        self._mend()
        return self.plan

    def mend(self, plan: Plan) -> Plan:
        """Call off what has lost its object. A support stays on its province if another unit is now bound there."""
        self._take_up(plan)
        self._mend()
        return plan

    def supports(self, plan: Plan, unit: int) -> list[Prepared]:
        """The supports that a unit could usefully give."""
        self._take_up(plan)
        return self._supports(unit)

    def key(self) -> int:
        """A hash of the plan that was last revised or mended."""
        key = 0
        for unit in range(self.count):
            key = (key * 1021 + self.source[unit] + self.action[unit] * self.size) % MODULUS
            key = (key * 1021 + self.target[unit] + self.goal[unit] * self.size + self.size) % MODULUS
        return key

    def _take_up(self, plan: Plan) -> None:
        self.plan = plan
        for unit in range(self.count):
            self._give(unit, plan[unit])
            self.busy[unit] = False

    def _give(self, unit: int, order: Prepared) -> None:
        self.plan[unit] = order
        self.action[unit], self.source[unit] = order[ACTION], order[SOURCE]
        self.target[unit], self.goal[unit] = order[TARGET], order[GOAL]

    def _below(self, limit: int) -> int:
        lot = self.random()
        return int(lot * limit)

    def _aim(self, unit: int) -> int:
        return self.target[unit] if self.action[unit] >= MOVE else self.at[unit]

    def _support(self, unit: int, aided: int) -> Prepared:
        key = (unit * self.size + self.at[aided]) * self.size + self._aim(aided)
        if (found := self.known_supports.get(key)) is None:
            found = self.known_supports[key] = self.index.support(self.team[unit], self.plan[aided])
        return found

    def _supports(self, unit: int) -> list[Prepared]:
        found = []
        for other in range(self.count):
            if other != unit and self.contested[self._aim(other)] and self._aim(other) in self.reach[unit]:
                found.append(self._support(unit, other))
        return found

    def _march(self, unit: int, shunned: int) -> None:
        by_sea = len(self.crossings[unit]) > 0 and shunned == NOBODY and self.random() < 0.4
        moves = self.crossings[unit] if by_sea else self.moves[unit]
        if not moves:
            return
        move = moves[self._below(len(moves))]
        left, here, there = self._aim(unit), self.at[unit], move[TARGET]
        if there == shunned:
            return
        self._give(unit, move)
        if by_sea:
            for fleet in self.fleets[move]:
                self._give(fleet, self.index.convoy(self.team[fleet], move))
                self.busy[fleet] = True
        for other in self.standing[there]:
            if not self.busy[other] and (self.action[other] < MOVE or self.target[other] == here):
                self.busy[other] = True
                self._march(other, here)
        for other in self.around[there]:
            if not self.busy[other] and self.action[other] == MOVE and self.target[other] == there:
                # It supports or goes elsewhere; now and then it comes too, to bounce on purpose.
                self.busy[other], lot = True, self.random()
                if lot < 0.5:
                    self._give(other, self._support(other, unit))
                elif lot < 0.9:
                    self._march(other, there)
        self._rally(unit)
        if left != there and self.random() < (0.4 if self.contested[left] else 0.2):
            self._take_over(left)

    def _take_over(self, province: int) -> None:
        """Send another unit to where one is no longer bound."""
        heirs = []
        for other in self.around[province]:
            if not self.busy[other]:
                heirs.append(other)
        if heirs:
            heir = heirs[self._below(len(heirs))]
            for move in self.moves[heir]:
                if move[TARGET] == province:
                    self._give(heir, move)
                    break

    def _rally(self, unit: int) -> None:
        province = self._aim(unit)
        if self.contested[province]:
            zeal = 1.5 * self.random()
            for other in self.around[province]:
                if not self.busy[other] and self.random() < zeal:
                    self._give(other, self._support(other, unit))
                    self.busy[other] = True

    def _mend(self) -> None:
        for unit in range(self.count):
            if self.action[unit] == MOVE_BY_CONVOY and not self._is_carried(unit):
                self._give(unit, self.holds[unit])
        for unit in range(self.count):
            if HOLD < self.action[unit] < MOVE and not self._has_object(unit):
                self._give(unit, self.holds[unit] if self.action[unit] == CONVOY else self._other_support(unit))

    def _is_carried(self, army: int) -> bool:
        for fleet in self.fleets[self.plan[army]]:
            is_for_it = self.source[fleet] == self.at[army] and self.target[fleet] == self.target[army]
            if self.action[fleet] != CONVOY or not is_for_it:
                return False
        return True

    def _has_object(self, unit: int) -> bool:
        for other in self.standing[self.source[unit]]:
            stays = self.action[other] < MOVE
            if stays == (self.action[unit] == SUPPORT_HOLD) and self._aim(other) == self.target[unit]:
                return True
        return False

    def _other_support(self, unit: int) -> Prepared:
        for other in range(self.count):
            if self._aim(other) == self.target[unit]:
                return self._support(unit, other)
        return self.holds[unit]
