"""Standard Diplomacy, by Allan B. Calhamer. Every other variant amends these rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from detente.board import STANDARD
from detente.engine.judging import Judging
from detente.engine.orders.adjustments import Build, Remove, Waive
from detente.engine.orders.lists import STANDARD_ENTRIES, BuildList, DisbandList, RetreatList
from detente.engine.orders.movement import Convoy, Hold, Move, Support
from detente.engine.orders.passing import Pass
from detente.engine.orders.retreats import Disband, Retreat
from detente.engine.orders.votes import Concede, Draw, Resign
from detente.engine.rule import COUNTRIES, VICTORY, Rule, Settings, Variant
from detente.engine.state import Result, State
from detente.engine.steps.adjustments import Adjustments
from detente.engine.steps.base import Step
from detente.engine.steps.movement import Movement
from detente.engine.steps.retreats import Retreats
from detente.engine.units import ARMY, FLEET, Unit, Units
from detente.engine.wording import title
from detente.variants import manual_page
from detente.variants.defaults import alphabetically

CENTRES_TO_WIN = 18

OPENING_UNITS = {
    "AUSTRIA": ("A BUD", "A VIE", "F TRI"),
    "ENGLAND": ("A LVP", "F EDI", "F LON"),
    "FRANCE": ("A MAR", "A PAR", "F BRE"),
    "GERMANY": ("A BER", "A MUN", "F KIE"),
    "ITALY": ("A ROM", "A VEN", "F NAP"),
    "RUSSIA": ("A MOS", "A WAR", "F SEV", "F STP/SC"),
    "TURKEY": ("A CON", "A SMY", "F ANK"),
}
POWERS = tuple(OPENING_UNITS)


def opening(state: State) -> State:
    """The seven powers at home, as in Spring 1901."""
    owners = {code: province.home for code, province in STANDARD.provinces.items() if province.home}
    return state._replace(
        units=Units(Unit(power, *name.split()) for power, names in OPENING_UNITS.items() for name in names),
        owners=owners,
        homes={power: tuple(home for home in owners if owners[home] == power) for power in POWERS},
    )


@dataclass(frozen=True)
class Basics(Rule):
    """Armies and fleets, their orders, and a year of two seasons and a winter."""

    rank = 0
    unit_kinds = (ARMY, FLEET)
    order_kinds = (
        *(Hold, Move, Support, Convoy, Retreat, Disband, Build, Remove, Waive),
        *(RetreatList, BuildList, DisbandList, Draw, Concede, Resign, Pass),
    )
    list_entries = STANDARD_ENTRIES

    def calendar(self, steps: list[Step]) -> list[Step]:
        return [Movement("S"), Retreats("S"), Movement("F"), Retreats("F"), Adjustments("W")]

    def default_removal(self, turn: Judging, power: str, units: Sequence[Unit]) -> Unit | None:
        """The farthest, then fleets first, then alphabetical (DATC 6.J)."""
        state, board = turn.state, turn.state.board

        def distance(unit: Unit) -> int:
            if turn.rules.settings.rulebook == "2023":
                return board.distance(unit.place, state.centres(power))
            measure = board.fleet_distance if state.is_fleet(unit) else board.distance
            return measure(unit.place, state.homes.get(power, ()))

        return min(units, key=lambda unit: (-distance(unit), not state.is_fleet(unit), alphabetically(state, unit)))


@dataclass(frozen=True)
class GreatPowers(Rule):
    rank = 0
    provides = COUNTRIES

    def powers(self, powers: tuple[str, ...]) -> tuple[str, ...]:
        return POWERS

    def set_up(self, state: State) -> State:
        return opening(state)


@dataclass(frozen=True)
class Solo(Rule):
    """After Fall, a power wins with 18 centres, or as the only one that has any."""

    rank = 0
    provides = VICTORY

    def verdict(self, turn: Judging) -> Result | None:
        state = turn.state
        if state.phase.season != "F":
            return None
        owners = list(state.owners.values())
        if not owners:
            return Result(turn.rules.seats, "No power has a centre left.")
        for seat in turn.rules.seats:
            centres = owners.count(state.home_power(seat) or "")
            if centres >= CENTRES_TO_WIN:
                return Result((seat,), f"{title(seat)} has {centres} centres.")
            if centres == len(owners):
                return Result((seat,), f"{title(seat)} is the only power with a centre.")
        return None


VARIANT = Variant(
    "standard",
    "Seven powers fight for 18 of Europe's 34 supply centres.",
    (Settings, Basics, GreatPowers, Solo),
    manual=manual_page("standard"),
)
