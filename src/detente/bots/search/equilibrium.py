# cython: infer_types=True
"""The search of one movement.

Each side starts with a few plans made by rule of thumb. In each iteration it adds its best answer to samples of what
the others now play, and regret matching then shares its play among its plans anew.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count
from random import Random
from statistics import median

from detente.bots.centre_values import CentreValues
from detente.bots.player import team_of, with_control
from detente.bots.search.budget import Budget
from detente.bots.search.evaluator import Evaluator
from detente.bots.search.layers import Layers
from detente.bots.search.learned import LearnedEvaluator
from detente.bots.search.regret import Regrets
from detente.bots.search.revision import Plan, Reviser
from detente.bots.search.terms import WIN, Terms
from detente.bots.tactics import Tactician
from detente.bots.unit_index import ACTION, UnitIndex, aim
from detente.plugin import State
from detente.resolver.codes import HOLD, MOVE, Prepared

#: Plans by rule of thumb for each side, and how often another side is expected to play one and not the equilibrium.
HABITS, HABIT = 4, 0.3
MOST_PLANS = 12
#: For one best answer: the samples of the others' play, and the changes tried for each unit.
SAMPLES, TRIES = 6, 7
#: A change is dropped once it has lost this much: in the first third of the samples, and in the rest.
FIRST_BAR, SECOND_BAR = -250, -60
#: Rounds of regret matching in an iteration.
ROUNDS = 5
#: The share of the budget that goes to perfecting the chosen plan, and the samples for that.
POLISH, POLISH_SAMPLES = 0.35, 24
#: How often the chosen plan is tested against a rival that knows it, and the samples that a decisive reply counts as.
REFUTATIONS, REFUTATION_WEIGHT = 3, 6
#: The changes tried in looking for a plan that none of those replies beats.
SAFETY_TRIES = 200


class World:
    """One way that things may stand: in fog a guess at the board, and in Duel an outcome of the bids."""

    def __init__(self, state: State, index: UnitIndex | None = None, layers: Layers | None = None) -> None:
        self.state, self.index, self.centre_values = state, index or UnitIndex(state), CentreValues(state)
        self.terms = Terms(self.index, self.centre_values)
        self.evaluator = LearnedEvaluator(self.terms, layers) if layers else Evaluator(self.terms)
        #: For each side, where each order of its plan goes in the table, if the unit obeys it here.
        self.slots: dict[Side, list[tuple[int, int]]] = {}

    @cached_property
    def hand_made(self) -> Evaluator:
        return self.evaluator if isinstance(self.evaluator, Evaluator) else Evaluator(self.terms)

    def scenario(self, side: "Side") -> "Scenario":
        """One in which all units hold, until their orders are filled in."""
        evaluator = self.evaluator if side.uses_network else self.hand_made
        return Scenario(evaluator, self.index.holds.copy(), self.slots[side])


class Scenario:
    """A world with the other sides' orders filled in."""

    def __init__(
        self, evaluator: Evaluator | LearnedEvaluator, orders: list[Prepared], slots: list[tuple[int, int]]
    ) -> None:
        self.evaluator, self.orders, self.slots = evaluator, orders, slots

    def fill_in(self, plan: Plan, slots: list[tuple[int, int]]) -> None:
        for position, slot in slots:
            self.orders[slot] = plan[position]


