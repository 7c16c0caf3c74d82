"""Games of the search against itself.

One search serves all the seats, and each draws its plan from the equilibrium. So in Duel a year's first moves are
made knowing the bids, unlike in a real game.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

import numpy as np

from detente.bots.centre_values import CentreValues
from detente.bots.player import with_control
from detente.bots.search import shape
from detente.bots.search.budget import Budget
from detente.bots.search.equilibrium import Search, World
from detente.bots.search.learned import LearnedEvaluator
from detente.bots.search.learned_auction import LearnedAuction
from detente.bots.search.learned_upkeep import LearnedUpkeep
from detente.bots.search.network import Network
from detente.bots.search.terms import WIN
from detente.bots.training.games import training_game
from detente.bots.training.samples import Samples
from detente.game import create
from detente.plugin import Map, State
from detente.variants.two_player import PLAYERS, for_hire, winning

#: The years that a game may last: of two players, and of more.
YEARS = (15, 10)
#: How often a seat bids at random, so that the network meets the share-outs that it is asked about.
EXPLORING = 0.1
#: Most games of two are broken off once a seat can expect this much, as the rest would teach little.
DECIDED, BROKEN_OFF = 0.95 * WIN, 0.8
#: Among more than two, the share of the seats that the network plays. The hand-made score plays the rest: a network
#: that meets only itself soon stops gaining against others.
LEARNERS = 0.4
#: The draws of every side's plan from which the worth of a movement is estimated.
DRAWS = 24


class Task(NamedTuple):
    network: Network
    map: Map
    iterations: int
    seed: str
    games: int
    #: Whether the network plays `search`, as a best response, and not itself.
    responds: bool = False


class Trail:
    """What one seat saw in one game."""

    def __init__(self) -> None:
        self.seen: list[tuple[int, list[int], list[int]]] = []
        self.luck: list[float] = []

    def add(self, sample: tuple[int, list[int], list[int]], luck: float) -> None:
        if self.luck:
            self.luck[-1] += luck / WIN
        if sample[1]:
            self.seen.append(sample)
            self.luck.append(0.0)

    def samples(self, payoff: float) -> Samples:
        inputs = np.zeros((len(self.seen), max((len(one[1]) for one in self.seen), default=0)), np.uint16)
        for row, (_, found, _) in zip(inputs, self.seen, strict=True):
            row[: len(found)] = found
        payoffs = np.full(len(self.seen), np.nan, np.float32)
        payoffs[-1:] = payoff
        stages = np.array([one[0] for one in self.seen], np.uint8)
        terms = np.array([one[2] for one in self.seen], np.int16).reshape(-1, shape.TERMS)
        return Samples(stages, inputs, terms, np.array(self.luck, np.float32), payoffs)


class SelfPlay:
    def __init__(self, task: Task, seed: str) -> None:
        self.dice, self.layers, self.iterations = Random(seed), task.network.layers(), task.iterations
        variant = task.network.variant
        self.is_for_two = variant != "standard" or len(task.map.powers) == 2
        options: dict[str, object] = {"last_year": task.map.first_year + YEARS[not self.is_for_two] - 1}
        if variant != "standard":
            options["home_powers"] = self.dice.sample(sorted(task.map.powers), 2)
        self.game = training_game(create(variant, map=task.map, options=options, seed=self.dice.getrandbits(63)))
        seats = self.game.state.rules.seats
        learners = seats if self.is_for_two else self.dice.sample(seats, max(1, round(LEARNERS * len(seats))))
        self.trails = {seat: Trail() for seat in learners}
        #: What the first seat could expect from the year's bids.
        self.expected: float | None = None
        self.may_break_off = self.is_for_two and self.dice.random() < BROKEN_OFF

    def play(self) -> list[Samples]:
        game = self.game
        while not game.is_over:
            state = game.state
            if state.phase.letter == "B":
                self._bid(state)
            elif state.phase.letter == "M":
                is_bidding = state.rules.name == "duel" and state.phase.season == "S" and for_hire(state)
                if payoffs := self._move(with_control(state, self._bid(state)) if is_bidding else state):
                    return [trail.samples(one / WIN) for trail, one in zip(self.trails.values(), payoffs, strict=True)]
            else:
                self._keep_up(state)
            game.resolve()
        return [trail.samples(self._payoff(seat)) for seat, trail in self.trails.items()]

    def _payoff(self, seat: str) -> float:
        state, winners = self.game.state, self.game.winners
        if self.is_for_two:
            return 0 if len(winners) != 1 else 1 if seat in winners else -1
        shares = {one: len(state.centres(one)) / state.map.centres_to_win for one in state.rules.seats}
        return (1 if seat in winners else -1) if max(shares.values()) >= 1 else 2 * shares[seat] - 1

    def _bid(self, state: State) -> Mapping[str, Sequence[str]]:
        """Returns the mercenaries for which each seat bid more."""
        auction = LearnedAuction(state, PLAYERS[0], self.layers, self.dice)
        auction.solve(Budget(0, self.iterations))
        self.expected = auction.worth()
        bids = {}
        for side, seat in enumerate(PLAYERS):
            offer = auction.choose(side)
            if self.dice.random() < EXPLORING:
                offer = [0] * len(offer)
                liking = [self.dice.random() ** 3 for _ in offer]
                for item in self.dice.choices(range(len(offer)), liking, k=self.dice.randint(0, auction.purses[side])):
                    offer[item] += 1
            bids[seat] = {power: bid for power, bid in zip(auction.powers, offer, strict=True) if bid}
            self.game.submit(seat, [f"BID {power} {bid}" for power, bid in bids[seat].items()])
        return {seat: list(won) for seat, won in winning(bids).items()}

    def _move(self, state: State) -> Sequence[float]:
        """Returns what the seats can expect, if the game is broken off here."""
        world = World(state, None, self.layers)
        seats = [seat for seat, powers in state.control.items() if world.index.of(powers)]
        if not seats:
            return ()
        homes = self._homes(state, seats)
        if self.expected is not None:
            before = LearnedEvaluator(world.terms, self.layers, before_moves=True)
            before.stand(world.index.place)
            self._note(before, homes, [self.expected, -self.expected])
            self.expected = None
        search, evaluator = Search(seats[0], [world], self.dice), world.evaluator
        assert isinstance(evaluator, LearnedEvaluator)
        for side in world.slots:
            side.uses_network = side.power in homes.values()
        search.solve_for_all(Budget(0, self.iterations))
        expected = np.zeros(len(homes))
        for _ in range(DRAWS):
            evaluator.play(search.draw_for_all())
            expected += [evaluator.outlook(power) / DRAWS for power in homes.values()]
        if self.may_break_off and expected.max() >= DECIDED:
            return list(expected)
        evaluator.play(orders := search.draw_for_all())
        self._note(evaluator, homes, expected.tolist())
        for seat in seats:
            self.game.submit(seat, world.index.lines((one, orders[one]) for one in world.index.of(state.control[seat])))
        return ()

    def _keep_up(self, state: State) -> None:
        upkeep = LearnedUpkeep(CentreValues(state), self.layers)
        missing = self.game.missing()
        chosen = {seat: upkeep.choose(seat) if seat in self.trails else upkeep.usual_for(seat) for seat in missing}
        for seat, own in chosen.items():
            self.game.submit(seat, upkeep.lines(seat, own))
        if state.phase.letter == "A" and chosen:
            ordered = [power for seat in chosen for power in upkeep.powers(seat)]
            upkeep.stand([*chain(*chosen.values()), *(one for one in upkeep.usual if one.origin not in ordered)])
            self._note(upkeep.evaluator, self._homes(state, list(chosen)), None)

    def _homes(self, state: State, seats: Sequence[str]) -> dict[str, int]:
        """The home powers of those whose view of a position is noted."""
        noted = [seat for seat in self.trails if self.is_for_two or seat in seats]
        return {seat: state.rules.powers.index(state.control[seat][0]) for seat in noted}

    def _note(self, evaluator: LearnedEvaluator, homes: Mapping[str, int], expected: Sequence[float] | None) -> None:
        """Take down the position that was last weighed. Nothing was `expected` where there was no draw."""
        for number, (seat, power) in enumerate(homes.items()):
            luck = evaluator.outlook(power) - expected[number] if expected else 0
            evaluator.payoff(power)
            self.trails[seat].add(evaluator.sample(), luck)
