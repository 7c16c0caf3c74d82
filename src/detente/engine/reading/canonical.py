"""A short cut for movement orders in canonical form, which is what programs send and records hold.

It gives the same order as the full reader, or nothing. A property test holds it to that.
"""

from detente.engine.errors import Refusal
from detente.engine.orders.base import Order
from detente.engine.orders.movement import Convoy, Hold, Move, Support
from detente.engine.view import View

KINDS = frozenset((Hold, Move, Support, Convoy))


def applies(view: View) -> bool:
    return view.state.phase.letter == "M" and KINDS.issubset(view.rules.order_kinds)


def read_canonical(line: str, view: View) -> Order | None:
    words = line.split(" ")
    length = len(words)
    if length < 3:
        return None
    units = view.state.units.by_name
    unit = units.get(f"{words[0]} {words[1]}")
    if unit is None:
        return None
    verb = words[2]
    order: Order
    if verb == "H" and length == 3:
        order = Hold(unit)
    elif verb == "-" and length == 4 and words[3] in view.state.moves(unit):
        order = Move(unit, words[3])
    elif length < 5 or (aided := units.get(f"{words[3]} {words[4]}")) is None:
        if verb != "-" or length != 5 or words[4] != "VIA" or words[3] not in view.board.provinces:
            return None
        order = Move(unit, words[3], via=True)
    elif verb == "S" and length == 5:
        order = Support(unit, aided)
    elif length != 7 or words[5] != "-" or words[6] not in view.board.provinces:
        return None
    elif verb == "S":
        order = Support(unit, aided, words[6])
    elif verb == "C":
        order = Convoy(unit, aided, words[6])
    else:
        return None
    try:
        order.check(view)
    except Refusal:
        return None
    return order
