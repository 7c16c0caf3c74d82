# cython: infer_types=True, wraparound=False, initializedcheck=False
"""What a movement's outcome is worth, in thousandths of a centre.

This is the search's inner loop. It uses integers only, so that it gives the same values compiled or not, and
`evaluator.pxd` gives the C types: keep the two in step. Shares, odds and strengths are in hundredths.

A *team* is a home power with its mercenaries, and goes by the home power's number. Control lapses with the year, so
after a Fall each power is a team by itself.
"""

from array import array
from collections.abc import MutableSequence, Sequence
from functools import lru_cache
from random import Random

from detente.bots.search import terms as scale
from detente.bots.search.terms import Terms
from detente.resolver import codes
from detente.resolver.codes import Prepared

COMPILED = not __file__.endswith(".py")

NOBODY = codes.NOBODY
#: In place of a team: more than one.
SEVERAL = -2
CENTRE, WIN = scale.CENTRE, scale.WIN
#: A unit destroyed, and a build that has no vacant home centre.
LOST_UNIT, BLOCKED_BUILD = 450, 300
#: In Duel, having no home centre in Spring. Having one costs a quarter of this, and two far less.
HOMELESS = 5000
#: How much next year's prospects count after a Fall.
HORIZON = 45
MOST_KNOWN = 100_000


def integers(values: Sequence[int]) -> MutableSequence[int]:
    # Compiled code indexes a buffer fastest, and the interpreter a list. A buffer cannot be empty.
    return array("i", values or [0]) if COMPILED else list(values)


@lru_cache(maxsize=64)
def _marks(count: int) -> Sequence[int]:
    """Random numbers whose sums tell positions apart (Zobrist), so small that no key passes 63 bits."""
    dice = Random(0)
    return array("q", [dice.getrandbits(46) for _ in range(count + 1)])


