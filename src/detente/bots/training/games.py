"""Where a game of training is played: in the batch simulator or, as that has no Duel, by the judge."""

from collections.abc import Iterable, Sequence

import numpy as np

from detente.bots.research.batch import positions
from detente.bots.research.batch.simulator import VARIANTS, Batch
from detente.game import Game
from detente.plugin import State


class JudgedGame:
    def __init__(self, game: Game) -> None:
        self._game = game
        #: Empty while it runs.
        self.winners: Sequence[str] = ()
        self.state = game.master_view().known.state

    @property
    def is_over(self) -> bool:
        return self._game.result is not None

    def missing(self) -> list[str]:
        return list(self._game.missing())

    def submit(self, seat: str, lines: Iterable[str]) -> None:
        self._game.submit(seat, list(lines))

    def resolve(self) -> None:
        view = self._game.resolve()
        self.state, self.winners = view.known.state, view.result.winners if view.result else ()


class SimulatedGame(Batch):
    """The same in a batch of one. The search takes nearly all of the time, so a larger one would gain nothing."""

    def __init__(self, game: Game) -> None:
        super().__init__(1, game.variant, {"last_year": game.options["last_year"]}, map=game.map)
        self.reset(start=game)
        self.winners: Sequence[str] = ()
        self.state: State = game.master_view().known.state
        self._actions = np.zeros_like(self.counts)

    @property
    def is_over(self) -> bool:
        return bool(self.done[0])

    def missing(self) -> list[str]:
        return [seat for rank, seat in enumerate(self.seats) if rank in self.deciders]

    def submit(self, seat: str, lines: Iterable[str]) -> None:
        """In canonical form. As with the judge, one that is not legal leaves the default."""
        rank = self.seats.index(seat)
        rows = {int(self.subjects[0, row]): row for row in np.flatnonzero(self.deciders[0] == rank)}
        for line in lines:
            subject, choice = positions.choice_of(self._tables, line)
            if subject in rows:
                self._actions[0, rows[subject]] = np.argmax(self.choices[0, rows[subject]] == choice)

    def resolve(self) -> None:
        rewards = self.step(self._actions)[0]
        self.winners = [seat for seat, reward in zip(self.seats, rewards, strict=True) if reward]
        self.state = positions.state_of(self._tables, self._one(0), self.state)
        self._actions = np.zeros_like(self.counts)


def training_game(game: Game) -> JudgedGame | SimulatedGame:
    return (SimulatedGame if game.variant in VARIANTS else JudgedGame)(game)
