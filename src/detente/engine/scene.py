"""All that one viewer knows at one point of a game: what reports, maps and bots are given."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from detente.engine import dice
from detente.engine.events import Event
from detente.engine.record import Record, reseat
from detente.engine.view import View, Viewer, look, witnessed


class Scene(NamedTuple):
    viewer: Viewer
    view: View
    #: The phase just resolved, the position in which it was played and its events. At the opening, no phase.
    played: str
    before: View | None
    events: Sequence[Event]
    #: The seat's own orders for the phase that is open in `view`, in canonical form.
    orders: Sequence[str]
    players: Mapping[str, str]
    #: Set while the game begins, and once it is over.
    seed_hash: str
    seed: int | None


def scene(record: Record, viewer: Viewer, number: int = -1) -> Scene:
    """The game after turn `number`, as the viewer knew it then. Only an onlooker looks back with hindsight."""
    turns = record.turns
    number %= len(turns)
    turn, is_last = turns[number], number == len(turns) - 1
    seat = viewer if isinstance(viewer, str) else ""
    state = record.state if is_last else reseat(turn.state, turns[number + 1].reseated)
    opened = bool((state if seat else record.state).result)
    if not seat:
        orders = []
    elif is_last:
        orders = list(map(str, record.sheet(seat).orders))
    else:
        sent = turns[number + 1].sent.get(seat)
        orders = [*sent.listed, *sent.orders] if sent else []
    return Scene(
        viewer,
        look(state, viewer, game_over=opened),
        turn.phase,
        look(turns[number - 1].state, viewer, game_over=opened) if number else None,
        witnessed(turn.events, viewer, game_over=opened),
        orders,
        dict(record.players),
        dice.commitment(record.seed) if number <= 1 or state.result else "",
        record.seed if state.result else None,
    )