class Evaluator:
    def __init__(self, terms: Terms) -> None:
        index, distances = terms.index, terms.index.distances
        self.resolver = terms.resolver
        self.size, self.afloat, self.count = distances.size, distances.afloat, len(index.units)
        self.powers, self.fall, self.captures, self.final = len(terms.master), terms.fall, terms.captures, terms.final
        self.province, self.centres = integers(distances.province), integers(distances.centres)
        self.centre_count = len(distances.centres)
        self.moves, self.prizes, self.offshore, self.ports = map(integers, terms.links)
        self.steps = terms.steps if COMPILED else list(terms.steps)
        self.power, self.shift, self.origin = integers(index.power), integers(index.shift), integers(index.place)
        self.force, self.upkeep, self.lure = integers(terms.force), integers(terms.upkeep), integers(terms.lure)
        self.owner, self.native, self.master = integers(terms.owner), integers(terms.native), integers(terms.master)
        self.weights, self.credits = integers(terms.weights), integers(terms.credits)
        self.team = integers([p if self.fall or m == NOBODY else m for p, m in enumerate(terms.master)])
        self.one, self.other = terms.rivals
        self.invasion, self.duel, self.solo, self.sited = terms.invasion, terms.duel, terms.solo, terms.sited

        self.place, self.first_goal = array("i", [0] * max(1, self.count)), integers([0] * (self.count + 1))
        self.goals = integers([0] * (self.count * self.centre_count))
        self.occupant, self.holder = integers([0] * self.size), integers([0] * self.size)
        self.seen, self.queue = integers([0] * self.size), integers([0] * (self.size + 1))
        self.wanted, self.menaced = integers([0] * self.size), integers([0] * self.size)
        self.strength, self.movers = integers([0] * self.size * self.powers), integers([0] * self.size * self.powers)
        self.takers = integers([0] * self.size * self.powers)
        #: Where those three may be other than zero.
        self.touched, self.touches = integers([0] * (self.count * (self.centre_count + 1))), 0
        self.score, self.held = integers([0] * self.powers), integers([0] * self.powers)
        self.spare, self.lost = integers([0] * self.powers), integers([0] * self.powers)
        #: By power: what its units gained by drawing near their work, and the odds that it is invaded.
        self.progress, self.danger = integers([0] * self.powers), integers([0] * self.powers)
        #: Whether the units were moved and not stood, so that those which are missing were destroyed.
        self.has_moved, self.stamp = False, 0
        self.marks = _marks(self.count * (self.afloat + 1))
        self.known: dict[int, int] = {}

    def value(self, orders: list[Prepared], side: int) -> int:
        """The worth to home power `side` of what these orders, one for each of the table's units, lead to."""
        key = self.move(orders) * self.powers + side
        if (found := self.known.get(key)) is None:
            self.weigh()
            found = self.standing(side) + self.headway(side) + (self.outcome(side) or self.prospects(side))
            self.remember(key, found)
        return found

    def move(self, orders: list[Prepared]) -> int:
        """Returns a hash of where the units end. Many plans lead to the same, so values are `known` by that."""
        self.resolver.resolve_into(orders, self.place)
        self.has_moved = True
        self._occupy()
        key = 0
        for unit in range(self.count):
            if self.place[unit] == NOBODY and self.master[self.power[unit]] != NOBODY:
                self._retreat(unit)
            key += self.marks[unit * (self.afloat + 1) + 1 + self.place[unit]]
        return key

    def stand(self, places: list[int]) -> None:
        """In place of `move`: each unit is put in its place, or with NOBODY left out."""
        for unit in range(self.count):
            self.place[unit] = places[unit]
        self.has_moved = False
        self._occupy()

    def remember(self, key: int, value: int) -> None:
        if len(self.known) >= MOST_KNOWN:
            self.known.clear()
        self.known[key] = value

    def weigh(self) -> None:
        """After `move`. The other methods speak of the position that was last weighed."""
        self._count_units()
        self._count_centres()
        if not self.final:
            self._find_goals()
            self._share_out()
            for item in range(self.centre_count):
                self._contest(self.centres[item])

    def hire(self, power: int, master: int) -> None:
        """Before a Spring, put a mercenary on a team, or with NOBODY on none."""
        self.known.clear()
        self.master[power], self.team[power] = master, power if master == NOBODY else master

    def standing(self, side: int) -> int:
        """Its centres and its odds of more, less the others'."""
        return self._weighted(self.score, side)

    def headway(self, side: int) -> int:
        return self._weighted(self.progress, side)

    def _weighted(self, amounts: Sequence[int], side: int) -> int:
        total = 0
        for power in range(self.powers):
            total += amounts[power] * self.weights[side * self.powers + power]
        return total // 100

    # The position after the moves

    def _occupy(self) -> None:
        for province in range(self.size):
            self.occupant[province] = NOBODY
        for unit in range(self.count):
            if (place := self.place[unit]) != NOBODY:
                self.occupant[self.province[place]] = unit

    def _count_units(self) -> None:
        for power in range(self.powers):
            self.score[power] = self.held[power] = self.spare[power] = self.lost[power] = self.progress[power] = 0
        for unit in range(self.count):
            power, place = self.power[unit], self.place[unit]
            if place != NOBODY:
                self.spare[power] -= self.upkeep[unit]
                if self.master[power] != NOBODY and not self.final:
                    self.progress[self.master[power]] += self.lure[unit * self.afloat + place]
            else:
                self.lost[power] += self.has_moved

    def _retreat(self, unit: int) -> None:
        """To the best place that is neither held, fought over nor the attacker's."""
        attacker = self.occupant[self.province[self.origin[unit]]]
        barred = NOBODY if attacker == NOBODY else self.province[self.origin[attacker]]
        power, post, best = self.power[unit], self.origin[unit] + self.shift[unit], -CENTRE
        for link in range(self.moves[post], self.moves[post + 1]):
            place = self.moves[link]
            province = self.province[place]
            if self.occupant[province] == NOBODY and province != barred and not self.resolver.is_attacked(province):
                worth = self.lure[unit * self.afloat + place]
                if self.owner[province] == self.master[power]:
                    worth -= 2 * CENTRE * (self.fall and power != self.master[power])
                elif self.owner[province] >= NOBODY:
                    worth += CENTRE
                if self.invasion and self.native[province] == self.rival(power) != NOBODY:
                    worth += WIN
                if worth > best:
                    best, self.place[unit] = worth, place
        if self.place[unit] != NOBODY:
            self.occupant[self.province[self.place[unit]]] = unit

    def rival(self, power: int) -> int:
        return self.other if power == self.one else self.one if power == self.other else NOBODY

    def _count_centres(self) -> None:
        for item in range(self.centre_count):
            centre = self.centres[item]
            unit = self.occupant[centre]
            self.holder[centre] = holder = (
                self.owner[centre] if unit == NOBODY or not self.captures else self.power[unit]
            )
            if holder != NOBODY:
                self.held[holder] += 1
                self.spare[holder] += 1
        for power in range(self.powers):
            master, spare = self.master[power], self.spare[power]
            if self.fall:
                self.score[power] += self.held[power] * (CENTRE if self.final else CENTRE - HORIZON * CENTRE // 100)
            if master == NOBODY or self.final:
                continue
            if not self.fall:
                self.score[master] -= self.lost[power] * (LOST_UNIT if master == power else LOST_UNIT // 2)
            elif master == power and spare > 0:
                self.score[power] -= min(spare, self.lost[power]) * LOST_UNIT // 2
                for item in range(self.centre_count):
                    spare -= self._is_site(self.centres[item], power)
                self.score[power] -= max(0, spare) * BLOCKED_BUILD * self.sited

    def _is_site(self, centre: int, power: int) -> bool:
        return self.native[centre] == power and self.holder[centre] == power and self.occupant[centre] == NOBODY

    # The next move's contest for each centre

    def _find_goals(self) -> None:
        """List the centres that each unit could enter, by its team's convoys too, and mark those that are wanted."""
        for item in range(self.centre_count):
            self.wanted[self.centres[item]] = NOBODY
        for item in range(self.touches):
            at = self.touched[item]
            self.strength[at] = self.movers[at] = self.takers[at] = 0
        self.touches = 0
        found = 0
        for unit in range(self.count):
            self.first_goal[unit] = first = found
            place, power = self.place[unit], self.power[unit]
            if place == NOBODY or (self.master[power] == NOBODY and not self.fall):
                continue
            self.stamp += 1
            self.seen[self.province[place]] = self.stamp
            post = place + self.shift[unit]
            for link in range(self.prizes[post], self.prizes[post + 1]):
                self.goals[found] = centre = self.prizes[link]
                self.seen[centre] = self.stamp
                found += 1
            if not self.shift[unit]:
                found = self._find_landings(place, self.team[power], found)
            for item in range(first, found):
                centre = self.goals[item]
                self.wanted[centre] = SEVERAL if self._is_coveted(centre, self.team[power]) else self.team[power]
        self.first_goal[self.count] = found

    def _find_landings(self, start: int, team: int, found: int) -> int:
        self.queue[0], waiting = start, 1
        while waiting:
            waiting -= 1
            here = self.queue[waiting]
            for link in range(self.offshore[here], self.offshore[here + 1]):
                sea = self.offshore[link]
                fleet = self.occupant[sea]
                if fleet == NOBODY or self.seen[sea] == self.stamp or self.team[self.power[fleet]] != team:
                    continue
                self.seen[sea], self.queue[waiting] = self.stamp, sea
                waiting += 1
                for item in range(self.ports[sea], self.ports[sea + 1]):
                    centre = self.ports[item]
                    if self.seen[centre] != self.stamp:
                        self.seen[centre], self.goals[found] = self.stamp, centre
                        found += 1
        return found

    def _is_coveted(self, centre: int, team: int) -> bool:
        """Whether another team could enter a centre."""
        return self.wanted[centre] != NOBODY and self.wanted[centre] != team

    def _is_live(self, centre: int, team: int) -> bool:
        """Whether a team has anything to win or lose in a centre."""
        if self.owner[centre] < NOBODY:
            return False
        return self.holder[centre] != team or self._is_coveted(centre, team)

    def _share_out(self) -> None:
        """A unit that is wanted in several centres counts for less in each, and less still if its own needs it."""
        for unit in range(self.count):
            if self.place[unit] == NOBODY:
                continue
            power, here = self.power[unit], self.province[self.place[unit]]
            team, calls = self.team[power], 0
            if self.owner[here] >= NOBODY:
                self._bring(here * self.powers + team, self.force[unit] * 100, 0, 0)
            for item in range(self.first_goal[unit], self.first_goal[unit + 1]):
                calls += self._is_live(self.goals[item], team)
            share = 300 // (2 + max(1, calls))
            if self.master[power] != power and self.fall:
                share //= 2
            mobility = share
            if self._is_live(here, team) and (self.master[power] == power or self._is_coveted(here, team)):
                share, mobility = share * 3 // 4, share // 3
            for item in range(self.first_goal[unit], self.first_goal[unit + 1]):
                at = self.goals[item] * self.powers + team
                self._bring(at, self.force[unit] * share, mobility, mobility * (power == team))

    def _bring(self, at: int, strength: int, movers: int, takers: int) -> None:
        self.touched[self.touches] = at
        self.touches += 1
        self.strength[at] += strength
        self.movers[at] += movers
        self.takers[at] += takers

    def _contest(self, centre: int) -> None:
        """Share a centre among those who may own it after the next Fall."""
        holder, unit, row = self.holder[centre], self.occupant[centre], centre * self.powers
        keeper = holder if unit == NOBODY else self.power[unit]
        keepers = NOBODY if keeper == NOBODY else self.team[keeper]
        worth = HORIZON * CENTRE // 100 if self.fall else CENTRE
        defence = 0 if keeper == NOBODY else self.strength[row + keepers]
        if self.fall and holder != NOBODY and self.spare[holder] > 0 and self._is_site(centre, holder):
            defence += 80
        kept, wanted = 100, self.wanted[centre]
        for team in range(max(0, wanted), self.powers if wanted == SEVERAL else wanted + 1):
            if team == keepers or not self.movers[row + team]:
                continue
            attack, against = self.strength[row + team], defence
            if unit == NOBODY:
                for other in range(self.powers):
                    if other != team:
                        against = max(against, self.strength[row + other])
                odds = min(80, max(8, 28 + (attack - against) * 35 // 100)) if against else 80
            else:
                odds = min(70, max(3, min(15 + (attack - against) * 45 // 100, (attack - 90) * 7 // 10)))
            self.score[team] += worth * odds * min(100, self.takers[row + team]) // 10000
            kept -= odds * min(100, self.movers[row + team]) // 100
        if keeper != NOBODY:
            self._keep(centre, keeper, worth * max(10, kept) // 100)

    def _keep(self, centre: int, keeper: int, worth: int) -> None:
        """What the others do not take of a centre goes to its occupant, or else to its holder."""
        holder, keepers = self.holder[centre], self.team[keeper]
        if keeper == keepers:
            self.score[keeper] += worth if keeper == holder else worth * 9 // 10
        elif holder == keepers:
            # A mercenary on its master's centre has yet to step off.
            self.score[holder] += worth * 8 // 10
        else:
            odds = 80 if self.occupant[centre] == NOBODY else 65
            self.score[keepers] += worth * odds * min(100, self.takers[centre * self.powers + keepers]) // 10000

    # Winning and losing

    def outcome(self, side: int) -> int:
        """WIN, its negative, or 0 if nobody has won."""
        rival = self.rival(side)
        if self.invasion:
            lead = min(3, self._invaded(side)) - min(3, self._invaded(rival))
            if not lead and self._invaded(side):
                lead = self.credits[side] - self.credits[rival] + self.fall * (self.held[side] - self.held[rival])
            if lead:
                return WIN if lead > 0 else -WIN
            if not self.final:
                return 0
        return self._decision(side, rival)

    def prospects(self, side: int) -> int:
        """How much nearer than its rival it is to a sudden win."""
        rival = self.rival(side)
        if self.invasion and not self.final:
            self.danger[side], self.danger[rival] = self._danger(side), self._danger(rival)
            return (self.danger[rival] - self.danger[side]) * WIN // 160
        if self.duel and not self.final:
            # A power that is down to one home centre is a move from losing.
            own, others = self.homes(side), self.homes(rival)
            return HOMELESS // (1 + 3 * others * others) - HOMELESS // (1 + 3 * own * own)
        return 0

    def _decision(self, side: int, rival: int) -> int:
        """Whether the count of centres ends the game."""
        if not self.fall:
            return 0
        for power in range(self.powers):
            if self.solo and self.held[power] >= self.solo and self.master[power] == power:
                return WIN if power == side else -WIN
        if rival == NOBODY:
            return 0
        lead = self._routs(side, rival) - self._routs(rival, side) if self.duel else 0
        if not lead and self.final:
            lead = self.held[side] - self.held[rival]
        return 0 if not lead else WIN if lead > 0 else -WIN

    def _routs(self, power: int, rival: int) -> int:
        return int(self.held[power] > 2 * self.held[rival] or not self.homes(rival))

    def homes(self, power: int) -> int:
        """The home centres that a power would own if the year ended now."""
        homes = 0
        for item in range(self.centre_count):
            centre = self.centres[item]
            if self.native[centre] == power:
                unit = self.occupant[centre]
                homes += (self.holder[centre] if unit == NOBODY else self.power[unit]) == power
        return homes

    def _invaded(self, power: int) -> int:
        rival, count = self.rival(power), 0
        for item in range(self.centre_count):
            unit = self.occupant[self.centres[item]]
            count += self.native[self.centres[item]] == rival and unit != NOBODY and self.power[unit] == power
        return count

    def _danger(self, power: int) -> int:
        """The odds that the rival gets into one of a power's home centres."""
        rival, worst, total = self.rival(power), 0, 0
        for item in range(self.centre_count):
            centre = self.centres[item]
            self.menaced[centre] = self.native[centre] == power and self.takers[centre * self.powers + rival] > 0
        for item in range(self.centre_count):
            centre = self.centres[item]
            if self.native[centre] == power:
                odds = self._assault(centre, power, rival) if self.menaced[centre] else self._race(centre, power, rival)
                worst, total = max(worst, odds), total + odds
        return min(95, worst + (total - worst) // 3)

    def _assault(self, centre: int, power: int, rival: int) -> int:
        """The odds for a home centre that the rival can enter next move."""
        attack = defence = 0
        occupant = self.occupant[centre]
        if occupant != NOBODY:
            # One of the rival's own mercenaries can step aside.
            team = self.team[self.power[occupant]]
            defence = self.force[occupant] * (100 if team == power else 0 if team == rival else 50)
        elif self.fall and self.spare[power] > 0 and self._is_site(centre, power):
            defence = 90
        for unit in range(self.count):
            near, calls = False, 0
            for item in range(self.first_goal[unit], self.first_goal[unit + 1]):
                near = near or self.goals[item] == centre
                calls += self.menaced[self.goals[item]]
            if not near:
                continue
            team, here = self.team[self.power[unit]], self.province[self.place[unit]]
            if team == rival:
                attack += self.force[unit] * 100
            elif team == power and self.native[here] == power and self.menaced[here]:
                defence += 50 // calls if occupant != NOBODY else 20
            elif team == power:
                defence += self.force[unit] * 100 // calls
            elif self.fall and self.master[self.power[unit]] != NOBODY:
                attack += 30
        return min(90, max(0, attack - defence) * 8 // 10 + attack // 14)

    def _race(self, centre: int, power: int, rival: int) -> int:
        """The odds for a home centre that the rival needs longer to reach."""
        theirs = ours = 9
        surplus = 0
        for unit in range(self.count):
            if self.place[unit] != NOBODY and (self.power[unit] == power or self.power[unit] == rival):
                steps = self.steps[(self.place[unit] + self.shift[unit]) * self.size + centre]
                if self.power[unit] == rival:
                    theirs, surplus = min(theirs, steps), surplus + (steps <= 2)
                else:
                    ours, surplus = min(ours, steps), surplus - (steps <= 2)
        if self.fall and self.spare[power] > 0 and self._is_site(centre, power):
            ours, surplus = min(ours, 1), surplus - 1
        if theirs > 4:
            return 0
        odds = 40 if ours > theirs else 10 if ours == theirs else 3
        return (odds + 8 * max(0, surplus)) // (1 if theirs <= 2 else 3 if theirs == 3 else 9)
