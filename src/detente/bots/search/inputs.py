# cython: infer_types=True, wraparound=False, initializedcheck=False
"""A position as a value network's inputs, from one side's point of view.

Some say where things are. Most say how they stand to each other, which is learned from far fewer games.
"""

from collections.abc import MutableSequence, Sequence

from detente.bots.search import shape
from detente.bots.search.evaluator import Evaluator, integers
from detente.bots.search.terms import Terms
from detente.resolver import codes

NOBODY, ROLES, COUNTS = codes.NOBODY, shape.ROLES, shape.COUNTS
OWN, OWN_HIRE, RIVAL, RIVAL_HIRE, IDLE = shape.OWN, shape.OWN_HIRE, shape.RIVAL, shape.RIVAL_HIRE, shape.IDLE
DISTANCES, STRENGTHS, ONE = shape.DISTANCES, shape.STRENGTHS, 1 << shape.TERM_BITS
#: The tables of `shape.first_inputs`.
POSTS, OWN_POSTS, MARCHES, ERRANDS, CONTESTS, SIEGES, OWNERS, NUMBERS = range(8)
#: The hand-made score that counts as 1, and likewise the credits.
SCORE, PURSE = 4000, 32
RICH = shape.RICH
#: So many years before the last, the end plays no part.
YEARS = 5


