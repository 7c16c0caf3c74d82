"""The state of a game between two phases."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import countOf
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

from detente.engine.units import Unit, Units

if TYPE_CHECKING:
    from detente.board import Board
    from detente.engine.ruleset import RuleSet

T = TypeVar("T")

FIRST_YEAR = 1901
COMPLETED = "COMPLETED"
SEASONS = {"S": "Spring", "F": "Fall", "W": "Winter"}


class Phase(NamedTuple):
    season: str
    year: int
    #: M, R and A for movement, retreats and adjustments. Variants add others.
    letter: str

    @classmethod
    def parse(cls, text: str) -> Phase | None:
        match = re.fullmatch(r"([SFW])([0-9]{4,6})([A-Z])", text.upper())
        return cls(match[1], int(match[2]), match[3]) if match else None

    def __str__(self) -> str:
        return f"{self.season}{self.year}{self.letter}"


class Result(NamedTuple):
    """How a game ended. A draw lists every seat that shares it."""

    winners: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Slot(Generic[T]):
    """The key to one piece of a rule's own data. The value is plain JSON and is never changed in place."""

    name: str
    empty: T
    #: Checks a value from a position or a game file and returns it, or raises `SetupError`.
    read: Callable[[Any, RuleSet], T]
    #: Whether it is a key of positions and of printed states, or only the rule's own memory.
    listed: bool = True


class State(NamedTuple):
    """The whole truth or, inside a view, what one seat knows of it."""

    rules: RuleSet
    phase: Phase
    units: Units
    #: Centre to the power that owns it.
    owners: Mapping[str, str]
    homes: Mapping[str, tuple[str, ...]]
    #: Seat to the powers it controls, its home power first.
    control: Mapping[str, tuple[str, ...]]
    dislodged: Units = Units()
    #: Province to the places where its dislodged unit may go.
    retreats: Mapping[str, tuple[str, ...]] = {}
    #: Seat to its conditional lists from the last movement: heading to entries.
    lists: Mapping[str, Mapping[str, Sequence[str]]] = {}
    resigned: tuple[str, ...] = ()
    data: Mapping[str, Any] = {}
    result: Result | None = None

    @property
    def board(self) -> Board:
        return self.rules.board(self)

    @property
    def label(self) -> str:
        return COMPLETED if self.result else str(self.phase)

    def get(self, slot: Slot[T]) -> T:
        return cast("T", self.data.get(slot.name, slot.empty))

    def put(self, slot: Slot[T], value: T) -> State:
        return self._replace(data={**self.data, slot.name: value})

    def centres(self, power: str | None) -> list[str]:
        return sorted([centre for centre, owner in self.owners.items() if owner == power])

    def owned_homes(self, power: str) -> list[str]:
        return [centre for centre in self.homes.get(power, ()) if self.owners.get(centre) == power]

    def home_power(self, seat: str) -> str | None:
        """None until the seat has one."""
        powers = self.control.get(seat)
        return powers[0] if powers else None

    def is_home_power(self, power: str) -> bool:
        return any(powers[:1] == (power,) for powers in self.control.values())

    def controller(self, power: str) -> str | None:
        return next((seat for seat, powers in self.control.items() if power in powers), None)

    def fights(self, unit: Unit) -> bool:
        return self.rules.unit_kinds[unit.kind].fights

    def is_fleet(self, unit: Unit) -> bool:
        return unit.kind in self.rules.fleet_letters

    def moves(self, unit: Unit) -> Sequence[str]:
        """The places next to a unit that it could enter, convoys aside."""
        board = self.board
        return (board.fleet if unit.kind in self.rules.fleet_letters else board.army).get(unit.place, ())

    def spare_centres(self, power: str) -> int:
        """Centres less upkeep: builds if above zero, removals if below."""
        kinds = self.rules.unit_kinds
        return countOf(self.owners.values(), power) - sum([kinds[unit.kind].upkeep for unit in self.units.of(power)])
