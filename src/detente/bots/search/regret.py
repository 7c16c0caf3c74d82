"""Regret matching (Hart and Mas-Colell), with regrets floored at zero and later rounds weighing more."""

from random import Random


def _drawn(weights: list[float], floor: float, lot: float) -> int:
    least = floor * max(weights) if floor else 0.0
    total, last = 0.0, 0
    for weight in weights:
        total += weight * (weight >= least)
    total *= lot
    for item in range(len(weights)):
        weight = weights[item]
        if weight >= least and total >= 0:
            total, last = total - weight, item
    return last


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
        return _drawn(self.regrets, 0.0, dice.random())

    def settled(self, dice: Random, floor: float = 0.0) -> int:
        """A draw from the average strategy, leaving out what has less than `floor` of the likeliest's weight."""
        return _drawn(self.average, floor, dice.random())

    def learn(self, payoffs: list[int] | list[float]) -> None:
        """Take in what each candidate would have earned in one round."""
        regrets, average = self.regrets, self.average
        total = expected = 0.0
        for item in range(len(regrets)):
            regret, payoff = regrets[item], payoffs[item]
            total, expected = total + regret, expected + regret * payoff
        self.rounds += 1
        # The candidates change as the search goes on, so old rounds are forgotten fast.
        fading = self.rounds / (self.rounds + 1)
        for item in range(len(regrets)):
            regret, payoff, weight = regrets[item], payoffs[item], average[item]
            average[item] = weight * fading * fading * fading + regret / total
            regrets[item] = max(1e-9, regret + payoff - expected / total)
