"""A position and its rules, put into the integers that the judge works on."""

from array import array
from collections.abc import MutableSequence, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from math import log

from detente.bots.centre_values import FADE, CentreValues, faded, has_rule
from detente.bots.distances import Distances
from detente.bots.unit_index import UnitIndex
from detente.resolver.codes import NOBODY
from detente.resolver.index import BoardIndex
from detente.variants.duel import DuelVictory
from detente.variants.intimate import CREDITS, SUSPENDED
from detente.variants.nuclear import SevenBySeven, Strikes
from detente.variants.standard import Solo

#: The judge's scale.
CENTRE, WIN = 1000, 12000
#: The owner of a province that is no supply centre.
NO_CENTRE = NOBODY - 1
#: What a step towards the work is worth, on a scale of logarithms so that it draws the units in the rear as well.
LURE = 280
#: The same, in part, for a mercenary in Spring and in Fall, when it is about to be lost.
HIRED_LURE = (0.6, 0.1)
#: What a unit risks by standing where a nuke is likely.
FALLOUT = 600
#: A power with more centres than this is every other's business.
ALARM = 11


def _flat(rows: Sequence[Sequence[int]]) -> list[int]:
    """Rows in one list: row `n` runs from index `flat[n]` up to `flat[n + 1]`."""
    return [*accumulate(map(len, rows), initial=len(rows) + 1), *chain.from_iterable(rows)]


@lru_cache(maxsize=8)
def _geography(distances: Distances) -> tuple[tuple[list[int], ...], MutableSequence[int]]:
    centres = set(distances.centres)
    prizes, ports = (
        [[one for one in row if one in centres] for row in rows] for rows in (distances.reach, distances.shores)
    )
    return tuple(map(_flat, (distances.moves, prizes, distances.offshore, ports))), array(
        "i", chain.from_iterable(distances.steps)
    )


class Terms:
    def __init__(self, index: UnitIndex, centre_values: CentreValues, *, moving: bool = True) -> None:
        """Where the units are not `moving`, nothing draws them."""
        self.index, self.centre_values = index, centre_values
        state, distances = centre_values.state, index.distances
        rules, phase = state.rules, state.phase
        number = {power: index for index, power in enumerate(rules.powers)}
        self.resolver = BoardIndex.of(state.board).resolver
        #: A post's moves and the centres among them; a province's seas; a sea's centres.
        self.links, self.steps = _geography(distances)
        self.fall = phase.season != "S"
        #: Whether the centres have yet to change hands. In winter they have.
        self.captures = self.fall and phase.letter != "A"
        #: Whether nothing counts after this move but the centres.
        self.final = self.fall and (phase.year == rules.settings.last_year or has_rule(state, SevenBySeven))
        self.strikes = not self.fall and has_rule(state, Strikes)
        self.master = [number.get(centre_values.master.get(power, ""), NOBODY) for power in rules.powers]
        self.owner, self.native = [NO_CENTRE] * distances.size, [NOBODY] * distances.size
        for centre in distances.centres:
            self.owner[centre] = number.get(state.owners.get(distances.places[centre], ""), NOBODY)
        for power, homes in state.homes.items():
            for home in homes:
                if home in state.board.centres:
                    self.native[distances.number[home]] = number[power]
        #: Whether builds need a vacant home centre.
        self.sited = rules.stack_limit == 1 and any(state.homes.values()) and not rules.settings.build_anywhere

        homes_ = [power for power, master in enumerate(self.master) if master == power]
        self.rivals = (homes_[0], homes_[1]) if len(homes_) == 2 else (NOBODY, NOBODY)
        suspended = state.get(SUSPENDED) >= phase.year + self.fall
        self.invasion, self.duel = centre_values.invasion and not suspended, has_rule(state, DuelVictory)
        self.solo = state.map.centres_to_win if self.duel or has_rule(state, Solo) else 0
        credits = {state.home_power(seat): reserve for seat, reserve in state.get(CREDITS).items()}
        if phase.letter == "A":
            # A winter is valued as the end of its Fall, to which the year's income has yet to be added.
            credits = {power: max(0, reserve - len(state.centres(power))) for power, reserve in credits.items()}
        self.credits = [min(credits.get(power, max(credits.values(), default=0)), 10**6) for power in rules.powers]
        self.weights = [self._weight(side, power, homes_) for side in number.values() for power in number.values()]

        self.force = [index.force(unit, at) for unit, at in enumerate(index.at)]
        self.upkeep = [rules.unit_kinds[unit.kind].upkeep for unit in index.units]
        #: For each unit and place, what being there is worth beside staying where it is.
        self.lure = [0] * (len(index.units) * distances.afloat)
        for power in centre_values.master if moving else ():
            self._lure(power)

    def _weight(self, side: int, power: int, homes: Sequence[int]) -> int:
        """How much one power's score counts for another, in hundredths."""
        if power not in homes:
            return 0
        centres = self.owner.count(power)
        if self.duel:
            # Duel is won by a ratio, so a centre matters more to the smaller power.
            mean = sum(map(self.owner.count, homes)) / len(homes)
            return round(100 * min(1.5, mean / max(1, centres))) * (1 if power == side else -1)
        if power == side:
            return 100
        others = sum(home != side and home in self.owner for home in homes)
        return -100 if others <= 1 else -(50 // others + 8 * max(0, centres - ALARM))

    def _fallout(self, place: int) -> int:
        """Nukes fall after the Spring moves, and mostly on centres that have an owner."""
        return FALLOUT * (self.strikes and self.owner[self.index.distances.province[place]] > NOBODY)

    def _lure(self, power: str) -> None:
        index, distances, units = self.index, self.index.distances, self.index.of([power])
        scale = LURE * (1.0 if self.centre_values.master[power] == power else HIRED_LURE[self.fall])
        worths = self.centre_values.worths(power)
        rows = [distances.steps[index.post[unit]] for unit in units]
        cover = {centre: sum([FADE[row[centre]] for row in rows]) for centre in worths}
        for unit, own in zip(units, rows, strict=True):
            # Centres that the power's other units have in hand draw less.
            draws = {centre: worth / (1 + cover[centre] - FADE[own[centre]]) for centre, worth in worths.items()}
            places = [
                index.place[unit],
                *distances.moves[index.post[unit]],
                *index.crossings(unit, range(len(index.at))),
            ]
            pulls = [log(0.002 + faded(draws, distances.steps[place + index.shift[unit]])) for place in places]
            for place, pull in zip(places, pulls, strict=True):
                self.lure[unit * distances.afloat + place] = round(scale * (pull - pulls[0])) - self._fallout(place)
