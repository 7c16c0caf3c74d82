"""What one viewer knows. A view is built up from permitted facts, never by deleting secrets from the truth."""

from collections.abc import Sequence
from enum import Enum

from detente.engine.events import Event, Notice, Outcome
from detente.engine.state import State
from detente.engine.units import Unit, Units


class Onlooker(Enum):
    MASTER = "game master"
    SPECTATOR = "spectator"


Viewer = str | Onlooker


class View:
    """`state` holds only what the viewer knows, and `visible` is None unless it looks through fog."""

    __slots__ = ("_fleets", "board", "powers", "rules", "seat", "state", "visible")

    def __init__(self, state: State, seat: str = "", visible: frozenset[str] | None = None) -> None:
        self.state, self.seat, self.visible = state, seat, visible
        self.rules = rules = state.rules
        self.board = rules.board(state)
        #: The powers that the seat may order in this phase.
        self.powers = rules.commands(state, seat, state.phase.letter) if seat else ()
        self._fleets: frozenset[str] | None = None

    @property
    def home_power(self) -> str:
        """Empty for an onlooker, and until the seat has one."""
        return self.state.home_power(self.seat) or ""

    def moves(self, unit: Unit) -> Sequence[str]:
        """As `State.moves`, without looking the board up again."""
        board = self.board
        return (board.fleet if unit.kind in self.rules.fleet_letters else board.army).get(unit.place, ())

    @property
    def convoy_seas(self) -> frozenset[str]:
        """The seas that hold a fleet, or in fog might."""
        if self._fleets is None:
            self._fleets = self.board.seas.intersection(self.state.units.by_province)
            if self.visible is not None:
                self._fleets |= self.board.seas - self.visible
        return self._fleets


def look(truth: State, viewer: Viewer, *, game_over: bool = False) -> View:
    """The position as a viewer knows it. When the game is over, all is known."""
    rules = truth.rules
    seat = viewer if isinstance(viewer, str) else ""
    if viewer is Onlooker.MASTER or game_over or truth.result:
        return View(truth._replace(lists={}) if truth.lists else truth, seat)

    visible = None
    units, owners, dislodged, retreats = truth.units, truth.owners, truth.dislodged, truth.retreats
    if rules.fog:
        own = truth.control.get(seat, ())
        visible = frozenset(place for rule in rules.having["sight"] if seat for place in rule.sight(truth, seat))
        units = Units(unit for unit in units if unit.province in visible or unit.power in own)
        owners = {centre: power for centre, power in sorted(owners.items()) if centre in visible or power in own}
        dislodged = Units(unit for unit in dislodged if unit.province in visible or unit.power in own)
        retreats = {unit.province: retreats[unit.province] for unit in dislodged.of(*own)}
    lists = {seat: truth.lists[seat]} if seat in truth.lists else {}
    known = State(
        rules, truth.phase, units, owners, truth.homes, truth.control, dislodged, retreats, lists, truth.resigned
    )
    for rule in rules.having["reveal"]:
        known = rule.reveal(truth, seat or None, known)
    return View(known, seat, visible)


def witnessed(events: Sequence[Event], viewer: Viewer, *, game_over: bool) -> Sequence[Event]:
    """The events that a viewer may know, as it may know them."""
    if all([event.audience is None for event in events]):  # noqa: C419 (a list is faster)
        return events
    seen: list[Event] = []
    for event in events:
        if game_over or (viewer is Onlooker.MASTER and not (isinstance(event, Notice) and event.sealed)):
            seen.append(event)
        elif event.audience is None or viewer in event.audience:
            retold = isinstance(event, Outcome) and event.told
            seen.append(Outcome(event[0], event[1], event[2], retold, event.audience) if retold else event)
    return seen
