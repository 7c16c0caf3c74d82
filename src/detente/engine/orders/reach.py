"""Where a unit can go, and the words for why it cannot."""

from detente.engine.errors import Refusal
from detente.engine.reading.said import Spot
from detente.engine.units import Unit
from detente.engine.view import View
from detente.engine.wording import series


def targets(view: View, unit: Unit, spot: Spot) -> list[str]:
    """The places that a typed destination could mean for a unit. An army has no use for a coast (6.B.12)."""
    if not view.state.is_fleet(unit):
        return list(spot.provinces)
    places: list[str] = []
    for province in spot.provinces:
        berths = spot.berths(view.board, province)
        places += [berth for berth in berths if berth in view.state.moves(unit)] or berths[:1]
    return places


def convoy_seas(view: View) -> frozenset[str]:
    """The seas through which an ordered convoy is accepted. In fog only the map can rule one out."""
    return view.convoy_seas if view.visible is None else view.board.seas


def require_passable(view: View, place: str) -> None:
    if place[:3] in view.board.impassable:
        raise Refusal(f"{view.board.names[place[:3]]} is impassable.")


def out_of_reach(view: View, unit: Unit, target: str, *, by_convoy: bool = False) -> Refusal:
    """Why a unit cannot enter a place. `by_convoy` is whether a convoy would have served."""
    board, province = view.board, target[:3]
    here, there = board.name(unit.place), board.names[province]
    if province in board.impassable:
        return Refusal(f"{there} is impassable.")
    if province == unit.province:
        return Refusal(f"The unit is in {there} already.")
    if not view.state.is_fleet(unit):
        if province in board.seas:
            return Refusal(f"An army cannot enter {there}.")
        if by_convoy and board.can_convoy(unit.place, province, board.seas):
            return Refusal(f"{there} is not next to {here}, and no fleets are placed to convoy between them.")
    elif not board.waterways[province]:
        return Refusal(f"A fleet cannot enter {there}, which is inland.")
    elif coasts := [board.name(place) for place in view.state.moves(unit) if place[:3] == province]:
        return Refusal(f"From {here} a fleet reaches only {series(coasts)}.")
    elif province in board.touching[unit.province]:
        return Refusal(f"No coast runs from {here} to {there}.")
    return Refusal(f"{there} is not next to {here}.")
