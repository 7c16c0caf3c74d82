"""A game: what was sent and what resulted, turn by turn, and the orders that await the next one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from detente.engine import position, submission
from detente.engine.advance import advance, begin, blank_sheet
from detente.engine.errors import PlayError, SetupError
from detente.engine.events import Event
from detente.engine.reading.text import MAX_LINES, lines_of
from detente.engine.ruleset import RuleSet
from detente.engine.sheet import Sheet
from detente.engine.state import State
from detente.engine.submission import Line
from detente.engine.version import VERSION
from detente.engine.view import look
from detente.engine.wording import quoted


class Sent(NamedTuple):
    """What one seat sent in one phase."""

    #: The last lines as they were typed, refused ones too, for settling a dispute.
    typed: Sequence[str] = ()
    #: The seat's orders that stand, and the choices of its lists that do, in canonical form.
    orders: Sequence[str] = ()
    listed: Sequence[str] = ()


@dataclass(slots=True)
class Turn:
    """One resolved phase, with those after it that needed no orders. The opening is a turn with no `phase`."""

    phase: str
    sent: Mapping[str, Sent]
    events: Sequence[Event]
    state: State
    #: Resigned seats that were given to another player before this phase was judged.
    reseated: Sequence[str] = ()
    judge: str = VERSION
    #: Its JSON, once saved or loaded. It is written back untouched, so that its seal still speaks for it.
    stored: dict[str, Any] | None = None


@dataclass
class Record:
    rules: RuleSet
    seed: int
    #: The starting position as it was given.
    position: Mapping[str, Any]
    turns: list[Turn]
    #: The options as they were at the start. A later release may know more of them.
    options: Mapping[str, Any]
    players: dict[str, str] = field(default_factory=dict)
    reseated: list[str] = field(default_factory=list)
    #: Orders of phases that `undo` closed, the latest last. They come back if their phase does.
    set_aside: list[tuple[str, Mapping[str, Sent]]] = field(default_factory=list)
    _sheets: dict[str, Sheet] = field(default_factory=dict)
    _typed: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def begin(cls, rules: RuleSet, seed: int, start: Mapping[str, Any] | None = None) -> Record:
        if isinstance(seed, bool) or not isinstance(seed, int) or not 0 <= seed < 2**256:
            raise SetupError("The seed must be a whole number of at most 256 bits.")
        opened = begin(position.opening(rules, start), seed)
        return cls(
            rules,
            seed,
            position.copy(start or {}),
            [Turn("", {}, opened.events, opened.state)],
            position.copy(rules.options),
        )

    @property
    def state(self) -> State:
        return reseat(self.turns[-1].state, self.reseated)

    def sheet(self, seat: str) -> Sheet:
        """The seat's orders as they stand. It is never changed afterwards, so a receipt can keep it."""
        return self._sheets.get(seat) or blank_sheet(self.state, seat)

    def submit(self, seat: str, orders: str | bytes | Iterable[str], *, replace: bool = False) -> list[Line]:
        self._require_open()
        typed = lines_of(orders)
        old = None if replace else self._sheets.get(seat)
        sheet = old.copy() if old else blank_sheet(self.state, seat)
        lines = submission.submit(sheet, typed)
        # A replacement of which nothing was accepted is more likely the wrong file than a wish to send nothing.
        if not replace or any(line.refusal is None for line in lines):
            self._sheets[seat] = sheet
        self._typed[seat] = [*self._typed.get(seat, ()), *filter(None, typed)][-MAX_LINES:]
        return lines

    def pending(self) -> dict[str, Sent]:
        return {
            seat: Sent(self._typed.get(seat, ()), list(map(str, sheet.sent)), list(map(str, sheet.listed)))
            for seat in self.rules.seats
            if (sheet := self._sheets.get(seat) or (seat in self._typed and self.sheet(seat)))
        }

    def reopen(self, pending: Mapping[str, Sent]) -> None:
        """Let recorded orders stand again. One that no longer fits the position stays among the typed lines only."""
        state = self.state
        self._sheets = {seat: submission.restore(look(state, seat), *sent[1:])[0] for seat, sent in pending.items()}
        self._typed = {seat: list(sent.typed) for seat, sent in pending.items()}

    def resolve(self) -> None:
        self._require_open()
        state = self.state
        judged = advance(state, self._sheets, self.seed)
        self.turns.append(Turn(str(state.phase), self.pending(), judged.events, judged.state, tuple(self.reseated)))
        self._sheets, self._typed, self.reseated = {}, {}, []
        if self.set_aside:
            phase, pending = self.set_aside.pop()
            if phase == judged.state.label:
                self.reopen({seat: sent._replace(listed=()) for seat, sent in pending.items() if sent.orders})
            else:
                self.set_aside.clear()

    def undo(self) -> None:
        if len(self.turns) == 1:
            raise PlayError("No phase has been resolved yet, so there is nothing to undo.")
        if self.pending() or self.set_aside:
            self.set_aside.append((self.state.label, self.pending()))
        turn = self.turns.pop()
        self.reseated = [seat for seat in self.turns[-1].state.resigned if seat in (*turn.reseated, *self.reseated)]
        self.reopen(turn.sent)

    def hand_over(self, seat: str, player: str) -> None:
        """Name a seat's player. A seat that had resigned plays again."""
        name = " ".join(str(player).split())
        if not 0 < len(name) <= 80 or not name.isprintable():
            raise PlayError(f"A player's name has 1 to 80 printable characters, which {quoted(player)} does not.")
        self.players[seat] = name
        if seat in self.state.resigned and not self.state.result:
            pending = self.pending()
            self.reseated.append(seat)
            self.reopen(pending)

    def _require_open(self) -> None:
        if result := self.turns[-1].state.result:
            raise PlayError(f"The game is over. {result.reason}")


def reseat(state: State, seats: Sequence[str]) -> State:
    return state._replace(resigned=tuple(seat for seat in state.resigned if seat not in seats)) if seats else state
