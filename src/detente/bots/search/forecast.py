"""The search of one movement among more than two sides, where there is a network.

One opponent may as well be perfect, but six are not, and an equilibrium among them guarantees nothing. So the seat
forecasts what plain players would order, and then looks for its best answer to that.
"""

from itertools import count, cycle
from random import Random

from detente.bots.search.budget import Budget
from detente.bots.search.equilibrium import HABIT, MOST_PLANS, TRIES, Scenario, Search, Side, World
from detente.bots.search.revision import Plan
from detente.resolver.codes import Prepared

#: The share of the budget for the forecast; of the rest, for finding candidates; and of the rest, for polishing one.
FORECAST, CANDIDATES, POLISH = 0.55, 0.7, 0.95
#: The sides that add a plan to the forecast in an iteration.
TURNS = 3
#: In the forecast a side revises one of its latest plans, against so many samples of the others' latest.
LATEST, ROUGH_SAMPLES = 4, 4
#: A rival's units that are more moves than this from the seat's ground get no thought of their own.
NEAR = 2
#: The samples of the whole forecast for a candidate, and for the last choice.
SAMPLES, LAST_SAMPLES = 8, 32
#: How often the seat expects the rule of thumb of a rival, and not the forecast.
SURPRISE = 0.1


class Forecast(Search):
    def __init__(self, seat: str, world: World, dice: Random) -> None:
        super().__init__(seat, [world], dice)
        self.world = world
        #: Each side's answers to the others' latest, by the hand-made score. All are taken to be as likely.
        self.answers: dict[Side, list[Plan]] = {side: [] for side in world.slots}
        index, steps = world.index, world.index.distances.steps
        for rival in self.rivals:
            rows = [steps[index.post[unit]] for unit in rival.team]
            near = [unit for unit, row in enumerate(rows) if min(map(row.__getitem__, self.ground)) <= NEAR]
            rival.reviser.focus = near or rival.reviser.focus

    def samples(self, side: Side, number: int, habit: float, latest: int = 0) -> list[Scenario]:
        """Of the others' `latest` answers, or of all. Each is dealt as often as the next, which steadies the mean."""
        dice, scenarios = self.dice, [self.world.scenario(side) for _ in range(number)]
        for other, slots in self.world.slots.items():
            if other is not side:
                answers = self.answers[other][-latest:] or other.habits
                plans = dice.choices(other.habits, k=int(number * habit + dice.random()))
                while len(plans) < number:
                    plans += dice.sample(answers, min(len(answers), number - len(plans)))
                dice.shuffle(plans)
                for scenario, plan in zip(scenarios, plans, strict=True):
                    scenario.fill_in(plan, slots)
        return scenarios

    def _latest(self, side: Side) -> list[Plan]:
        return (side.habits + self.answers[side][-LATEST:])[-LATEST:]

    def foresee(self, budget: Budget) -> None:
        """The seat takes part as the rivals would imagine it, with no network."""
        for side in self.world.slots:
            side.uses_network = False
        for turn, side in enumerate(cycle([self.own, *self.rivals])):
            if not self.rivals or not budget.allows(turn // TURNS):
                break
            tries = side.tries if side is self.own else 2 * TRIES * (len(side.reviser.focus) + 2)
            scenarios = self.samples(side, ROUGH_SAMPLES, HABIT, LATEST)
            self.answers[side].append(
                self.improve(side, self.dice.choice(self._latest(side)), scenarios, tries, budget)
            )
        self.own.uses_network = True

    def choose(self, budget: Budget) -> dict[int, Prepared]:
        own = self.own
        if not own.team:
            return {}
        self.foresee(budget.part(FORECAST))
        scenarios, plain = self.samples(own, LAST_SAMPLES, SURPRISE), self._latest(own)
        found, finding = [own.best(plain, scenarios)], budget.part(CANDIDATES)
        for done in count():
            if not finding.allows(done):
                break
            start = self.dice.choice(self.dice.choice([found, plain]))
            found.append(self.improve(own, start, self.samples(own, SAMPLES, SURPRISE), own.tries, finding))
        return self.polish(own.best([found[0], *found[-MOST_PLANS:]], scenarios), scenarios, budget, POLISH)
