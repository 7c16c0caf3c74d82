"""The searching player."""

from collections import Counter
from collections.abc import Sequence

from detente.bots.centre_values import CentreValues, has_rule
from detente.bots.draft import Draft
from detente.bots.player import Decision, Situation, WholeBot, with_control
from detente.bots.search import network
from detente.bots.search.auction import Auction, Offer, appraise
from detente.bots.search.bribery import Briber
from detente.bots.search.budget import Budget
from detente.bots.search.equilibrium import Search, World
from detente.bots.search.forecast import Forecast
from detente.bots.search.layers import Layers
from detente.bots.search.learned_auction import LearnedAuction
from detente.bots.search.learned_upkeep import LearnedUpkeep
from detente.bots.search.network import Network
from detente.bots.unit_index import UnitIndex
from detente.plugin import SetupError, State
from detente.variants.payola.bribery import Bribery
from detente.variants.two_player import opponent

#: Guesses at the board in fog, and outcomes of Duel's bids, that one plan has to suit.
WORLDS = 4
#: The share of the budget that goes to valuing mercenaries: when only bids are due, and when moves are too.
APPRAISAL = (0.9, 0.4)
#: The same where a network values them.
LEARNED_BIDDING = (0.95, 0.2)
#: In Payola, the share that goes to its own units' orders.
PLANNING = 0.8


class SearchBot(WholeBot):
    """Plays a regret-matching equilibrium over sampled plans, or among many its best answer to a forecast."""

    has_air_force = True

    def __init__(
        self,
        *,
        seconds: float = 1.0,
        iterations: int | None = None,
        seed: int | None = None,
        weights: Network | bool = True,
    ) -> None:
        """`weights` is a network to use in place of those that come with Detente, or False for none at all."""
        super().__init__(seconds=seconds, iterations=iterations, seed=seed)
        self.weights = weights

    def layers(self, state: State) -> Layers | None:
        if isinstance(self.weights, bool):
            found = network.packaged(state.rules) if self.weights else None
            return found.layers() if found else None
        if not self.weights.suits(state.rules):
            raise SetupError(f"The weights are for {self.weights.variant} on the map that they were trained on.")
        return self.weights.layers()

    def require_playable(self, state: State) -> None:
        self.layers(state)

    def keep_up(self, turn: Situation, draft: Draft, centre_values: CentreValues) -> None:
        if layers := self.layers(turn.state):
            upkeep, seat = LearnedUpkeep(centre_values, layers), turn.view.seat
            draft.extend(upkeep.lines(seat, upkeep.choose(seat)))
        else:
            super().keep_up(turn, draft, centre_values)

    def command(self, turn: Situation, *, bidding: bool, moving: bool) -> Decision:
        state, seat, dice = turn.state, turn.view.seat, turn.dice
        budget, layers = Budget(self.seconds, self.iterations), self.layers(state)
        if has_rule(state, Bribery):
            search = Search(seat, [World(state)], dice)
            briber = Briber(search, search.choose(budget.part(PLANNING)))
            bribes = briber.bribes()
            return Decision({}, briber.index, {unit: briber.plan[unit] for unit in search.own.team}, bribes)
        if not bidding:
            guesses = [turn.memory.imagine(dice) for _ in range(WORLDS - 1) if turn.view.visible is not None]
            worlds = [World(guess, None, layers) for guess in (state, *guesses)]
            forecasts = layers is not None and len(state.control) > 2
            search = Forecast(seat, worlds[0], dice) if forecasts else Search(seat, worlds, dice)
            return Decision({}, search.own.index, search.choose(budget))
        auction: Auction | LearnedAuction
        if layers:
            auction = LearnedAuction(state, seat, layers, dice)
            auction.solve(budget.part(LEARNED_BIDDING[moving]))
        else:
            auction = Auction(state, seat, appraise(state, seat, budget.part(APPRAISAL[moving]), dice), dice)
        offer = auction.choose()
        bids = dict(zip(auction.powers, offer, strict=True))
        if not moving:
            return Decision(bids)
        search = _hopeful_search(turn, auction, offer, layers)
        return Decision(bids, search.own.index, search.choose(budget))


def _hopeful_search(turn: Situation, auction: Auction | LearnedAuction, offer: Offer, layers: Layers | None) -> Search:
    """Duel's first moves are made before the bids are opened, so they are searched over the likely outcomes."""
    state, seat, index = turn.state, turn.view.seat, UnitIndex(turn.state)

    def won(own: Offer, other: Offer) -> tuple[str, ...]:
        return tuple(power for power, bid, against in zip(auction.powers, own, other, strict=True) if bid > against)

    others = [auction.expected() for _ in range(2 * WORLDS)]
    worlds: list[World] = []
    for (mine, theirs), times in Counter((won(offer, other), won(other, offer)) for other in others).items():
        worlds += [World(with_control(state, {seat: mine, opponent(seat): theirs}), index, layers)] * times
    hopes: dict[str, Sequence[str]] = {
        seat: [*state.control[seat], *won(offer, [0] * len(offer))],
        opponent(seat): list(dict.fromkeys(power for world in worlds for power in world.state.control[opponent(seat)])),
    }
    return Search(seat, worlds, turn.dice, hopes)
