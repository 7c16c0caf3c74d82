# cython: infer_types=True, wraparound=False, initializedcheck=False
"""Bidding by a value network, which is asked what each share-out of the mercenaries and the credits is worth.

The seats take turns at finding a good answer to samples of each other's earlier answers, which is fictitious play. The
later answers make up a seat's mixed strategy. Side 0 is the bidder, and side 1 its opponent.
"""

from collections.abc import Sequence
from random import Random

from detente.bots.centre_values import CentreValues
from detente.bots.greedy import plain_bids, purse
from detente.bots.search import shape
from detente.bots.search.budget import Budget
from detente.bots.search.layers import Layers
from detente.bots.search.learned import LearnedEvaluator
from detente.bots.search.terms import Terms
from detente.bots.unit_index import UnitIndex
from detente.plugin import State
from detente.resolver.codes import NOBODY
from detente.variants.intimate import CREDITS
from detente.variants.two_player import for_hire, home, opponent

#: Offers by rule of thumb that each side starts with, and the answers that it adds in an iteration.
HABITS, ANSWERS = 3, 8
#: For one answer: the changes tried, and the fewest and most samples.
TRIES, FEWEST_SAMPLES, MOST_SAMPLES = 40, 8, 40
#: The offers that the last choice is among, and the samples that they are checked against.
DRAWS, LAST_SAMPLES = 5, 150
#: How often the other side is expected to bid by rule of thumb, and how often to keep its total within its reserve.
HABIT, CAUTION = 0.15, 0.5
#: What a seat has beyond this is left out of account.
MOST_CREDITS = 10_000
RICH = shape.RICH


