# cython: infer_types=True, initializedcheck=False, wraparound=False
"""The resolver: which moves succeed, which supports are cut and which convoys hold.

It follows the decisions of the DATC, section 5. Each is YES, NO or still OPEN, and is made once it would come out the
same however the open ones fall. What stays open is a cycle, which is searched for its consistent outcomes.

Units are numbered by their position in the list of orders. Decision `i` is unit `i`'s move or support, and decision
`PATH + i` is its convoy. The units in a province, and the moves and supports into it, are chains through `next_*`.
`movement.pxd` gives the C types for the compiled build: keep the two in step.
"""

from array import array
from collections.abc import MutableSequence, Sequence

from detente.resolver import codes, cycles
from detente.resolver.codes import Cause, Prepared

COMPILED = not __file__.endswith(".py")

# Bound again here so that the compiled build holds them as C integers.
SUPPORT_HOLD, SUPPORT_MOVE, CONVOY = codes.SUPPORT_HOLD, codes.SUPPORT_MOVE, codes.CONVOY
MOVE, MOVE_BY_CONVOY, NOBODY = codes.MOVE, codes.MOVE_BY_CONVOY, codes.NOBODY
UNOPPOSED, DEFENDER, HEAD_TO_HEAD = int(Cause.UNOPPOSED), int(Cause.DEFENDER), int(Cause.HEAD_TO_HEAD)
RIVAL, OWN_UNIT, TWIN = int(Cause.RIVAL), int(Cause.OWN_UNIT), int(Cause.TWIN)

NO, YES, OPEN = 0, 1, 2
#: Enough for two in each province of the largest map.
MAX_UNITS = 1024
PATH = MAX_UNITS


def _integers(size: int, value: int = 0) -> MutableSequence[int]:
    # Compiled code indexes a buffer fastest, and the interpreter a list.
    return array("i", [value]) * size if COMPILED else [value] * size


