"""Games of a best response against `search`. Only the first seat, which responds, is learned from."""

from collections.abc import Mapping, Sequence

from detente.bots.centre_values import CentreValues
from detente.bots.search.bot import LEARNED_BIDDING
from detente.bots.search.budget import Budget
from detente.bots.search.equilibrium import Search, World
from detente.bots.search.layers import Layers
from detente.bots.search.learned import LearnedEvaluator
from detente.bots.search.learned_auction import LearnedAuction
from detente.bots.search.learned_upkeep import LearnedUpkeep
from detente.bots.search.response import OFFERS, ResponseBot, opponents_network
from detente.bots.training.self_play import DECIDED, SelfPlay, Task, Trail
from detente.plugin import State
from detente.variants.two_player import PLAYERS, winning

OWN, OTHER = PLAYERS


class ResponsePlay(SelfPlay):
    def __init__(self, task: Task, seed: str) -> None:
        super().__init__(task, seed)
        self.bot, self.trails = ResponseBot(iterations=task.iterations, weights=task.network), {OWN: Trail()}
        self.theirs: Layers = opponents_network(self.game.state.rules).layers()
        #: How much better than it could expect the seat did in the year's bids, until that is noted.
        self.luck: float | None = None

    def _bid(self, state: State) -> Mapping[str, Sequence[str]]:
        own = self.bot.respond(state, OWN, self.dice, bidding=True).bids
        auction = LearnedAuction(state, OTHER, self.theirs, self.dice)
        auction.solve(Budget(0, self.iterations).part(LEARNED_BIDDING[False]))
        offers = [auction.choose() for _ in range(OFFERS)]
        payoffs = [-auction.payoff(offer, list(own.values())) for offer in offers]
        self.luck = payoffs[0] - sum(payoffs) / OFFERS
        bids = {OWN: own, OTHER: dict(zip(auction.powers, offers[0], strict=True))}
        for seat, offer in bids.items():
            self.game.submit(seat, [f"BID {power} {bid}" for power, bid in offer.items()])
        return {seat: list(won) for seat, won in winning(bids).items()}

    def _move(self, state: State) -> Sequence[float]:
        world, home = World(state, None, self.layers), state.rules.powers.index(state.home_power(OWN))
        if self.luck is not None:
            before = LearnedEvaluator(world.terms, self.layers, before_moves=True)
            before.stand(world.index.place)
            before.payoff(home)
            self.trails[OWN].add(before.sample(), self.luck)
            self.luck = None
        other = Search(OTHER, [World(state, world.index, self.theirs)], self.dice)
        own = self.bot.respond(state, OWN, self.dice, bidding=False).orders
        plans = {OWN: own, OTHER: other.choose(Budget(0, self.iterations))}
        orders, evaluator = {**dict(enumerate(world.index.holds)), **own, **plans[OTHER]}, world.evaluator
        assert isinstance(evaluator, LearnedEvaluator)
        evaluator.play(list(orders.values()))
        payoff = evaluator.payoff(home)
        # One draw of the other's plan does not tell how lucky it was.
        self.trails[OWN].add(evaluator.sample(), 0)
        if self.may_break_off and abs(payoff) >= DECIDED:
            return [payoff]
        for seat, plan in plans.items():
            self.game.submit(seat, world.index.lines(plan.items()))
        return ()

    def _keep_up(self, state: State) -> None:
        for seat in self.game.missing():
            upkeep = LearnedUpkeep(CentreValues(state), self.layers if seat == OWN else self.theirs)
            self.game.submit(seat, upkeep.lines(seat, upkeep.choose(seat)))
