"""What a map shows, worked out from a scene: the pieces, and the orders that brought them there."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import dist

from detente.engine.events import Reason
from detente.engine.marks import Mark
from detente.engine.rule import LASTING_BOARD
from detente.engine.scene import Scene
from detente.engine.units import Unit
from detente.engine.view import View
from detente.present.map.curves import Curve, waypoints
from detente.present.map.geometry import SHAPES, anchor, second_anchor
from detente.present.map.markup import Point
from detente.present.report import outcomes

_PLACE = r"[A-Z]{3}(?:/[A-Z]{2})?\b"
_ORDER = re.compile(
    rf"(?P<kind>[A-Z]+) (?P<origin>{_PLACE}) (?P<verb>[A-Z]+|-)"
    rf"(?:(?<= [SC]) (?:[A-Z]+ )?(?P<aided>{_PLACE})(?: -)?)?(?: (?P<target>{_PLACE}))?(?P<via> VIA)?"
)
_AIM = re.compile(r"[A-Z]+ ([A-Z]{3}(?:, [A-Z]{3})*)")


class Status(StrEnum):
    """In the order in which pieces get the best spot of a province."""

    STANDING = "standing"
    #: Ordered to be built.
    PLANNED = "planned"
    DISLODGED = "dislodged"
    #: Where a dislodged unit stood before it retreated.
    RETREATED = "retreated"
    REMOVED = "removed"
    #: Last known here, and now in the fog.
    UNSEEN = "unseen"
    #: Where a unit stood before it moved. It is not drawn.
    LEFT = "left"


@dataclass(eq=False)
class Piece:
    unit: Unit
    status: Status = Status.STANDING
    spot: Point = (0, 0)
    scale: float = 1


@dataclass(eq=False)
class Action:
    """One order. It has a `reason` once it is resolved, and a `piece` unless it is a token's."""

    text: str
    power: str
    kind: str
    origin: str
    verb: str
    aided: str
    target: str
    via: bool
    reason: Reason | None = None
    piece: Piece | None = None
    #: The same unit, in the place that it reached.
    arrival: Piece | None = None

    @property
    def failed(self) -> bool:
        return self.reason is not None and not self.reason.succeeded

    @property
    def dislodged(self) -> bool:
        return self.reason is not None and self.reason.dislodged


@dataclass
class Picture:
    scene: Scene
    #: The view whose board, control and marks are shown.
    view: View
    owners: Mapping[str, str]
    #: The phase whose results are shown, if any are.
    played: str = ""
    pending: bool = False
    pieces: list[Piece] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    #: Pending orders that only name provinces, such as strikes, each with those provinces.
    aims: list[tuple[str, Sequence[str]]] = field(default_factory=list)

    @property
    def marks(self) -> list[Mark]:
        return [mark for rule in self.view.rules.having["marks"] for mark in rule.marks(self.view.state)]

    def sees(self, province: str) -> bool:
        return self.view.visible is None or province in self.view.visible


def compose(scene: Scene, *, pending: bool, results: bool) -> Picture:
    view = scene.view
    picture = Picture(scene, view, view.state.owners, pending=pending)
    if results and scene.before and not pending:
        _replay(picture, scene.before)
    else:
        picture.pieces = _pieces(view)
    if pending:
        _preview(picture)
    _seat(picture)
    return picture


def _pieces(view: View) -> list[Piece]:
    return [*map(Piece, view.state.units), *(Piece(unit, Status.DISLODGED) for unit in view.state.dislodged)]


def _read(order: str, power: str) -> Action | None:
    """None for an order with no place on the map, such as a bid."""
    match = _ORDER.fullmatch(order)
    if not match:
        return None
    kind, origin, verb, aided, target, via = match.groups("")
    known = all(place[:3] in SHAPES for place in (origin, aided, target) if place)
    return Action(order, power, kind, origin, verb, aided, target, bool(via)) if known else None


def _take(pieces: list[Piece], unit: Unit, *statuses: Status) -> Piece | None:
    """Remove and return a piece for this unit, so that its twin gets the next order."""
    found = next((one for status in statuses for one in pieces if one.unit == unit and one.status is status), None)
    if found:
        pieces.remove(found)
    return found


def _replay(picture: Picture, before: View) -> None:
    """Follow each unit through the turn's outcomes, which may span movement, retreats and adjustments."""
    view, told = picture.view, outcomes(picture.scene.events)
    picture.played = picture.scene.played
    # In fog a foreign unit that is no longer seen may have gone anywhere.
    followed = view.rules.powers if view.visible is None else before.state.control.get(view.seat, ())
    picture.pieces = [piece for piece in _pieces(before) if piece.unit.power in followed]
    phase, idle = "", []
    for outcome in told:
        if outcome.phase != phase:
            phase, idle = outcome.phase, list(picture.pieces)
        if action := _read(outcome.order, outcome.power):
            action.reason = outcome.reason
            picture.actions.append(action)
            if action.kind in view.rules.unit_kinds:
                _follow(picture, action, outcome.reason, idle)
    if view.state.phase.year > before.state.phase.year and any(LASTING_BOARD in r.replaces for r in view.rules.all):
        # The view is already next year's opening, which these orders did not lead to.
        standing = (piece.unit for piece in picture.pieces if piece.status is Status.STANDING)
        taken = {unit.province: unit.power for unit in standing if unit.province in before.board.centres}
        picture.view, picture.owners = before, {**before.state.owners, **taken}
    else:
        _reconcile(picture)


