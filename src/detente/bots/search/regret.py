"""Regret matching (Hart and Mas-Colell), with regrets floored at zero and later rounds weighing more."""

from collections.abc import Sequence
from operator import mul
from random import Random


class Regrets:
    """One side's mixed strategy over its candidates."""

    def __init__(self, candidates: int) -> None:
        self.regrets, self.average, self.rounds = [1.0] * candidates, [1e-9] * candidates, 0

    def add(self) -> None:
        """A new candidate starts as the equal of the best."""
        self.regrets.append(max(self.regrets))
        self.average.append(max(self.average) / 4)

    def drop(self, candidate: int) -> None:
        del self.regrets[candidate], self.average[candidate]

    def current(self, dice: Random) -> int:
        return dice.choices(range(len(self.regrets)), self.regrets)[0]

    def settled(self, dice: Random, floor: float = 0.0) -> int:
        """A draw from the average strategy, leaving out what has less than `floor` of the likeliest's weight."""
        least = floor * max(self.average)
        return dice.choices(range(len(self.average)), [weight * (weight >= least) for weight in self.average])[0]

    def learn(self, payoffs: Sequence[float]) -> None:
        """Take in what each candidate would have earned in one round."""
        regrets, total = self.regrets, sum(self.regrets)
        expected = sum(map(mul, regrets, payoffs)) / total
        self.rounds += 1
        # The candidates change as the search goes on, so old rounds are forgotten fast.
        fading = (self.rounds / (self.rounds + 1)) ** 3
        self.average = [weight * fading + regret / total for weight, regret in zip(self.average, regrets, strict=True)]
        self.regrets = [max(1e-9, regret + payoff - expected) for regret, payoff in zip(regrets, payoffs, strict=True)]