class LearnedAuction:
    def __init__(self, state: State, seat: str, layers: Layers, dice: Random, *, one_sided: bool = False) -> None:
        """A network is `one_sided` if it knows only how its own seat fares, as a best response's does."""
        self.one_sided = one_sided
        self.powers, self.random, seats = list(for_hire(state)), dice.random, (seat, opponent(seat))
        index, centre_values, number = UnitIndex(state), CentreValues(state), state.rules.powers.index
        self.evaluator = LearnedEvaluator(Terms(index, centre_values, moving=False), layers, before_moves=True)
        self.places, self.mercenaries = index.place, [number(power) for power in self.powers]
        self.homes, self.purses = (
            [number(home(state, one)) for one in seats],
            [min(purse(state, one), MOST_CREDITS) for one in seats],
        )
        #: Duel's points do not keep.
        self.keeps = bool(state.get(CREDITS))
        #: By share-out, whose digits in base 3 say who has each mercenary: how each side sees it.
        self.appraisals: dict[int, tuple[list[int], list[int]]] = {}
        self.known: dict[int, int] = {}
        self.offers = [[list(plain_bids(centre_values, one, dice).values()) for _ in range(HABITS)] for one in seats]

    def payoff(self, own: list[int], other: list[int]) -> int:
        """For side 0. This is `intimate.auction` in integers, and a test holds it to that."""
        share_out = own_cost = other_cost = 0
        for item in range(len(own)):
            bid, against = own[item], other[item]
            share_out *= 3
            if bid > against:
                share_out, own_cost = share_out + 1, own_cost + bid
            elif against > bid:
                share_out, other_cost = share_out + 2, other_cost + against
        if not self.keeps:
            return self.worth_of(share_out, 0, 0)
        mine, theirs = self.purses
        if own_cost <= mine and other_cost <= theirs:
            return self.worth_of(share_out, mine - own_cost, theirs - other_cost)
        if own_cost > mine and other_cost > theirs:
            return self.worth_of(0, 0, 0)
        return self._at_half_price(1, other) if own_cost > mine else self._at_half_price(0, own)

    def _at_half_price(self, side: int, offer: list[int]) -> int:
        share_out, left = 0, self.purses[side]
        for bid in offer:
            share_out, left = 3 * share_out + (side + 1) * (bid > 0), left - (bid + 1) // 2
        return self.worth_of(0, 0, 0) if left < 0 else self.worth_of(share_out, left * (1 - side), left * side)

    def worth_of(self, share_out: int, mine: int, theirs: int) -> int:
        key = (share_out * (RICH + 1) + min(mine, RICH)) * (RICH + 1) + min(theirs, RICH)
        if (found := self.known.get(key)) is None:
            own, other = self.appraisals.get(share_out) or self._appraise(share_out)
            worth = self.evaluator.with_credits(own, mine, theirs)
            if not self.one_sided:
                worth = (worth - self.evaluator.with_credits(other, theirs, mine)) // 2
            found = self.known[key] = worth
        return found

    def _appraise(self, share_out: int) -> tuple[list[int], list[int]]:
        evaluator, digits = self.evaluator, share_out
        for power in reversed(self.mercenaries):
            evaluator.hire(power, self.homes[digits % 3 - 1] if digits % 3 else NOBODY)
            digits //= 3
        evaluator.stand(self.places)
        other = [] if self.one_sided else evaluator.appraisal(self.homes[1])
        self.appraisals[share_out] = evaluator.appraisal(self.homes[0]), other
        return self.appraisals[share_out]

    def _below(self, limit: int) -> int:
        lot = self.random()
        return int(lot * limit)

    def draw(self, side: int) -> list[int]:
        """From a side's mixed strategy."""
        offers = self.offers[side]
        return offers[len(offers) - 1 - self._below(max(HABITS, 2 * len(offers) // 3))]

    def _total(self, side: int, offer: list[int], samples: Sequence[list[int]]) -> int:
        total = 0
        for other in samples:
            total += -self.payoff(other, offer) if side else self.payoff(offer, other)
        return total

    def _changed(self, side: int, offer: list[int], other: list[int]) -> list[int]:
        """With one bid changed, often to just what beats or ties the `other`'s, and others cut to pay for it."""
        trial, item, lot, most = offer.copy(), self._below(len(offer)), self._below(8), self.purses[side]
        bid = other[item] + (lot > 0) if lot < 4 else (offer[item] + self._below(7) - 3) * (lot > 4)
        trial[item] = bid = max(0, min(bid, most, self.purses[1 - side] + 1))
        # Only the bids that win are paid, so in Intimate the total may pass the reserve.
        if self.keeps and self._below(2):
            most = 3 * most // 2
        excess = sum(trial) - (most if self._below(4) else max(bid, min(most, sum(offer))))
        while excess > 0:
            if (payer := self._below(len(offer))) != item:
                cut = min(trial[payer], excess if self._below(2) else trial[payer])
                trial[payer] -= cut
                excess -= cut
        return trial

    def _answer(self, side: int, start: list[int], samples: Sequence[list[int]], tries: int) -> list[int]:
        offer, best = start, self._total(side, start, samples)
        for attempt in range(tries):
            trial = self.draw(side) if attempt < 3 else self._changed(side, offer, samples[self._below(len(samples))])
            if trial != offer and (found := self._total(side, trial, samples)) > best:
                offer, best = trial, found
        return offer

    def solve(self, budget: Budget) -> None:
        answers = 0
        while budget.allows(answers // ANSWERS):
            for side in (1, 0):
                samples = [self.draw(1 - side) for _ in range(min(MOST_SAMPLES, FEWEST_SAMPLES + answers // 2))]
                self.offers[side].append(self._answer(side, self.draw(side), samples, TRIES))
            answers += 1

    def best_answer(self, others: Sequence[list[int]]) -> list[int]:
        """Side 0's, if its opponent is known to make one of these offers."""
        answers = [self._answer(0, self.draw(0), others, 5 * TRIES) for _ in range(DRAWS)]
        return max(answers, key=lambda offer: self._total(0, offer, others))

    def worth(self) -> float:
        """What side 0 can expect."""
        return sum([self.payoff(self.draw(0), self.draw(1)) for _ in range(LAST_SAMPLES)]) / LAST_SAMPLES

    def expected(self, side: int = 1) -> list[int]:
        """A draw of what a side will bid, if it may be one that is not as bold as the equilibrium."""
        lot = self.random()
        if lot < HABIT:
            return self.offers[side][self._below(HABITS)]
        offer = self.draw(side).copy()
        while lot < HABIT + CAUTION and sum(offer) > self.purses[side]:
            item = self._below(len(offer))
            offer[item] = max(0, offer[item] - 1 - (sum(offer) - self.purses[side]) // (2 * len(offer)))
        return offer

    def choose(self, side: int = 0) -> list[int]:
        """The best of a few draws, since an answer to few samples may have been lucky."""
        samples = [self.expected(1 - side) for _ in range(LAST_SAMPLES)]
        return max([self.draw(side) for _ in range(DRAWS)], key=lambda offer: self._total(side, offer, samples))