def _follow(picture: Picture, action: Action, reason: Reason, idle: list[Piece]) -> None:
    unit = Unit(action.power, action.kind, action.origin)
    piece = None if action.verb == "B" else _take(idle, unit, Status.DISLODGED, Status.STANDING)
    if piece is None:
        piece = Piece(unit, Status.REMOVED if action.verb == "B" and action.failed else Status.STANDING)
        picture.pieces.append(piece)
    action.piece = piece
    if action.verb in ("-", "R") and action.target and reason.succeeded:
        piece.status = Status.LEFT if action.verb == "-" else Status.RETREATED
        piece = action.arrival = Piece(unit.at(action.target))
        picture.pieces.append(piece)
    if reason.lost or action.verb == "D":
        piece.status = Status.REMOVED
    elif reason.dislodged:
        piece.status = Status.DISLODGED


def _reconcile(picture: Picture) -> None:
    """The view has the last word: rules also convert and destroy units without an outcome that says so."""
    present = _pieces(picture.view)
    converted = {action.piece for action in picture.actions if action.verb == "CONVERT"}
    for piece in picture.pieces:
        if piece in converted:
            there = (one.unit for one in present if one.unit._replace(kind=piece.unit.kind) == piece.unit)
            piece.unit = next(filter(picture.view.state.fights, there), piece.unit)
        if piece.status in (Status.STANDING, Status.DISLODGED) and not _take(present, piece.unit, piece.status):
            piece.status = Status.REMOVED if picture.sees(piece.unit.province) else Status.UNSEEN
    picture.pieces += present


def _preview(picture: Picture) -> None:
    view, idle = picture.view, list(picture.pieces)
    status = Status.DISLODGED if view.state.dislodged else Status.STANDING
    for order in picture.scene.orders:
        action = _read(order, view.home_power)
        if not action:
            if (aim := _AIM.fullmatch(order)) and set(provinces := aim[1].split(", ")) <= SHAPES.keys():
                picture.aims.append((order, provinces))
            continue
        picture.actions.append(action)
        if action.kind not in view.rules.unit_kinds:
            continue
        there = [piece.unit for piece in idle if piece.status is status and piece.unit.place == action.origin]
        powers = [*(unit.power for unit in there), view.state.owners.get(action.origin[:3])]
        action.power = next((power for power in powers if power and power in view.powers), action.power)
        unit = Unit(action.power, action.kind, action.origin)
        if action.verb == "B":
            action.piece = Piece(unit, Status.PLANNED)
            picture.pieces.append(action.piece)
        else:
            action.piece = _take(idle, unit, status)


def _seat(picture: Picture) -> None:
    """Give each piece a spot. A place has two, and more pieces than that are fanned out over them."""
    ranks, fights = list(Status), picture.view.state.fights
    picture.pieces.sort(key=lambda piece: (ranks.index(piece.status), not fights(piece.unit), piece.unit))
    places: dict[str, list[Piece]] = {}
    for piece in picture.pieces:
        piece.spot = anchor(piece.unit.place)
        if piece.status is not Status.LEFT:
            places.setdefault(piece.unit.place, []).append(piece)
    for place, pieces in places.items():
        if pieces[1:]:
            standing = sum(piece.status is Status.STANDING for piece in pieces)
            split = standing if 0 < standing < len(pieces) else (len(pieces) + 1) // 2
            _fan(pieces[:split], anchor(place))
            _fan(
                pieces[split:],
                second_anchor(place) if standing == len(pieces) else _aside(picture, place, pieces[split:]),
            )


def _aside(picture: Picture, place: str, pieces: Sequence[Piece]) -> Point:
    """A spot for a dislodged or lost unit: clear of the arrows that lead in, and with a clear way for its own."""
    here, second = anchor(place), second_anchor(place)
    lanes = [
        Curve.through(here, *waypoints(place, action.origin), anchor(action.origin)).at(reach)
        for action in picture.actions
        if action.verb in ("-", "R") and action.target[:3] == place[:3]
        for reach in (22, 36)
    ]
    spots = [second, *(spot for spot in SHAPES[place[:3]].labels if 26 <= dist(spot, here) <= 40)]
    goals = [
        anchor(action.target or action.aided)
        for action in picture.actions
        if action.piece in pieces and action.verb != "C" and (action.target or action.aided)
    ]

    def cost(spot: Point) -> float:
        misses = [dist(spot, lane) for lane in lanes] + [dist(here, Curve([spot, goal]).at(24)) for goal in goals]
        return dist(spot, here) + 3 * sum(max(0, 25 - miss) for miss in misses)

    return min(spots, key=cost)


def _fan(pieces: Iterable[Piece], spot: Point) -> None:
    row = list(pieces)
    for index, piece in enumerate(row):
        piece.spot = (spot[0] + (index - (len(row) - 1) / 2) * 19, spot[1])
        piece.scale = 0.74 if row[1:] else 0.88