class Resolver:
    """Resolves movements on one board. It keeps the last one for `explain`, so each thread needs its own."""

    def __init__(self, offshore: Sequence[Sequence[int]]) -> None:
        """`offshore` lists, for each province, the seas that touch it."""
        self.size = size = len(offshore)
        self.touches = _integers(size * size)
        for province, seas in enumerate(offshore):
            for sea in seas:
                self.touches[province * size + sea] = 1
        self.first_in, self.first_move = _integers(size, NOBODY), _integers(size, NOBODY)
        self.first_support, self.first_convoy = _integers(size, NOBODY), _integers(size, NOBODY)
        self.next_in, self.next_order = _integers(MAX_UNITS), _integers(MAX_UNITS)
        self.power, self.province, self.action = _integers(MAX_UNITS), _integers(MAX_UNITS), _integers(MAX_UNITS)
        self.source, self.target, self.goal = _integers(MAX_UNITS), _integers(MAX_UNITS), _integers(MAX_UNITS)
        self.force, self.guard, self.visited = _integers(MAX_UNITS), _integers(MAX_UNITS), _integers(MAX_UNITS)
        self.state, self.agenda = _integers(2 * MAX_UNITS), _integers(2 * MAX_UNITS)
        self.count = self.attack = self.resistance = self.cause = self.opponent = 0
        self.in_paradox, self.places = _integers(MAX_UNITS), _integers(MAX_UNITS)

    def resolve(self, orders: Sequence[Prepared]) -> list[int]:
        """Each unit's place after the movement, or NOBODY if it is dislodged. The orders must be legal."""
        self.resolve_into(orders if isinstance(orders, list) else list(orders), self.places)
        return [self.places[unit] for unit in range(self.count)]

    def resolve_into(self, orders: list[Prepared], places: MutableSequence[int]) -> None:
        if len(orders) > MAX_UNITS:
            raise ValueError(f"more than {MAX_UNITS} units")
        self.clear()
        for order in orders:
            places[self.count] = order[2]
            self.add(order[0], order[1], order[3], order[4], order[5], order[6], order[7], order[8])
        self.settle()
        for unit in range(self.count):
            if self.has_moved(unit):
                places[unit] = self.goal[unit]
                beaten = self.first_in[self.target[unit]]
                while beaten != NOBODY:
                    if not self.has_moved(beaten):
                        places[beaten] = NOBODY
                    beaten = self.next_in[beaten]

    # Compiled code can take the same steps without the interpreter's lock.

    def clear(self) -> None:
        for unit in range(self.count):
            to = self.target[unit]
            self.first_in[self.province[unit]] = self.first_move[to] = NOBODY
            self.first_support[to] = self.first_convoy[to] = NOBODY
        self.count = 0

    def add(self, power: int, at: int, deed: int, source: int, to: int, goal: int, force: int, guard: int) -> None:
        unit = self.count
        self.next_in[unit], self.next_order[unit] = self.first_in[at], self.first_move[to]
        self.power[unit], self.province[unit], self.action[unit], self.source[unit] = power, at, deed, source
        self.target[unit], self.goal[unit], self.force[unit], self.guard[unit] = to, goal, force, guard
        self.first_in[at], self.in_paradox[unit] = unit, False
        if deed >= MOVE:
            self.first_move[to] = unit
            self.state[PATH + unit] = YES if deed == MOVE else OPEN
        elif deed == CONVOY:
            self.next_order[unit] = self.first_convoy[to]
            self.first_convoy[to] = unit
        elif deed:
            self.next_order[unit] = self.first_support[to]
            self.first_support[to] = unit
        self.count = unit + 1

    def settle(self) -> None:
        waiting = self._decide(self._first_agenda())
        while waiting:
            waiting = self._break_cycle(waiting)

    def has_moved(self, unit: int) -> bool:
        return self.action[unit] >= MOVE and self.state[unit] == YES

    def is_attacked(self, province: int) -> bool:
        return self.first_move[province] != NOBODY

    def contests(self, unit: int) -> bool:
        """Whether its failed move bars retreats to its target (6.H.6)."""
        return self.action[unit] >= MOVE and self.state[unit] == NO and self._prevent_strength(unit, NO) > 0

    def _first_agenda(self) -> int:
        """Settle the orders that nothing opposes, put the others on the agenda and return their number."""
        waiting = 0
        for unit in range(self.count):
            deed = self.action[unit]
            if deed == MOVE:
                to = self.target[unit]
                if self.first_in[to] == NOBODY and self.first_move[to] == unit and self.next_order[unit] == NOBODY:
                    self.state[unit] = YES
                    continue
            elif deed == MOVE_BY_CONVOY:
                self.agenda[waiting] = PATH + unit
                waiting += 1
            elif not deed or deed == CONVOY or self.first_move[self.province[unit]] == NOBODY:
                self.state[unit] = YES
                continue
            self.state[unit] = OPEN
            self.agenda[waiting] = unit
            waiting += 1
        return waiting

    def _decide(self, waiting: int) -> int:
        """Make every decision on the agenda that can be made, and return how many stay open."""
        while waiting:
            left = 0
            for item in range(waiting):
                decision = self.agenda[item]
                if self.state[decision] == OPEN:
                    self.state[decision] = verdict = self._judge(decision)
                    if verdict == OPEN:
                        self.agenda[left] = decision
                        left += 1
            if left == waiting:
                break
            waiting = left
        return waiting

    def _judge(self, decision: int) -> int:
        """A decision's worst case is when every open one goes the way of NO, and its best case the way of YES."""
        if decision >= PATH:
            if self._has_route(decision - PATH, NO):
                return YES
            return OPEN if self._has_route(decision - PATH, YES) else NO
        if self.action[decision] < MOVE:
            return self._support_given(decision)
        if self._wins(decision, NO):
            return YES
        return OPEN if self._wins(decision, YES) else NO

    def _support_given(self, unit: int) -> int:
        verdict = YES
        attacker = self.first_move[self.province[unit]]
        while attacker != NOBODY:
            cuts = self._cuts(attacker, unit)
            if cuts == YES:
                return NO
            if cuts == OPEN:
                verdict = OPEN
            attacker = self.next_order[attacker]
        return verdict

    def _cuts(self, attacker: int, supporter: int) -> int:
        if self.power[attacker] == self.power[supporter]:
            return NO
        # From the province that the support is aimed at, only dislodgement cuts it (6.D.15, 6.D.17).
        if self.province[attacker] == self.target[supporter]:
            return self.state[attacker]
        return self.state[PATH + attacker]

    def _wins(self, unit: int, luck: int) -> bool:
        """Whether a move succeeds if open decisions all favour it (`luck` is YES) or all go against it (NO).

        Leaves the attack strength, and the strongest thing in its way, for `explain`.
        """
        path = self.state[PATH + unit]
        if path == NO or (path == OPEN and not luck):
            return False
        origin, to, ill_luck = self.province[unit], self.target[unit], YES - luck
        resistance, cause, opponent, stands, head_to_head = 0, UNOPPOSED, NOBODY, False, NOBODY

        other = self.first_in[to]
        while other != NOBODY:
            if self.action[other] < MOVE:
                stays = stands = True
            elif self._head_to_head(unit, other):
                stays, head_to_head = True, other
            else:
                stays = self.state[other] == NO or (self.state[other] == OPEN and not luck)
            if stays:
                resistance, cause, opponent = resistance + self.guard[other], DEFENDER, other
            other = self.next_in[other]
        defender = NOBODY if opponent == NOBODY else self.power[opponent]
        if defender == self.power[unit]:
            self.cause, self.opponent = OWN_UNIT, opponent
            return False
        if stands:
            resistance += self._support(to, SUPPORT_HOLD, to, NOBODY, ill_luck, NOBODY)
        if head_to_head != NOBODY:
            strength = self._strength(head_to_head, ill_luck, NOBODY)
            if strength >= resistance:
                resistance, cause, opponent = strength, HEAD_TO_HEAD, head_to_head

        other = self.first_move[to]
        while other != NOBODY:
            if other != unit:
                if self.province[other] == origin:
                    self.cause, self.opponent = TWIN, other
                    return False
                strength = self._prevent_strength(other, ill_luck)
                if strength > resistance:
                    resistance, cause, opponent = strength, RIVAL, other
            other = self.next_order[other]

        # A power's support never helps dislodge its own unit (6.D.12).
        self.attack = attack = self._strength(unit, luck, defender)
        self.resistance, self.cause, self.opponent = resistance, cause, opponent
        return attack > resistance

    def _head_to_head(self, unit: int, other: int) -> bool:
        return self.target[other] == self.province[unit] and self.action[other] == MOVE == self.action[unit]

    def _strength(self, unit: int, luck: int, barred_power: int) -> int:
        to = self.target[unit]
        if self.first_support[to] == NOBODY:
            return self.force[unit]
        support = self._support(to, SUPPORT_MOVE, self.province[unit], self.goal[unit], luck, barred_power)
        return self.force[unit] + support

    def _support(self, to: int, deed: int, source: int, goal: int, luck: int, barred_power: int) -> int:
        total = 0
        supporter = self.first_support[to]
        while supporter != NOBODY:
            given = self.state[supporter]
            if (
                (given == YES or (given == OPEN and luck))
                and self._aids(supporter, deed, source, goal)
                and self.power[supporter] != barred_power
            ):
                total += self.force[supporter]
            supporter = self.next_order[supporter]
        return total

    def _aids(self, supporter: int, deed: int, source: int, goal: int) -> bool:
        coast = self.goal[supporter]
        return self.action[supporter] == deed and self.source[supporter] == source and coast in (NOBODY, goal)

    def _prevent_strength(self, unit: int, luck: int) -> int:
        path = self.state[PATH + unit]
        if path == NO or (path == OPEN and not luck):
            return 0
        # The loser of a head-to-head battle has no effect on the winner's province (6.E.1).
        other = self.first_in[self.target[unit]]
        while other != NOBODY:
            if (self.state[other] == YES or (self.state[other] == OPEN and not luck)) and self._head_to_head(
                unit, other
            ):
                return 0
            other = self.next_in[other]
        return self._strength(unit, luck, NOBODY)

    def _has_route(self, army: int, luck: int) -> bool:
        """Whether a chain of convoying fleets survives. With `luck` OPEN, whether one was ordered at all."""
        fleet = self.first_convoy[self.target[army]]
        while fleet != NOBODY:
            self.visited[fleet] = self.source[fleet] != self.province[army] or not self._afloat(fleet, luck)
            fleet = self.next_order[fleet]
        return self._sails(self.province[army], self.target[army])

    def _afloat(self, fleet: int, luck: int) -> bool:
        attacker = self.first_move[self.province[fleet]]
        while attacker != NOBODY and luck != OPEN:
            if self.state[attacker] == YES or (self.state[attacker] == OPEN and not luck):
                return False
            attacker = self.next_order[attacker]
        return True

    def _sails(self, here: int, to: int) -> bool:
        fleet = self.first_convoy[to]
        while fleet != NOBODY:
            sea = self.province[fleet]
            if not self.visited[fleet] and self.touches[here * self.size + sea]:
                self.visited[fleet] = True
                if self.touches[to * self.size + sea] or self._sails(sea, to):
                    return True
            fleet = self.next_order[fleet]
        return False

    # Cycles are rare, so from here on the code is written for clarity alone.

    def _break_cycle(self, waiting: int) -> int:
        undecided = [self.agenda[item] for item in range(waiting)]
        core = cycles.core({decision: self._waits_on(decision) for decision in undecided})
        outcomes = self._consistent_outcomes(core)
        convoys = [decision for decision in core if decision >= PATH]
        if len(outcomes) != 1:
            outcomes = [] if convoys else [outcome for outcome in outcomes if self._circles(outcome)]
        if outcomes:
            verdicts = outcomes[0]
        else:
            # Szykman's rule fails the convoys of a paradox. Stacks allow one with no convoy, whose moves fail.
            failed = convoys or [decision for decision in core if self.action[decision] >= MOVE]
            for decision in failed:
                self.in_paradox[decision % PATH] = True
            verdicts = dict.fromkeys(failed, NO)
        for decision, verdict in verdicts.items():
            self.state[decision] = verdict
        return self._decide_among(undecided)

    def _decide_among(self, decisions: list[int]) -> int:
        for item, decision in enumerate(decisions):
            self.agenda[item] = decision
        return self._decide(len(decisions))

    def _waits_on(self, decision: int) -> list[int]:
        if decision >= PATH:
            fleets = self._convoyers(decision - PATH)
            needs = [attacker for fleet in fleets for attacker in self._attackers(self.province[fleet])]
        elif self.action[decision] < MOVE:
            attackers = [one for one in self._attackers(self.province[decision]) if self._cuts(one, decision) == OPEN]
            needs = [one if self.province[one] == self.target[decision] else PATH + one for one in attackers]
        else:
            to = self.target[decision]
            needs = [PATH + rival for rival in self._attackers(to)] + self._supporters(to)
            for other in self._occupants(to):
                if self._head_to_head(decision, other):
                    needs += self._supporters(self.province[decision])
                elif self.action[other] >= MOVE:
                    needs.append(other)
        return [need for need in needs if self.state[need] == OPEN]

    def _consistent_outcomes(self, core: list[int]) -> list[dict[int, int]]:
        before = {decision: self.state[decision] for decision in core}
        undecided = [decision for decision in core if before[decision] == OPEN]
        if not undecided:
            return [before] if before == {decision: self._judge(decision) for decision in core} else []
        outcomes = []
        for guess in (NO, YES):
            self.state[undecided[0]] = guess
            self._decide_among(undecided)
            outcomes += self._consistent_outcomes(core)
            for decision in undecided:
                self.state[decision] = OPEN
        return outcomes

    def _circles(self, outcome: dict[int, int]) -> bool:
        movers = [unit for unit, verdict in outcome.items() if verdict == YES and self.action[unit] >= MOVE]
        return cycles.has_ring({unit: self._occupants(self.target[unit]) for unit in movers})

    def _chain(self, unit: int) -> list[int]:
        return [] if unit == NOBODY else [*self._chain(self.next_order[unit]), unit]

    def _attackers(self, province: int) -> list[int]:
        return self._chain(self.first_move[province])

    def _supporters(self, province: int) -> list[int]:
        return self._chain(self.first_support[province])

    def _convoyers(self, army: int) -> list[int]:
        fleets = self._chain(self.first_convoy[self.target[army]])
        return [fleet for fleet in fleets if self.source[fleet] == self.province[army]]

    def _occupants(self, province: int) -> list[int]:
        units, unit = [], self.first_in[province]
        while unit != NOBODY:
            units.append(unit)
            unit = self.next_in[unit]
        return units

    # What follows tells why the last movement went as it did.

    def explain(self, unit: int) -> tuple[int, int, int, int]:
        """The `Cause` that decided a unit's order, the other unit in it, and the strengths for and against."""
        deed = self.action[unit]
        if deed >= MOVE:
            return self._explain_move(unit)
        if deed == CONVOY:
            for army in self._attackers(self.target[unit]):
                if self.province[army] == self.source[unit] and self.action[army] == MOVE_BY_CONVOY:
                    return self._explain_move(army) if self.state[PATH + army] == NO else (UNOPPOSED, NOBODY, 0, 0)
            return Cause.UNMATCHED, NOBODY, 0, 0
        return self._explain_support(unit) if deed else (UNOPPOSED, NOBODY, 0, 0)

    def _explain_move(self, unit: int) -> tuple[int, int, int, int]:
        if self.in_paradox[unit]:
            return Cause.PARADOX, NOBODY, 0, 0
        if self.state[PATH + unit] == NO:
            if not self._has_route(unit, OPEN):
                return Cause.NO_CONVOY, NOBODY, 0, 0
            sunk = [fleet for fleet in self._convoyers(unit) if not self._afloat(fleet, NO)]
            return Cause.DISRUPTED, sunk[0], 0, 0
        self._wins(unit, NO)
        if self.cause in (UNOPPOSED, OWN_UNIT, TWIN):
            return self.cause, self.opponent, 0, 0
        return self.cause, self.opponent, self.attack, self.resistance

    def _explain_support(self, unit: int) -> tuple[int, int, int, int]:
        to = self.target[unit]
        if self.state[unit] == NO:
            cutters = [one for one in self._attackers(self.province[unit]) if self._cuts(one, unit) == YES]
            return Cause.CUT, cutters[0], 0, 0
        occupants, matched = self._occupants(to), False
        if self.action[unit] == SUPPORT_HOLD:
            for other in occupants:
                matched = matched or self.action[other] < MOVE
            return UNOPPOSED if matched else Cause.UNMATCHED, NOBODY, 0, 0
        for other in self._attackers(to):
            matched = matched or self._aids(unit, SUPPORT_MOVE, self.province[other], self.goal[other])
        if not matched:
            return Cause.UNMATCHED, NOBODY, 0, 0
        for other in occupants:
            if self.power[other] == self.power[unit] and (self.action[other] < MOVE or self.state[other] == NO):
                return OWN_UNIT, other, 0, 0
        return UNOPPOSED, NOBODY, 0, 0

    def dislodger(self, unit: int) -> int:
        """The unit that entered this unit's province, or NOBODY."""
        for attacker in self._attackers(self.province[unit]):
            if self.state[attacker] == YES:
                return attacker
        return NOBODY

    def standoffs(self) -> list[int]:
        """The provinces to which nothing may retreat."""
        return [self.target[unit] for unit in range(self.count) if self.contests(unit)]