def _bucket(strength: int, buckets: int) -> int:
    return min(buckets - 1, (strength + 89) // 90)


class Amounts:
    """The inputs that have amounts, in the order of `shape.Term`."""

    def __init__(self, terms: Sequence[int]) -> None:
        self.terms = integers(terms)

    def set_scores(self, standing: int, prospects: int, own: int) -> None:
        self.terms[0], self.terms[1] = standing * ONE // SCORE, prospects * ONE // SCORE
        self.terms[2] = own * ONE // (2 * SCORE)

    def set_dangers(self, own: int, theirs: int) -> None:
        self.terms[3], self.terms[4] = own * ONE // 100, theirs * ONE // 100

    def set_centres(self, own: int, theirs: int) -> None:
        self.terms[5] = 2 * ONE * (own - theirs) // (own + theirs + 1)

    def set_credits(self, own: int, theirs: int) -> None:
        own, theirs = min(own, RICH), min(theirs, RICH)
        self.terms[6] = 2 * ONE * (own - theirs) // (own + theirs + 6)
        self.terms[7] = ONE * max(-8, min(8, own - theirs)) // 8
        self.terms[8], self.terms[9] = ONE * own // PURSE, ONE * theirs // PURSE


class Inputs:
    def __init__(self, terms: Terms, hand_made: Evaluator) -> None:
        state, distances, powers = terms.centre_values.state, terms.index.distances, range(len(terms.master))
        self.played, self.posts = hand_made, len(distances.moves)
        self.first = integers(shape.first_inputs(distances, len(powers)))
        homes = [tuple(one for one in distances.centres if terms.native[one] == power) for power in powers]
        #: By side and post: the moves to its home centres; and to its rival's, or among many to others' centres.
        self.from_home, self.from_goal = (integers([DISTANCES - 1] * len(powers) * self.posts) for _ in range(2))
        for side in powers:
            if terms.master[side] == side:
                self._measure(self.from_home, side, homes[side])
                self._measure(self.from_goal, side, self._goals(terms, homes, side))
        last_year = state.rules.settings.last_year
        self.years = YEARS if last_year is None else min(YEARS, last_year - state.phase.year)
        self.role, self.units = integers([0] * len(powers)), integers([0] * ROLES)
        self.found = integers([0] * (4 * len(terms.index.units) + shape.most_inputs(distances)))
        self.amounts, self.count = Amounts([0] * shape.TERMS), 0

    def _goals(self, terms: Terms, homes: Sequence[tuple[int, ...]], side: int) -> tuple[int, ...]:
        if NOBODY not in terms.rivals:
            return homes[terms.rivals[side == terms.rivals[0]]]
        return tuple([centre for centre in terms.index.distances.centres if terms.owner[centre] != side])

    def _measure(self, nearest: MutableSequence[int], side: int, centres: tuple[int, ...]) -> None:
        played = self.played
        for centre in centres:
            for post in range(self.posts):
                at = side * self.posts + post
                nearest[at] = min(nearest[at], played.steps[post * played.size + centre])

    def read(self, side: int, stage: int, standing: int, prospects: int) -> None:
        """Fill `found` and `amounts` for the position that was last played."""
        played, self.count = self.played, 0
        rival = played.rival(side)
        for power in range(played.powers):
            team = played.team[power]
            if team == side:
                self.role[power] = OWN if power == side else OWN_HIRE
            elif played.master[team] == team:
                self.role[power] = RIVAL if power == team else RIVAL_HIRE
            else:
                self.role[power] = IDLE
        for role in range(ROLES):
            self.units[role] = 0
        for unit in range(played.count):
            if played.place[unit] != NOBODY:
                self._unit(unit, side)
        for item in range(played.centre_count):
            self._centre(item, side, rival)
        if rival == NOBODY:
            rival = self._leader(side)
        self._numbers(side, rival, stage)
        own, theirs = played.held[side], played.held[rival]
        self.amounts.set_scores(standing, prospects, played.score[side])
        self.amounts.set_dangers(played.danger[side], played.danger[rival])
        self.amounts.set_centres(own, theirs)
        # In Intimate, which alone has credits, a Fall pays one for each centre.
        income = played.fall and (played.invasion or played.credits[side] + played.credits[rival] > 0)
        self.amounts.set_credits(played.credits[side] + income * own, played.credits[rival] + income * theirs)

    def _add(self, table: int, number: int) -> None:
        self.found[self.count] = self.first[table] + number
        self.count += 1

    def _holding(self, power: int) -> int:
        """Whose a centre is: the side's, a rival's, a mercenary's or nobody's."""
        if power < 0:
            return 3
        return 0 if self.role[power] == OWN else 1 if self.role[power] == RIVAL else 2

    def _unit(self, unit: int, side: int) -> None:
        """Its post; how far it is from both ends of the war; and the centres that it is on and could take."""
        played = self.played
        power, post = played.power[unit], played.place[unit] + played.shift[unit]
        role, here = self.role[power], played.province[played.place[unit]]
        self.units[role] += 1
        self._add(POSTS, role * self.posts + post)
        if role == OWN:
            self._add(OWN_POSTS, side * self.posts + post)
        kind, at = (played.fall * ROLES + role) * 2 + (played.shift[unit] > 0), side * self.posts + post
        self._add(MARCHES, (kind * DISTANCES + self.from_goal[at]) * DISTANCES + self.from_home[at])
        prizes = 0
        for item in range(played.first_goal[unit], played.first_goal[unit + 1]):
            prizes += played.holder[played.goals[item]] != played.team[power]
        ground = 3 if played.owner[here] < NOBODY else min(2, self._holding(played.holder[here]))
        self._add(ERRANDS, (kind * 4 + ground) * 4 + min(3, prizes))

    def _centre(self, item: int, side: int, rival: int) -> None:
        """Who has it, who is in it, and the strength that each side could bring to it."""
        played = self.played
        centre = played.centres[item]
        row, unit = centre * played.powers, played.occupant[centre]
        own, theirs, idle, takers = played.strength[row + side], 0, 0, 0
        for power in range(played.powers):
            if self.role[power] == RIVAL:
                theirs, takers = max(theirs, played.strength[row + power]), max(takers, played.takers[row + power])
            elif self.role[power] == IDLE:
                idle += played.strength[row + power]
        native = 0 if played.native[centre] == side else 1 if played.native[centre] == rival != NOBODY else 2
        holding, occupant = self._holding(played.holder[centre]), ROLES
        if unit != NOBODY:
            occupant = self.role[played.power[unit]]
        scene = ((played.fall * 3 + native) * 4 + holding) * (ROLES + 1) + occupant
        buckets = STRENGTHS - 1
        self._add(CONTESTS, (scene * buckets + _bucket(own, buckets)) * buckets + _bucket(theirs, buckets))
        if holding < 2:
            self._add(OWNERS, item * 2 + holding)
        if native < 2:
            if native:
                takers = played.takers[row + side]
            guard = 0 if unit == NOBODY else 3 if occupant == IDLE else 1 + (occupant >= RIVAL)
            scene = (((played.fall * 2 + native) * 4 + guard) * 3 + _bucket(takers, 3)) * STRENGTHS
            scene = (scene + _bucket(own, STRENGTHS)) * STRENGTHS + _bucket(theirs, STRENGTHS)
            self._add(SIEGES, scene * 3 + _bucket(idle, 3))

    def _leader(self, side: int) -> int:
        played, leader = self.played, int(side == 0)
        for power in range(played.powers):
            if power != side and played.held[power] > played.held[leader]:
                leader = power
        return leader

    def _numbers(self, side: int, rival: int, stage: int) -> None:
        played = self.played
        self._number(0, stage * (YEARS + 1) + self.years)
        for turn in range(2):
            power = rival if turn else side
            self._number(1 + turn, power)
            self._number(3 + turn, played.held[power])
            self._number(5 + turn, COUNTS // 2 + played.spare[power])
            self._number(7 + turn, played.homes(power))
        for role in range(ROLES):
            self._number(9 + role, self.units[role])

    def _number(self, counted: int, number: int) -> None:
        self._add(NUMBERS, (counted * 2 + self.played.fall) * COUNTS + max(0, min(COUNTS - 1, number)))
