"""What each centre is worth to each power, spread over the map so that every place has a value."""

from collections.abc import Sequence
from math import exp, log1p

from detente.bots.distances import FAR, distances_of
from detente.plugin import Rule, State, Unit
from detente.variants.intimate import Invasion
from detente.variants.two_player import HomePowers

#: The share of a centre's worth that is felt at each distance.
FADE = [0.43**steps for steps in range(FAR)] + [0.0]
#: How much of a threat a hostile unit is at each distance.
MENACE = [1.0, 1.0, 0.45, 0.12] + [0.0] * FAR

#: A centre to be taken: unowned, another power's, and the other player's in a game of two.
NEUTRAL, FOREIGN, RIVALS = 1.15, 1.0, 2.8
#: An own centre under threat, and what each defender takes off a foreign one.
OWN, HARDNESS = 0.3, 0.45
#: Intimate's home centres, which win or lose the game.
INVASION, GUARD = 4.0, 1.2
#: One of them that the rival could enter with its next move.
LAST_DITCH = 6.0
#: How much the scarcer of armies and fleets is favoured, as each needs the other.
BALANCE = 0.15


def has_rule(state: State, kind: type[Rule]) -> bool:
    return any(isinstance(rule, kind) for rule in state.rules.all)


def faded(worths: dict[int, float], steps: list[int]) -> float:
    """The sum of the centres' worths, each faded by its distance."""
    total, fade = 0.0, FADE
    for centre, worth in worths.items():
        share = fade[steps[centre]]
        total += worth * share
    return total


def _nearest(steps: list[list[int]], posts: list[int], province: int, least: int) -> int:
    for post in posts:
        row = steps[post]
        found = row[province]
        least = min(least, found)
    return least


class CentreValues:
    """A mercenary works for its controller's home power, its *master*. Any other power is its own master."""

    def __init__(self, state: State) -> None:
        self.state, self.distances = state, distances_of(state.board)
        self.master = {power: powers[0] for powers in state.control.values() for power in powers}
        homes = [powers[0] for powers in state.control.values() if powers]
        #: In the two-player games, each home power to the other.
        self.rival = dict(zip(homes, reversed(homes), strict=True)) if has_rule(state, HomePowers) else {}
        self.invasion = has_rule(state, Invasion)
        self.posts: dict[str, list[int]] = {power: [] for power in state.rules.powers}
        for unit in state.units:
            if state.fights(unit):
                self.posts[unit.power].append(self.distances.post(state, unit))
        self._worths: dict[str, dict[int, float]] = {}
        self._spreads: dict[tuple[str, int], float] = {}

    def distance(self, powers: Sequence[str], province: int) -> int:
        """The moves that the nearest unit of these powers needs to reach a province."""
        steps, least = self.distances.steps, FAR
        for power in powers:
            least = _nearest(steps, self.posts[power], province, least)
        return least

    def exposed(self, power: str) -> set[int]:
        """In Intimate, the power's home centres that the rival could enter next move, even by a hired convoy."""
        if not self.invasion or power not in self.rival:
            return set()
        state, rival = self.state, self.rival[power]
        loyal = state.control[state.controller(power) or ""] if state.phase.letter == "M" else (power,)
        seas = state.board.seas.intersection(unit.place for unit in state.units if unit.power not in loyal)
        armies = [unit.place for unit in state.units.of(rival) if not state.is_fleet(unit)]
        return {
            self.distances.number[home]
            for home in state.homes.get(power, ())
            if self.distance([rival], self.distances.number[home]) <= 1
            or any(state.board.can_convoy(army, home, seas) for army in armies)
        }

    def worths(self, power: str) -> dict[int, float]:
        """Centre to what taking it, or keeping others out of it, is worth."""
        if power not in self._worths:
            master = self.master.get(power, power)
            foes = [other for other in self.posts if self.master.get(other) != master and other != power]
            if self.state.phase.letter != "A":
                foes = [other for other in foes if other in self.master]
            worths = {centre: self._worth(power, master, foes, centre) for centre in self.distances.centres}
            self._worths[power] = {centre: worth for centre, worth in worths.items() if worth}
        return self._worths[power]

    def _worth(self, power: str, master: str, foes: Sequence[str], centre: int) -> float:
        state, name = self.state, self.distances.places[centre]
        owner, rival = state.owners.get(name), self.rival.get(master, "")
        if owner == master:
            worth = OWN * MENACE[self.distance(foes, centre)] * (1.0 if power == master else 0.6)
        elif owner == rival:
            worth = RIVALS
        elif power != master:
            worth = 0.05 + 0.6 * MENACE[self.distance([rival], centre)] if rival else FOREIGN * (owner != power)
        else:
            worth = FOREIGN if owner else NEUTRAL
            # A lost home centre is a lost place to build.
            worth += 0.5 * (name in state.homes.get(power, ()))
        if owner and self.master.get(owner) not in (None, master):
            steps = self.distances.steps
            worth /= 1 + HARDNESS * sum([steps[post][centre] <= 1 for post in self.posts[owner]])
        if self.invasion and name in state.homes.get(rival, ()):
            worth += INVASION * (1.0 if power == master else 0.3)
        elif self.invasion and rival and name in state.homes.get(master, ()):
            worth += GUARD * MENACE[self.distance([rival], centre)] * (1.0 if power == master else 0.5)
        return worth

    def spread(self, power: str, post: int) -> float:
        """The value of a post: the worth of every centre, faded by distance."""
        if (power, post) not in self._spreads:
            self._spreads[power, post] = faded(self.worths(power), self.distances.steps[post])
        return self._spreads[power, post]

    def usefulness(self, unit: Unit, others: Sequence[Unit]) -> float:
        """What a unit adds to its power's `others`: the worth in its reach, less so where they crowd already."""
        state, distances = self.state, self.distances
        own, alike = (
            distances.steps[distances.post(state, unit)],
            [state.is_fleet(one) == state.is_fleet(unit) for one in others],
        )
        rest = [
            (distances.steps[distances.post(state, one)], 0.5 + same / 2)
            for one, same in zip(others, alike, strict=True)
        ]
        total = 0.0
        for centre, worth in self.worths(unit.power).items():
            covered = sum([weight * FADE[steps[centre]] for steps, weight in rest])
            total += worth * log1p(FADE[own[centre]] / (0.4 + covered))
        total *= exp(BALANCE * (log1p(alike.count(False)) - log1p(alike.count(True))))
        for centre in sorted(self.exposed(unit.power)):
            guards = sum(steps[centre] <= 1 for steps, _ in rest)
            total += LAST_DITCH * {0: 1.0, 1: 0.7}.get(own[centre], 0.0) / (1 + guards) ** 2
        return total