class Side:
    """A seat's play in the worlds that it cannot tell apart."""

    def __init__(self, seat: str, worlds: Sequence[World], powers: Sequence[str], dice: Random) -> None:
        self.worlds, self.index = worlds, worlds[0].index
        state, index = worlds[0].state, self.index
        self.power = state.rules.powers.index(state.control[seat][0])
        centre_values = worlds[0].centre_values
        if set(powers) != set(state.control[seat]):
            others = {other: [one for one in own if one not in powers] for other, own in state.control.items()}
            centre_values = CentreValues(with_control(state, others | {seat: powers}))
        self.team = team_of(index, centre_values, seat)
        self.tries = TRIES * (len(self.team) + 2)
        self.contested: set[int] = set()
        for world in worlds:
            world.slots[self] = self._slots(world, seat)
            for unit in set(range(len(world.index.units))) - {slot for _, slot in world.slots[self]}:
                self.contested.add(world.index.at[unit])
                if world.index.units[unit].power in world.centre_values.master:
                    self.contested.update(index.distances.reach[world.index.post[unit]])
        self.reviser = Reviser(index, self.team, self.contested, dice)
        tactician = Tactician(index, centre_values, self.team)
        self.habits = [self.reviser.mend(list(tactician.plan(dice).values())) for _ in range(HABITS)]
        self.plans = [list(plan) for plan in dict.fromkeys(map(tuple, self.habits))]
        self.regrets, self.habit = Regrets(len(self.plans)), HABIT
        #: Whether it is taken to go by the world's network, if there is one.
        self.uses_network = True

    def _slots(self, world: World, seat: str) -> list[tuple[int, int]]:
        slots: dict[int, int] = {}
        for position, number in enumerate(self.team):
            unit = self.index.units[number]
            if unit.power in world.state.control[seat]:
                slot = world.index.units.index(unit)
                slots[slot + (slot in slots)] = position
        return [(position, slot) for slot, position in slots.items()]

    def value(self, plan: Plan, scenario: Scenario) -> int:
        scenario.fill_in(plan, scenario.slots)
        # Compiled code calls a known class directly.
        if isinstance(scenario.evaluator, Evaluator):
            hand_made = scenario.evaluator
            return hand_made.value(scenario.orders, self.power)
        learned = scenario.evaluator
        return learned.value(scenario.orders, self.power)

    def values(self, plan: Plan, scenarios: Sequence[Scenario]) -> list[int]:
        return [self.value(plan, scenario) for scenario in scenarios]

    def best(self, plans: Sequence[Plan], scenarios: Sequence[Scenario]) -> Plan:
        return max(plans, key=lambda plan: sum(self.values(plan, scenarios)))

    def expect(self, plans: Sequence[Plan], share: float) -> None:
        """Have the others expect one of these plans so often, in place of the rule of thumb."""
        self.habits, self.habit = list(plans), share

    def adopt(self, plan: Plan) -> None:
        if plan not in self.plans:
            if len(self.plans) >= MOST_PLANS:
                weights = [*map(float.__mul__, self.regrets.average, (1 + one for one in self.regrets.regrets))]
                weakest = weights.index(min(weights))
                del self.plans[weakest]
                self.regrets.drop(weakest)
            self.plans.append(plan)
            self.regrets.add()


