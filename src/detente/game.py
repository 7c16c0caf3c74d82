"""The library's way in: a game that can be created, ordered, resolved, viewed, saved and loaded."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, overload

from detente.engine import catalogue, gamefile, storage, submission
from detente.engine.errors import GameFileError, PlayError
from detente.engine.position import copy
from detente.engine.reading import names
from detente.engine.record import Record
from detente.engine.scene import scene
from detente.engine.state import Result
from detente.engine.verification import Verification, verify
from detente.engine.view import Onlooker, Viewer, look
from detente.engine.wording import choose_from, quoted, series
from detente.present.receipt import Receipt
from detente.view import View

FilePath = str | os.PathLike[str]


def create(
    variant: str = "standard",
    *,
    options: Mapping[str, object] | None = None,
    seed: int | None = None,
    position: Mapping[str, Any] | None = None,
    players: Mapping[str, str] | None = None,
) -> Game:
    """Start a game of a variant, or of several joined by `+`. The seed is 128 random bits unless given.

    >>> create("intimate", options={"home_powers": {"P1": "FRANCE", "P2": "GERMANY"}})
    <Game of intimate at S1901B>
    """
    rules = catalogue.combine(variant, options)
    game = Game(Record.begin(rules, secrets.randbits(128) if seed is None else seed, position))
    for seat, player in (players or {}).items():
        game.set_player(seat, player)
    return game


def load(path: FilePath) -> Game:
    """Open a game file. Its results are read as they were recorded, not judged again."""
    data = storage.read_json(Path(path))
    try:
        return Game(gamefile.from_json(data))
    except GameFileError as error:
        raise GameFileError(f"Cannot open {path}: {str(error).rstrip('.')}.") from None


@contextmanager
def edit(path: FilePath) -> Iterator[Game]:
    """Load a game, and save it when the block ends without an error. Other writers wait until then."""
    if not Path(path).is_file():
        load(path)  # for its message, before a lock file is left beside a mistyped name
    with storage.locked(Path(path)):
        game = load(path)
        yield game
        game.save(path)


class Game:
    """A whole game, secrets included. Get one from `create` or `load`, and hand players a `view` of it.

    Wherever a seat is asked for, its home power or its player's name will do, in any case.
    """

    def __init__(self, record: Record) -> None:
        self._record = record

    def __repr__(self) -> str:
        return f"<Game of {self.variant} at {self.phase}>"

    @property
    def variant(self) -> str:
        return self._record.rules.name

    @property
    def options(self) -> dict[str, Any]:
        return dict(copy(self._record.rules.options))

    @property
    def seats(self) -> tuple[str, ...]:
        return self._record.rules.seats

    @property
    def players(self) -> dict[str, str]:
        """Seat to the name of its player, for the seats that have one."""
        return dict(self._record.players)

    @property
    def phase(self) -> str:
        """The phase that awaits orders, such as "S1901M", or "COMPLETED"."""
        return self._record.state.label

    @property
    def history(self) -> list[str]:
        """The phases resolved so far. One that repeats is numbered from its second time on: "S1901P.2"."""
        return self._labels()[:-1]

    @property
    def result(self) -> Result | None:
        return self._record.state.result

    def submit(self, seat: str, orders: str | bytes | Iterable[str], *, replace: bool = False) -> Receipt:
        """Add to and amend a seat's orders or, with `replace`, start them afresh. Bad lines are refused, not raised.

        >>> receipt = create().submit("France", "Army Paris -> Burgandy; F Bre-Mun")
        >>> receipt.orders, receipt.refused[0].message
        (['A PAR - BUR'], 'A fleet cannot enter Munich, which is inland.')
        """
        seat = self.seat(seat)
        lines = self._record.submit(seat, orders, replace=replace)
        return Receipt(self._record.sheet(seat), lines)

    def missing(self) -> dict[str, list[str]]:
        """Each seat that still has something to send, with what. In Blind this is for the game master only."""
        record = self._record
        due = {seat: record.rules.missing(record.state, seat, record.sheet(seat).orders) for seat in self.seats}
        return {seat: items for seat, items in due.items() if items}

    def legal_orders(self, seat: str) -> list[str]:
        """Every order that the seat could send, in canonical form. Votes and conditional lists are left out."""
        return submission.legal_orders(look(self._record.state, self.seat(seat)))

    def resolve(self) -> View:
        """Judge the open phase, with defaults for what is missing. Returns the game master's view of the result."""
        self._record.resolve()
        return self.view()

    def undo(self) -> None:
        """Reopen the last phase with its orders. Orders sent since then come back if their phase does."""
        self._record.undo()

    def view(self, seat: str | None = None, phase: str | None = None, *, after: str | None = None) -> View:
        """What a seat knows now, or knew while a `phase` was open, or just `after` one was resolved.

        With no seat it is the game master's view, which in Blind shows everything.
        """
        return self._view(Onlooker.MASTER if seat is None else self.seat(seat), phase, after)

    def public_view(self, phase: str | None = None, *, after: str | None = None) -> View:
        """What everyone may know."""
        return self._view(Onlooker.SPECTATOR, phase, after)

    def views(self, seat: str) -> Sequence[View]:
        """All that a seat has known, a view for each phase up to the open one. This is what a bot is given."""
        return _Views(self._record, self.seat(seat))

    def set_player(self, seat: str, name: str) -> None:
        """Name a seat's player. A seat that had resigned is back in play."""
        self._record.hand_over(self.seat(seat), name)

    def verify(self, seed_hash: str | None = None) -> Verification:
        """Replay every turn and check it against the record, and the seed against the hash that was published."""
        return verify(self._record, seed_hash)

    def to_json(self) -> dict[str, Any]:
        """The content of the game file, secrets included. Treat it as read-only."""
        return gamefile.to_json(self._record)

    @classmethod
    def from_json(cls, data: object) -> Game:
        try:
            return cls(gamefile.from_json(data))
        except GameFileError as error:
            raise GameFileError(f"Cannot open the game: {str(error).rstrip('.')}.") from None

    def save(self, path: FilePath, *, overwrite: bool = True) -> None:
        """Write the game file in one step: on any failure the old file is left as it was."""
        text = gamefile.dumps(self.to_json()) + "\n"
        storage.write(Path(path), text.encode(errors="replace"), overwrite=overwrite)

    def seat(self, name: str) -> str:
        """The seat that a name stands for."""
        record = self._record
        if name in record.rules.seats:
            return name
        typed, state = str(name).strip().lower(), record.state
        power = names.power(typed, record.rules.powers)
        for fits in (
            [seat for seat in self.seats if seat.lower() == typed],
            [seat for seat, player in record.players.items() if player.lower() == typed],
            [
                seat
                for seat in self.seats
                if power and not power.misspelt and state.home_power(seat) == power.meanings[0]
            ],
        ):
            if len(fits) > 1:
                raise PlayError(f"{quoted(name)} plays {series(fits)}. Name the seat.")
            if fits:
                return fits[0]
        raise PlayError(f"There is no seat {quoted(name)}. {choose_from(name, self.seats)}")

    def _labels(self) -> list[str]:
        labels, times, previous = [], 0, ""
        for turn in self._record.turns:
            times = times + 1 if turn.state.label == previous else 1
            previous = turn.state.label
            labels.append(f"{previous}.{times}" if times > 1 else previous)
        return labels

    def _view(self, viewer: Viewer, phase: str | None, after: str | None) -> View:
        if phase is None and after is None:
            return View(scene(self._record, viewer))
        if phase is not None and after is not None:
            raise PlayError("Ask for the view in a phase or after one, not both.")
        wanted, labels = str(phase or after).upper(), self._labels()
        if wanted not in labels:
            span = series(labels) if len(labels) < 8 else f"{', '.join(labels[:3])} and so on to {labels[-1]}"
            raise PlayError(f"No phase {quoted(wanted)} was opened in this game. Its phases are {span}.")
        if after and wanted == labels[-1]:
            raise PlayError(f"{wanted} has not been resolved.")
        return View(scene(self._record, viewer, labels.index(wanted) + bool(after)))


class _Views(Sequence[View]):
    """Built on demand, so that asking costs no more in a long game than in a short one."""

    def __init__(self, record: Record, seat: str) -> None:
        self._record, self._seat, self._numbers = record, seat, range(len(record.turns))

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[View]: ...
    def __getitem__(self, index: int | slice) -> View | Sequence[View]:
        if isinstance(index, slice):
            return [self[number] for number in self._numbers[index]]
        return View(scene(self._record, self._seat, self._numbers[index]))
