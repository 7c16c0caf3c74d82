"""A best response to `search` in Intimate, which shows how far that bot can be exploited.

Before each decision it has `search` take the other seat several times, with the same budget and other dice, and
answers what comes of that. So it knows its opponent's mixed strategy, but not the draw. It is that much slower.
"""

from random import Random

from detente.bots.player import Decision, Situation
from detente.bots.search import network
from detente.bots.search.bot import LEARNED_BIDDING, SearchBot
from detente.bots.search.budget import Budget
from detente.bots.search.equilibrium import Search, World
from detente.bots.search.layers import Layers
from detente.bots.search.learned_auction import LearnedAuction
from detente.plugin import RuleSet, SetupError, State
from detente.variants.two_player import opponent

#: How often `search` is tried: in a movement, and in an auction. Each try at an auction gives so many offers.
MOVEMENTS, AUCTIONS, OFFERS = 5, 2, 20
#: How often it is expected to play one of the plans that it was seen to. The equilibrium stands in for the rest.
FORESEEN = 0.8


def opponents_network(rules: RuleSet) -> network.Network:
    if rules.name != "intimate" or not (found := network.packaged(rules)):
        raise SetupError("There is a best response only in intimate, on the standard map.")
    return found


class ResponseBot(SearchBot):
    def require_playable(self, state: State) -> None:
        opponents_network(state.rules)
        super().require_playable(state)

    def command(self, turn: Situation, *, bidding: bool, moving: bool) -> Decision:
        return self.respond(turn.state, turn.view.seat, turn.dice, bidding=bidding)

    def respond(self, state: State, seat: str, dice: Random, *, bidding: bool) -> Decision:
        """Without a network of its own it goes by its opponent's."""
        theirs = opponents_network(state.rules).layers()
        return (self._bid if bidding else self._move)(state, seat, self.layers(state) or theirs, theirs, dice)

    def _budget(self) -> Budget:
        return Budget(self.seconds, self.iterations)

    def _bid(self, state: State, seat: str, own: Layers, theirs: Layers, dice: Random) -> Decision:
        offers = []
        for _ in range(AUCTIONS):
            budget, auction = self._budget(), LearnedAuction(state, opponent(seat), theirs, dice)
            auction.solve(budget.part(LEARNED_BIDDING[False]))
            offers += [auction.choose() for _ in range(OFFERS)]
        auction = LearnedAuction(state, seat, own, dice, one_sided=True)
        auction.solve(Budget(0, 1))
        return Decision(dict(zip(auction.powers, auction.best_answer(offers), strict=True)))

    def _move(self, state: State, seat: str, own: Layers, theirs: Layers, dice: Random) -> Decision:
        plans = []
        for _ in range(MOVEMENTS):
            budget = self._budget()
            plans.append(list(Search(opponent(seat), [World(state, None, theirs)], dice).choose(budget).values()))
        budget, search = self._budget(), Search(seat, [World(state, None, own)], dice)
        for rival in search.rivals:
            rival.expect(plans, FORESEEN)
        return Decision({}, search.own.index, search.choose(budget))