class Search:
    """`hopes` gives the powers that a seat orders without knowing if they will obey, as in Duel."""

    def __init__(
        self, seat: str, worlds: Sequence[World], dice: Random, hopes: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        self.dice, state = dice, worlds[0].state
        control = {**state.control, **(hopes or {})}
        self.own = own = Side(seat, worlds, control[seat], dice)
        #: The other sides that could meet the seat's units. The rest play by habit.
        self.rivals: list[Side] = []
        #: The seat's centres, and where its units are and could go.
        self.ground = near = {hold[1] for hold in own.reviser.holds}.union(*own.reviser.reach)
        near.update(own.index.distances.number[centre] for centre in state.centres(control[seat][0]))
        shared = all(world.index is own.index for world in worlds)
        for known in [worlds] if shared else [[world] for world in worlds]:
            for other in control:
                if other != seat and other not in state.resigned and known[0].index.of(control[other]):
                    side = Side(other, known, control[other], dice)
                    if side.team and (len(control) == 2 or not all(map(near.isdisjoint, side.reviser.reach))):
                        self.rivals.append(side)

    def scenario(self, side: Side, *, settled: bool, world: World | None = None) -> Scenario:
        dice = self.dice
        world = world or side.worlds[int(dice.random() * len(side.worlds))]
        scenario = world.scenario(side)
        for other, slots in world.slots.items():
            if other is side:
                continue
            if dice.random() < other.habit:
                plan = other.habits[int(dice.random() * len(other.habits))]
            else:
                plan = other.plans[other.regrets.settled(dice) if settled else other.regrets.current(dice)]
            scenario.fill_in(plan, slots)
        return scenario

    def improve(self, side: Side, plan: Plan, scenarios: list[Scenario], tries: int, budget: Budget) -> Plan:
        """Keep each change that does better over the scenarios. One that starts badly is not tried on the rest."""
        values, scenarios, reviser = side.values(plan, scenarios), scenarios.copy(), side.reviser
        reviser.mend(plan)
        tried, has_changed = {reviser.key()}, True
        first_bar, second_bar = FIRST_BAR, SECOND_BAR
        for attempt in range(tries):
            if attempt % 32 == 31 and budget.is_late():
                break
            # Some faults, such as two guards at the wrong doors, take two changes to mend.
            trial = reviser.revise(plan if attempt % 4 else reviser.revise(plan))
            if (key := reviser.key()) in tried:
                continue
            tried.add(key)
            if has_changed:
                # The worst scenario goes first, so that a change which saves it is not dropped early.
                worst, has_changed = values.index(min(values)), False
                values[0], values[worst] = values[worst], values[0]
                scenarios[0], scenarios[worst] = scenarios[worst], scenarios[0]
            found, gain = [], 0
            for number in range(len(scenarios)):
                result, before = side.value(trial, scenarios[number]), values[number]
                found.append(result)
                gain += result - before
                if gain <= (first_bar if number < len(scenarios) // 3 else second_bar):
                    break
            if gain > 0:
                plan, values, has_changed = trial, found, True
        return plan

    def solve(self, budget: Budget) -> None:
        # With many rivals they take turns, so that the seat's own plans keep half of the effort.
        at_once = max(1, min(len(self.rivals), 2))
        for iteration in count():
            if not budget.allows(iteration):
                return
            turns = range(iteration * at_once, (iteration + 1) * at_once) if self.rivals else ()
            self.iterate([self.own, *[self.rivals[turn % len(self.rivals)] for turn in turns]], budget)

    def solve_for_all(self, budget: Budget) -> None:
        """With the same effort for every side in the first world, as an onlooker would."""
        for iteration in count():
            if not budget.allows(iteration):
                return
            self.iterate(list(self.own.worlds[0].slots), budget)

    def draw_for_all(self) -> list[Prepared]:
        """An order for each unit of the first world, from every side's average strategy."""
        world = self.own.worlds[0]
        scenario = world.scenario(self.own)
        for side, slots in world.slots.items():
            scenario.fill_in(side.plans[side.regrets.settled(self.dice, 0.3)], slots)
        return scenario.orders

    def iterate(self, sides: Sequence[Side], budget: Budget) -> None:
        sides = [side for side in sides if side.team]
        for side in sides:
            scenarios = [self.scenario(side, settled=True) for _ in range(SAMPLES)]
            start = side.plans[side.regrets.current(self.dice)]
            side.adopt(self.improve(side, start, scenarios, side.tries, budget))
        for _ in range(ROUNDS):
            for side in sides:
                scenario = self.scenario(side, settled=False)
                side.regrets.learn([side.value(plan, scenario) for plan in side.plans])
            if budget.is_late():
                return

    def worth(self) -> float:
        """What the seat can expect from the movement."""
        own = self.own
        plans = (own.plans[own.regrets.settled(self.dice, 0.5)] for _ in range(POLISH_SAMPLES))
        return sum(own.value(plan, self.scenario(own, settled=True)) for plan in plans) / POLISH_SAMPLES

    def choose(self, budget: Budget) -> dict[int, Prepared]:
        """The seat's orders, by their units' numbers in `own.index`: its best against samples of the equilibrium."""
        own = self.own
        if not own.team:
            return {}
        self.solve(budget.part(1 - POLISH))
        scenarios = [self.scenario(own, settled=True) for _ in range(POLISH_SAMPLES)]
        return self.polish(own.best(own.plans, scenarios), scenarios, budget, 0.55)

    def polish(self, plan: Plan, scenarios: list[Scenario], budget: Budget, share: float) -> dict[int, Prepared]:
        """Improve the seat's plan for a share of the budget, and keep the rest for mending it if it can be refuted."""
        own = self.own
        tries = own.tries * min(budget.iterations or 8, 8)
        plan = self.improve(own, plan, scenarios, tries, budget.part(share))
        refutations: list[Scenario] = []
        for _ in range(REFUTATIONS):
            if not (refutation := self._refute(plan, scenarios, budget.part(0.3))):
                break
            refutations.append(refutation)
            scenarios = [refutation] * REFUTATION_WEIGHT + scenarios
            plan = own.best([plan, *own.plans], scenarios)
            plan = self.improve(own, plan, scenarios, tries, budget.part(0.5))
        if refutations:
            plan = self._safest(plan, refutations, scenarios)
        return dict(zip(own.team, self._tidy(plan, scenarios), strict=True))

    def _safest(self, plan: Plan, refutations: Sequence[Scenario], scenarios: Sequence[Scenario]) -> Plan:
        """A plan that cannot lose on the spot, if this one can and there is such. Mending may only swap gambles."""
        own = self.own

        def safety(one: Plan) -> tuple[int, int]:
            values = own.values(one, refutations)
            return -sum([value <= -WIN for value in values]), sum(values)

        best, safest = safety(plan), plan
        if best[0]:
            best, safest = max([(safety(one), one) for one in (plan, *own.plans)])
        for attempt in range(SAFETY_TRIES):
            if not best[0]:
                break
            trial = own.reviser.revise(own.reviser.revise(safest) if attempt % 2 else safest)
            best, safest = max((best, safest), (safety(trial), trial))
        if best[0] or len(refutations) > 2 * REFUTATIONS:
            return plan
        if safest is plan and len(refutations) < REFUTATIONS:
            return plan  # It has stood its test.
        another = self._refute(safest, scenarios, Budget(0, 1))
        is_fatal = another is not None and own.value(safest, another) <= -WIN
        return self._safest(plan, [*refutations, another], scenarios) if another and is_fatal else safest

    def _refute(self, plan: Plan, scenarios: Sequence[Scenario], budget: Budget) -> Scenario | None:
        """The strongest rival's answer to a plan if it knew it, where that would turn the game.

        Samples can miss a reply that is rare in the equilibrium but wins on the spot, or escapes a loss.
        """
        if not self.rivals:
            return None
        own, rival = self.own, max(self.rivals, key=lambda side: len(side.team) + self.dice.random())
        world = self.dice.choice(rival.worlds)
        known = self.scenario(rival, settled=True, world=world)
        known.fill_in(plan, world.slots[own])
        reply = rival.best(rival.plans, [known])
        rival.value(self.improve(rival, reply, [known], 3 * rival.tries, budget), known)
        refutation = Scenario(world.evaluator, known.orders, world.slots[own])
        turned = own.value(plan, refutation) <= max(-WIN, median(own.values(plan, scenarios)) - WIN / 2)
        return refutation if turned else None

    def _tidy(self, plan: Plan, scenarios: Sequence[Scenario]) -> Plan:
        """Where it costs nothing, friends do not bounce, and a unit that would hold supports or moves up."""
        own, reviser = self.own, self.own.reviser
        best = sum(own.values(plan, scenarios))

        def consider(changes: Mapping[int, Prepared], least_gain: int) -> None:
            nonlocal plan, best
            trial = reviser.mend([changes.get(unit, order) for unit, order in enumerate(plan)])
            if trial != plan and (found := sum(own.values(trial, scenarios))) >= best + least_gain:
                plan, best = trial, found

        for unit in range(len(plan)):
            crowd = [other for other, order in enumerate(plan) if aim(order) == aim(plan[unit])]
            movers = [other for other in crowd if plan[other][ACTION] >= MOVE]
            if unit in movers and len(crowd) > 1:
                consider({other: reviser.holds[other] for other in movers}, 0)
                consider({unit: reviser.holds[unit]}, 0)
        for unit in range(len(plan)):
            if plan[unit][ACTION] == HOLD:
                for support in reviser.supports(plan, unit):
                    consider({unit: support}, 0)
            if plan[unit][ACTION] == HOLD:
                for move in reviser.moves[unit]:
                    if all(aim(order) != aim(move) for order in plan):
                        consider({unit: move}, 1)
        return plan
