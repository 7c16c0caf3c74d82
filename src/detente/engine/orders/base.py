"""What every kind of order provides."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from detente.engine.errors import Refusal
from detente.engine.units import Unit
from detente.engine.wording import title

if TYPE_CHECKING:
    from detente.engine.reading.said import Said
    from detente.engine.sheet import Sheet
    from detente.engine.view import View

#: The `room` of an order that never replaces another.
UNLIMITED = 1000


class Order:
    """One line of a submission. `str` gives its canonical form, which reads back as the same order.

    Everything here is given a seat's view, so no refusal, warning or option can depend on a secret.
    """

    __slots__ = ()

    #: The ways it is typed, in the notation of `reading.forms`.
    forms: ClassVar[tuple[str, ...]]
    #: The letters of the phases in which it may be sent; empty for all.
    phases: ClassVar[str] = ""
    #: What to say when it is sent in another phase.
    out_of_phase: ClassVar[str] = "That order belongs to another phase."
    #: Whether it is read before the other lines of a submission, since they are vetted against it.
    read_first: ClassVar[bool] = False
    #: Whether its first word carries over to the next order on the line, as in "Build A Par, F Bre".
    shares_verb: ClassVar[bool] = False
    #: Whether it counts only on a line of which every word was understood.
    weighty: ClassVar[bool] = False

    @classmethod
    def closed(cls, view: View) -> str | None:
        """Why the seat can send no order of this kind now."""
        return None if view.state.phase.letter in cls.phases or not cls.phases else cls.out_of_phase

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        """Every order that the words of a matched form could mean, legal or not."""
        raise NotImplementedError

    @classmethod
    def options(cls, view: View) -> Iterable[str]:
        """The legal orders of this kind, in canonical form. For a list, each possible entry by itself."""
        return ()

    @classmethod
    def lists_options(cls) -> bool:
        return any("options" in vars(kind) for kind in cls.__mro__[: cls.__mro__.index(Order)])

    @property
    def subject(self) -> Hashable:
        """A later order with the same subject replaces this one."""
        return type(self).__name__

    def room(self, view: View) -> int:
        """How many orders with this subject may stand, as for twins."""
        return 1

    def copies(self) -> int:
        """How many times the line asks for it, as in "Waive 2". Those past the first stand as far as they can."""
        return 1

    @property
    def speaks_for(self) -> str:
        """The power it orders; empty if it is the seat's own business."""
        return ""

    def check(self, view: View) -> None:
        """Raise `Refusal` if the position rules it out. This is also what settles an ambiguous name."""

    def vet(self, sheet: Sheet) -> None:
        """Raise `Refusal` if the seat's other orders rule it out."""

    def doubts(self, sheet: Sheet) -> Iterable[str]:
        """Warnings, given all the orders that stand."""
        return ()

    def overrides(self, sheet: Sheet) -> Sequence[Order]:
        """The choices of the seat's lists that give way to this order, which has just been added."""
        return ()


@dataclass(unsafe_hash=True, slots=True)
class UnitOrder(Order):
    """An order to one unit, in a movement or a retreat.

    It is never changed. It is not frozen only because that would make it three times as slow to create.
    """

    unit: Unit

    @property
    def subject(self) -> Hashable:
        return self.unit

    def room(self, view: View) -> int:
        state = view.state
        return (state.dislodged if state.phase.letter == "R" else state.units).count(self.unit)

    @property
    def speaks_for(self) -> str:
        return self.unit.power

    def check(self, view: View) -> None:
        if self.unit.power not in view.powers:
            raise not_yours(view, self.unit)


def describe(view: View, unit: Unit) -> str:
    """ "the army in Paris"."""
    return f"the {view.rules.unit_kinds[unit.kind].name} in {view.board.name(unit.place)}"


def not_yours(view: View, unit: Unit) -> Refusal:
    what, power = describe(view, unit), title(unit.power)
    if unit.power in view.state.control[view.seat]:
        return Refusal(f"You control {power}, but this decision for {what} is not left to you.")
    return Refusal(f"You do not control {power}, which has {what}.")


def without_orders(units: Iterable[Unit], orders: Iterable[Order]) -> list[Unit]:
    """The units that none of the orders is for. Twins need one order each."""
    ordered: dict[Unit, int] = {}
    for order in orders:
        if isinstance(order, UnitOrder):
            ordered[order.unit] = ordered.get(order.unit, 0) + 1
    idle = []
    for unit in units:
        if ordered.get(unit):
            ordered[unit] -= 1
        else:
            idle.append(unit)
    return idle
