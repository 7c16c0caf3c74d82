"""Build, remove and waive."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from detente.engine.errors import Refusal
from detente.engine.orders.base import UNLIMITED, Order, not_yours
from detente.engine.orders.reach import require_passable
from detente.engine.reading.said import Mention, Said
from detente.engine.sheet import Sheet
from detente.engine.state import State
from detente.engine.units import Unit, Units
from detente.engine.view import View
from detente.engine.wording import count, series, title

BUILDS = "b|build|builds|building|built|raise|new"
REMOVES = "d|r|rem|remove|removes|removed|removal|removals|dis|disband|disbands|disbanded|destroy|destroys"
WAIVES = "w|waive|waives|waived|postpone|no_build"


class Adjustment(Order):
    __slots__ = ()
    phases = "A"
    out_of_phase = "Builds and removals are made in winter. With Fall moves, send a list such as BUILDS: A PAR, F BRE."

    #: Whether it takes place at one of the power's build sites.
    at_site: ClassVar[bool] = False

    @classmethod
    def possible(cls, state: State, power: str) -> Iterable[Adjustment]:
        """The orders of this kind on which a power with centres to spare could spend them."""
        return ()

    @classmethod
    def options(cls, view: View) -> Iterator[str]:
        for power in view.powers:
            spare = view.state.spare_centres(power)
            yield from (str(order) for order in cls.possible(view.state, power) if order.cost(view.state) <= spare)

    @property
    def site(self) -> str:
        """The province where it makes a unit, if it does."""
        return ""

    @property
    def subject(self) -> Hashable:
        return self.site

    def cost(self, state: State) -> int:
        """The centres it uses; a removal frees some."""
        return 1

    def applied_to(self, units: Units) -> Units:
        return units

    def check(self, view: View) -> None:
        power = self.speaks_for
        if view.state.spare_centres(power) <= 0:
            owed = " It owes removals, written as in A PAR D." * (view.state.spare_centres(power) < 0)
            raise Refusal(f"{title(power)} has no builds this winter.{owed}")

    def vet(self, sheet: Sheet) -> None:
        state, power = sheet.view.state, self.speaks_for
        left = spare_after(state, power, sheet.others(self))
        if left <= 0:
            raise Refusal(f"{title(power)} has no more builds: the first ones count. CANCEL one to make room.")
        if self.cost(state) > left:
            raise Refusal(f"That needs {self.cost(state)} spare centres, and {title(power)} has {left}.")

    def overrides(self, sheet: Sheet) -> Sequence[Order]:
        return sheet.listed.copy()


def possible_builds(state: State, power: str) -> Iterator[Adjustment]:
    for kind in state.rules.order_kinds:
        if issubclass(kind, Adjustment):
            yield from kind.possible(state, power)


def spare_after(state: State, power: str, orders: Iterable[Order]) -> int:
    spent = sum(order.cost(state) for order in orders if isinstance(order, Adjustment) and order.speaks_for == power)
    return state.spare_centres(power) - spent


def new_units(view: View, power: str, mention: Mention, province: str) -> list[Unit]:
    """What a seat could mean to put in a province: an army or a fleet, on either coast, if it does not say."""
    fleets = view.rules.fleet_letters
    letters = [mention.kind] if mention.kind else ["F"] if mention.spot.coast else ["A", "F"]
    berths = mention.spot.berths(view.board, province)
    return [Unit(power, letter, place) for letter in letters for place in (berths if letter in fleets else [province])]


def require_terrain(view: View, unit: Unit) -> None:
    require_passable(view, unit.place)
    name = view.board.name(unit.place)
    if view.state.is_fleet(unit) and unit.place not in view.board.fleet:
        raise Refusal(f"A fleet cannot stand in {name}, which is inland.")
    if not view.state.is_fleet(unit) and unit.place in view.board.seas:
        raise Refusal(f"An army cannot stand in {name}.")


def site_error(view: View, power: str, province: str) -> Refusal:
    name, sites = view.board.names[province], view.rules.build_sites(view.state, power)
    if province not in view.board.centres:
        why = f"{name} is not a supply centre."
    elif view.state.owners.get(province) != power:
        why = f"{title(power)} does not own {name}."
    else:
        why = f"{name} is not a home centre of {title(power)}."
    return Refusal(f"{why} {title(power)} builds in {series(view.board.alphabetical(sites), 'or')}." if sites else why)


@dataclass(frozen=True, slots=True)
class Build(Adjustment):
    unit: Unit

    forms: ClassVar[tuple[str, ...]] = (f"{BUILDS} new? <unit>", f"<unit> -? {BUILDS}", "<unit>")
    shares_verb = True
    at_site = True

    @classmethod
    def read(cls, said: Said) -> Iterator[Order]:
        view, mention = said.view, said.mention("unit")
        for province in mention.spot.provinces:
            # The centre's owner builds; failing that, the refusal is about the seat's own power.
            owner = view.state.owners.get(province, "")
            power = owner if owner in view.state.control[view.seat] else view.home_power
            said.check_nationality(mention, Unit(power, mention.kind or "A", province))
            yield from map(cls, new_units(view, power, mention, province))

    @classmethod
    def possible(cls, state: State, power: str) -> Iterable[Adjustment]:
        rules, board = state.rules, state.board
        kinds = [kind for kind in rules.unit_kinds.values() if not rules.build_ban(state, power, kind)]
        for site in rules.build_sites(state, power):
            if not state.units.at(site):
                berths = [berth for berth in board.provinces[site].berths if berth in board.fleet]
                for kind in kinds:
                    yield from (
                        cls(Unit(power, kind.letter, place)) for place in (berths if kind.family == "F" else [site])
                    )

    @property
    def site(self) -> str:
        return self.unit.province

    @property
    def speaks_for(self) -> str:
        return self.unit.power

    def cost(self, state: State) -> int:
        return state.rules.unit_kinds[self.unit.kind].upkeep

    def applied_to(self, units: Units) -> Units:
        return units.plus(self.unit)

    def check(self, view: View) -> None:
        unit, state = self.unit, view.state
        if unit.power not in view.powers:
            raise Refusal(f"The builds of {title(unit.power)} are not left to you.")
        Adjustment.check(self, view)
        if unit.province not in view.rules.build_sites(state, unit.power):
            raise site_error(view, unit.power, unit.province)
        if state.units.at(unit.province):
            raise Refusal(f"{view.board.names[unit.province]} is occupied.")
        require_terrain(view, unit)
        if ban := view.rules.build_ban(state, unit.power, view.rules.unit_kinds[unit.kind]):
            raise Refusal(ban)

    def __str__(self) -> str:
        return f"{self.unit} B"


@dataclass(frozen=True, slots=True)
class Remove(Adjustment):
    unit: Unit

    forms = (f"{REMOVES} <unit>", f"<unit> -? {REMOVES}|otb")
    shares_verb = True

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        return map(cls, said.units("unit"))

    @classmethod
    def options(cls, view: View) -> Iterator[str]:
        state = view.state
        short = [power for power in view.powers if state.spare_centres(power) < 0]
        return (str(cls(unit)) for unit in state.units.of(*short))

    @property
    def subject(self) -> Hashable:
        return self.unit

    def room(self, view: View) -> int:
        return view.state.units.count(self.unit)

    @property
    def speaks_for(self) -> str:
        return self.unit.power

    def cost(self, state: State) -> int:
        return -state.rules.unit_kinds[self.unit.kind].upkeep

    def applied_to(self, units: Units) -> Units:
        return units.minus(self.unit)

    def check(self, view: View) -> None:
        if self.unit.power not in view.powers:
            raise not_yours(view, self.unit)
        if view.state.spare_centres(self.unit.power) >= 0:
            raise Refusal(f"{title(self.unit.power)} has no removals this winter.")

    def vet(self, sheet: Sheet) -> None:
        state, power = sheet.view.state, self.unit.power
        if spare_after(state, power, sheet.others(self)) >= 0:
            due = count(-state.spare_centres(power), "removal")
            raise Refusal(f"{title(power)} owes only {due}: the first ones count. CANCEL one to make room.")

    def __str__(self) -> str:
        return f"{self.unit} D"


@dataclass(frozen=True, slots=True)
class Waive(Adjustment):
    power: str
    #: Whether the canonical form names the power, as it does for all but the seat's own.
    named: bool = False
    times: int = field(default=1, compare=False)

    forms = (
        f"{WAIVES} a|one? build? for? <power>?",
        f"{WAIVES} <number> build|builds? for? <power>?",
        f"{WAIVES} <all=all|rest|builds|all_builds|remaining_builds> for? <power>?",
        "<all=no_builds>",
        f"{WAIVES} build? <unit>",
        f"<power> {WAIVES} build? <all=builds>?",
        f"build {WAIVES}",
    )

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        view = said.view
        powers = said.powers("power") or [view.home_power]
        if not said.has("power") and view.state.spare_centres(view.home_power) <= 0:
            powers = [power for power in view.powers if view.state.spare_centres(power) > 0] or powers
        times = UNLIMITED if said.has("all") else max(1, said.number("number")) if said.has("number") else 1
        return [cls(power, power != view.home_power, times) for power in powers]

    @classmethod
    def options(cls, view: View) -> Iterator[str]:
        for power in view.powers:
            waive = cls(power, power != view.home_power)
            if passes(waive, Sheet(view)):
                yield str(waive)

    @property
    def subject(self) -> Hashable:
        return Waive, self.power

    def room(self, view: View) -> int:
        return UNLIMITED

    def copies(self) -> int:
        return self.times

    @property
    def speaks_for(self) -> str:
        return self.power

    def check(self, view: View) -> None:
        if self.power not in view.powers:
            raise Refusal(f"The builds of {title(self.power)} are not left to you.")
        Adjustment.check(self, view)

    def __str__(self) -> str:
        return f"WAIVE {self.power}" if self.named else "WAIVE"


def passes(order: Order, sheet: Sheet) -> bool:
    """Whether an order would be accepted on a sheet, which is left as it was."""
    try:
        order.check(sheet.view)
        sheet.copy().add(order)
    except Refusal:
        return False
    return True
