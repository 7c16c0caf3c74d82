"""Votes for a draw or a concession, and resignation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from detente.engine.errors import Refusal
from detente.engine.judging import Judging
from detente.engine.orders.base import Order
from detente.engine.reading.said import Said
from detente.engine.state import Result, State
from detente.engine.view import View
from detente.engine.wording import series, title


class Vote(Order):
    """A secret line that lapses with the phase. Votes are always legal, so no list of options holds them."""

    __slots__ = ()
    weighty = True

    @classmethod
    def closed(cls, view: View) -> str | None:
        return None if view.rules.playing(view.state, view.seat) else "You are out of the game and have no vote."


def _require_playing(view: View, seats: Iterable[str]) -> None:
    for seat in seats:
        if view.visible is None and not view.rules.playing(view.state, seat):
            raise Refusal(f"{title(seat)} is out of the game.")


@dataclass(frozen=True, slots=True)
class Draw(Vote):
    #: Empty for a draw shared by all the voters.
    seats: tuple[str, ...] = ()

    forms = ("vote|propose|set|offer? for? a? draw|dias between|among? <with=with>? <seat>*",)

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        named = said.seats("seat") + [said.view.seat] * said.has("with")
        if len(set(named)) == 1:
            raise Refusal("A draw is shared by two or more: name them all, or none for everyone.")
        return [cls(tuple(seat for seat in said.view.rules.seats if seat in named))]

    def check(self, view: View) -> None:
        _require_playing(view, self.seats)

    def __str__(self) -> str:
        return f"DRAW {', '.join(self.seats)}".strip()


@dataclass(frozen=True, slots=True)
class Concede(Vote):
    to: str

    forms = ("i? concede|concedes|concession to? <seat>?",)

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        seats = said.seats("seat") or [seat for seat in said.view.rules.seats if seat != said.view.seat]
        if len(seats) > 1:
            raise Refusal(f"Say to whom you concede, as in CONCEDE {seats[0]}.")
        return [cls(seats[0])]

    def check(self, view: View) -> None:
        _require_playing(view, [self.to])

    def __str__(self) -> str:
        return f"CONCEDE {self.to}"


@dataclass(frozen=True, slots=True)
class Resign(Vote):
    forms = ("i? resign|resigns",)

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        return [cls()]

    def __str__(self) -> str:
        return "RESIGN"


def settle_votes(turn: Judging) -> None:
    """Resignations, then votes, before any order is judged."""
    votes = turn.sent(Vote)
    if not votes:
        return
    seats = turn.rules.seats
    if leaving := [seat for seat, vote in votes if isinstance(vote, Resign)]:
        who = series(map(title, leaving))
        if len(seats) == 2:
            turn.update(
                result=Result(tuple(seat for seat in seats if seat not in leaving) or seats, f"{who} resigned.")
            )
            return
        turn.announce("Resignations", f"{who} resigned; the defaults apply until another player takes over.")
        turn.update(resigned=tuple(seat for seat in seats if seat in (*turn.state.resigned, *leaving)))
        turn.orders = {seat: orders for seat, orders in turn.orders.items() if seat not in leaving}
    if result := next(_carried(turn.state, votes), None):
        turn.update(result=result)


def _carried(state: State, votes: list[tuple[str, Vote]]) -> Iterator[Result]:
    voters = tuple(seat for seat in state.rules.seats if state.rules.playing(state, seat))
    concessions = {seat: vote.to for seat, vote in votes if isinstance(vote, Concede) and seat in voters}
    conceded = tuple(
        to
        for to in voters
        if to in concessions.values() and all(concessions.get(seat) == to for seat in voters if seat != to)
    )
    if conceded:
        yield Result(conceded, "The game was conceded." if len(conceded) == 1 else "Each conceded to the other.")
    draws = {seat: vote.seats or voters for seat, vote in votes if isinstance(vote, Draw) and seat in voters}
    proposals = set(draws.values())
    if len(draws) == len(voters) and len(proposals) == 1 and set(shared := proposals.pop()) <= set(voters):
        yield Result(shared, "A draw was agreed.")
