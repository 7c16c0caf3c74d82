"""Double Armies and Double Fleets: when they are built, and their force."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from detente.engine.errors import Refusal
from detente.engine.options import option, whole
from detente.engine.orders.adjustments import Adjustment, site_error
from detente.engine.orders.base import Order, UnitOrder, not_yours
from detente.engine.orders.lists import BUILDS, Entry
from detente.engine.reading.said import Said
from detente.engine.rule import BUILDING, WINTER, Rule
from detente.engine.state import FIRST_YEAR, State
from detente.engine.units import Unit, UnitKind, Units
from detente.engine.view import View

DOUBLE_ARMY = UnitKind(
    "DA", "Double Army", "A", ("stormtrooper", "stormtroopers", "storm trooper", "double - army"), upkeep=2
)
DOUBLE_FLEET = UnitKind(
    "DF", "Double Fleet", "F", ("dreadnought", "dreadnoughts", "dreadnaught", "double - fleet"), upkeep=2
)
DOUBLE_OF = {"A": DOUBLE_ARMY, "F": DOUBLE_FLEET}

CONVERTS = "convert|converts|upgrade|upgrades"
INTO_A_DOUBLE = "to|into|-? a? <A=da|double_army|stormtrooper>? <F=df|double_fleet|dreadnought>? double?"


@dataclass(frozen=True, slots=True)
class Convert(Adjustment):
    unit: Unit

    forms = (f"<unit> -? {CONVERTS} {INTO_A_DOUBLE}", f"{CONVERTS} <unit> {INTO_A_DOUBLE}")
    shares_verb = True
    at_site = True

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        units = said.units("unit")
        if any(said.has(kind) and unit.kind != kind for kind in DOUBLE_OF for unit in units):
            raise Refusal("An army becomes a Double Army, and a fleet a Double Fleet.")
        return map(cls, units)

    @classmethod
    def possible(cls, state: State, power: str) -> Iterable[Adjustment]:
        sites = [] if state.rules.build_ban(state, power, DOUBLE_ARMY) else state.rules.build_sites(state, power)
        return [cls(unit) for unit in state.units.of(power) if unit.kind in DOUBLE_OF and unit.province in sites]

    @property
    def site(self) -> str:
        return self.unit.province

    @property
    def speaks_for(self) -> str:
        return self.unit.power

    def applied_to(self, units: Units) -> Units:
        return units.minus(self.unit).plus(self.unit._replace(kind=DOUBLE_OF[self.unit.kind].letter))

    def check(self, view: View) -> None:
        unit, state = self.unit, view.state
        if unit.power not in view.powers:
            raise not_yours(view, unit)
        if unit.kind not in DOUBLE_OF:
            raise Refusal("Only an ordinary army or fleet can be converted.")
        if ban := view.rules.build_ban(state, unit.power, DOUBLE_OF[unit.kind]):
            raise Refusal(ban)
        Adjustment.check(self, view)
        if unit.province not in view.rules.build_sites(state, unit.power):
            raise site_error(view, unit.power, unit.province)

    def __str__(self) -> str:
        return f"{self.unit} CONVERT"


@dataclass(frozen=True)
class DoubleUnits(Rule):
    first_year: int = option(1906, whole(FIRST_YEAR, 9999), "The first winter of double builds; then every second one.")

    rank = 30
    needs = (WINTER,)
    replaces = (BUILDING,)
    unit_kinds = (DOUBLE_ARMY, DOUBLE_FLEET)
    order_kinds = (Convert,)
    list_entries = (
        Entry(BUILDS, f"<unit> {CONVERTS}", "{} CONVERT"),
        Entry(BUILDS, f"{CONVERTS} <unit>", "{} CONVERT"),
    )

    def build_ban(self, state: State, power: str, kind: UnitKind) -> str | None:
        years = state.phase.year - self.first_year
        if kind.upkeep > 1 and (years < 0 or years % 2):
            return f"Two-centre units are made only in the winter of {self.first_year} and every second one after."
        return None

    def force(self, state: State, unit: Unit, target: str, orders: Mapping[Unit, UnitOrder], force: int) -> int:
        at_sea = not state.board.seas.isdisjoint((unit.place, target))
        return force + (unit.kind == DOUBLE_ARMY.letter or (unit.kind == DOUBLE_FLEET.letter and at_sea))
