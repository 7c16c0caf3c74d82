# cython: infer_types=True, wraparound=False, initializedcheck=False
"""What a movement's outcome is worth by a value network, on the scale of the hand-made evaluation."""

from math import tanh

from detente.bots.search import shape
from detente.bots.search import terms as scale
from detente.bots.search.evaluator import Evaluator, integers
from detente.bots.search.inputs import Inputs
from detente.bots.search.layers import Layers
from detente.bots.search.terms import Terms
from detente.resolver import codes
from detente.resolver.codes import Prepared

NOBODY, WIN, WIDTH, TERMS = codes.NOBODY, scale.WIN, shape.WIDTH, shape.TERMS
#: The hundredths of the hand-made evaluation that are added: for its standing and prospects, and for its headway.
#: They keep a side trying when the network has called the game.
HAND_MADE, HEADWAY = 30, 50
#: A logit beyond this is as good as certain.
CERTAIN = 6 << shape.OUTPUT_BITS
_PAYOFFS = integers([round(WIN * tanh(logit / (2 << shape.OUTPUT_BITS))) for logit in range(CERTAIN + 1)])


def _squashed(logit: int) -> int:
    return _PAYOFFS[min(logit, CERTAIN)] if logit >= 0 else -_PAYOFFS[min(-logit, CERTAIN)]


class LearnedEvaluator:
    """A side's *payoff* is WIN for a win and its negative for a loss. Among many it rises with its final centres."""

    def __init__(self, terms: Terms, layers: Layers, *, before_moves: bool = False) -> None:
        self.played, self.layers = Evaluator(terms), layers
        self.inputs, self.stage = Inputs(terms, self.played), 0 if before_moves else 1 + terms.fall
        self.sums, self.hand_made = integers([0] * 2 * WIDTH), 0

    def value(self, orders: list[Prepared], side: int) -> int:
        """As `Evaluator.value`."""
        played = self.played
        key = played.move(orders) * played.powers + side
        if (found := played.known.get(key)) is None:
            played.weigh()
            payoff = self.payoff(side)
            found = payoff + (self.hand_made * HAND_MADE + played.headway(side) * HEADWAY) // 100
            played.remember(key, found)
        return found

    def play(self, orders: list[Prepared]) -> None:
        self.played.move(orders)
        self.played.weigh()

    def stand(self, places: list[int]) -> None:
        self.played.stand(places)
        self.played.weigh()

    def hire(self, power: int, master: int) -> None:
        self.played.hire(power, master)

    def payoff(self, side: int) -> int:
        """What the side can expect from the position that was last played."""
        played = self.played
        standing, outcome = played.standing(side), played.outcome(side)
        self.hand_made, self.inputs.count = standing + outcome, 0
        if played.final or outcome:
            if played.rival(side) != NOBODY or outcome:
                return outcome
            return 2 * WIN * played.held[side] // played.solo - WIN
        prospects = played.prospects(side)
        self.hand_made += prospects
        self.inputs.read(side, self.stage, standing, prospects)
        self.layers.add_up(self.inputs.found, self.inputs.count, self.sums)
        return _squashed(self.layers.logit(self.stage, self.inputs.amounts.terms, self.sums))

    def outlook(self, side: int) -> int:
        """As `payoff`, but between two players it is the mean of how both see it."""
        rival = self.played.rival(side)
        return self.payoff(side) if rival == NOBODY else (self.payoff(side) - self.payoff(rival)) // 2

    def worth(self, side: int) -> int:
        """Its `outlook`, with the share of the hand-made evaluation that `value` has."""
        self.payoff(side)
        return self.hand_made * HAND_MADE // 100 + self.outlook(side)

    def danger(self, side: int) -> int:
        """The hand-made odds, in hundredths, that the side is invaded."""
        self.played.prospects(side)
        return self.played.danger[side]

    def appraisal(self, side: int) -> list[int]:
        """The side's `payoff` before a Spring's moves, and unless the game is over the sums and terms behind it."""
        found = [self.payoff(side)]
        if self.inputs.count:
            for lane in range(WIDTH):
                found.append(self.sums[lane])
            for term in range(TERMS):
                found.append(self.inputs.amounts.terms[term])
        return found

    def with_credits(self, appraisal: list[int], own: int, theirs: int) -> int:
        """What that payoff would be with other credits."""
        if len(appraisal) == 1:
            return appraisal[0]
        amounts = self.inputs.amounts
        for lane in range(WIDTH):
            self.sums[lane] = appraisal[1 + lane]
        for term in range(TERMS):
            amounts.terms[term] = appraisal[1 + WIDTH + term]
        amounts.set_credits(own, theirs)
        return _squashed(self.layers.logit(self.stage, amounts.terms, self.sums))

    def sample(self) -> tuple[int, list[int], list[int]]:
        """The stage, the inputs and the terms behind the last `payoff`. There are no inputs if the game was over."""
        inputs = self.inputs
        return self.stage, [inputs.found[item] for item in range(inputs.count)], list(inputs.amounts.terms)
