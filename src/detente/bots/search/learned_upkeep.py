"""Retreats, builds and removals by a value network, which is asked about one change to the rule of thumb at a time."""

from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from detente.bots import upkeep
from detente.bots.centre_values import CentreValues
from detente.bots.search.layers import Layers
from detente.bots.search.learned import LearnedEvaluator
from detente.bots.search.terms import WIN, Terms
from detente.bots.unit_index import UnitIndex
from detente.plugin import Build, Unit, Units
from detente.resolver.codes import NOBODY

#: What a change must gain. So the rule of thumb stands in a game that the network has called.
LEAST_GAIN = WIN // 50
#: The most that changes may add to the odds of an invasion. The network misjudges races that it has seldom met.
MOST_RISK = 25


class Candidate(NamedTuple):
    """A unit that may be on the board after the phase. It may stand in for another of the same `origin`."""

    unit: Unit
    #: The dislodged unit, or in winter the power.
    origin: Unit | str


class LearnedUpkeep:
    def __init__(self, centre_values: CentreValues, layers: Layers) -> None:
        self.state = state = centre_values.state
        #: What may be on the board besides the `fixed` units, and what is by rule of thumb.
        self.candidates: list[Candidate] = []
        self.usual: list[Candidate] = []
        self.fixed = set(state.units)
        (self._retreats if state.phase.letter == "R" else self._winter)(centre_values)
        table = state._replace(units=Units(self.fixed | {one.unit for one in self.candidates}))
        self.index = UnitIndex(table)
        self.evaluator = LearnedEvaluator(Terms(self.index, centre_values, moving=False), layers)

    def _retreats(self, centre_values: CentreValues) -> None:
        for powers in self.state.control.values():
            for unit, best in upkeep.retreats(centre_values, powers):
                self.candidates += [Candidate(unit.at(place), unit) for place in self.state.retreats[unit.province]]
                self.usual += [Candidate(unit.at(best), unit)] if best else []

    def _winter(self, centre_values: CentreValues) -> None:
        state = self.state
        after = upkeep.adjust(centre_values, list(centre_values.master), lambda _: True)
        for power in centre_values.master:
            if (spare := state.spare_centres(power)) > 0:
                units = [one.unit for one in Build.possible(state, power) if isinstance(one, Build)]
            else:
                units = list(state.units.of(power)) if spare else []
            self.fixed.difference_update(units)
            self.candidates += [Candidate(unit, power) for unit in units]
            self.usual += [Candidate(unit, power) for unit in units if unit in after]

    def stand(self, chosen: Collection[Candidate]) -> None:
        """Have the evaluator look at the board with these on it."""
        present = self.fixed.union([one.unit for one in chosen])
        places = zip(self.index.units, self.index.place, strict=True)
        self.evaluator.stand([place if unit in present else NOBODY for unit, place in places])

    def choose(self, seat: str) -> list[Candidate]:
        """Of the powers that the seat orders, if the others go by rule of thumb."""
        powers, own = self.powers(seat), self.usual_for(seat)
        others = [one for one in self.usual if one not in own]
        home = self.state.rules.powers.index(self.state.control[seat][0])
        self.stand(self.usual)
        most_danger = self.evaluator.danger(home) + MOST_RISK

        def value(chosen: list[Candidate]) -> tuple[bool, int]:
            self.stand(chosen + others)
            return self.evaluator.danger(home) <= most_danger, self.evaluator.worth(home)

        _, worth = value(own)
        while tried := [(value(change), change) for change in self._changes(own, powers)]:
            (is_safe, better), change = max(tried, key=itemgetter(0))
            if not is_safe or better < worth + LEAST_GAIN:
                break
            own, worth = change, better
        return own

    def usual_for(self, seat: str) -> list[Candidate]:
        powers = self.powers(seat)
        return [one for one in self.usual if one.unit.power in powers]

    def powers(self, seat: str) -> Sequence[str]:
        return self.state.rules.commands(self.state, seat, self.state.phase.letter)

    def _changes(self, chosen: list[Candidate], powers: Sequence[str]) -> Iterator[list[Candidate]]:
        for old in chosen:
            rest = [one for one in chosen if one != old]
            taken = {one.unit.province for one in rest}
            for new in self.candidates:
                if new.origin == old.origin and new != old and new.unit.province not in taken:
                    yield [*rest, new]
            # A mercenary may be the other's next year, so it can pay to disband one.
            if isinstance(old.origin, Unit) and old.unit.power != powers[0]:
                yield rest

    def lines(self, seat: str, chosen: Collection[Candidate]) -> list[str]:
        state, powers = self.state, self.powers(seat)
        if state.phase.letter == "R":
            places = {one.origin: one.unit.place for one in chosen}
            return [upkeep.retreat_line(unit, places.get(unit, "")) for unit in state.dislodged.of(*powers)]
        left_out = [one.unit for one in self.candidates if one.origin in powers and one not in chosen]
        builds = [f"{one.unit} B" for one in chosen if one.unit not in state.units]
        return builds + [f"{unit} D" for unit in left_out if unit in state.units]
