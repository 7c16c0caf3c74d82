"""Trying out orders for every seat, from a position that a visitor knows. Nothing of it is stored."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from detente.engine import position
from detente.engine.errors import InputError, PlayError
from detente.game import Game, create
from detente.present.receipt import Receipt
from detente.sandbox import DEFAULT_SEED
from detente.view import View

MAX_TURNS = 20
MAX_LENGTH = 32_000

Orders = Mapping[str, Sequence[str]]


class Trial(NamedTuple):
    game: Game
    #: Those of each turn, and last those of the orders that are pending.
    receipts: list[list[Receipt]]


def play(known: View, turns: Sequence[Orders], pending: Orders) -> Trial:
    """It has only the view to go on, and dice of its own, so it can foretell nothing."""
    if len(turns) > MAX_TURNS:
        raise InputError(f"The sandbox plays {MAX_TURNS} turns at most.")
    if sum(len(line) + 1 for orders in (*turns, pending) for lines in orders.values() for line in lines) > MAX_LENGTH:
        raise InputError(f"The sandbox reads {MAX_LENGTH:,} characters of orders at most.")
    if known.result:
        raise PlayError("The game is over in that position. Choose an earlier phase.")
    state = known._scene.view.state
    start: dict[str, Any] = position.to_json(state)
    # The printed form leaves out what is empty, and a missing key would get the opening's value.
    start |= {name: position.copy(state.get(slot)) for name, slot in state.rules.slots.items() if slot.listed}
    options = dict(state.rules.options)
    homes = {seat: state.home_power(seat) for seat in state.rules.seats}
    if "home_powers" in options and all(homes.values()):
        options["home_powers"] = homes
    game = create(state.rules.name, options=options, seed=DEFAULT_SEED, position=start)
    receipts = []
    for orders in turns:
        receipts.append([game.submit(seat, lines) for seat, lines in orders.items()])
        game.resolve()
    receipts.append([game.submit(seat, lines) for seat, lines in pending.items()])
    return Trial(game, receipts)
