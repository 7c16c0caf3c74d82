"""Escalation: two to twelve players place their pieces on an empty board, and choose their homes after a year."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from detente.engine.errors import Refusal, SetupError
from detente.engine.events import Reason, Source
from detente.engine.judging import Judging
from detente.engine.marks import Standing
from detente.engine.options import option, whole
from detente.engine.orders.adjustments import BUILDS, Adjustment, new_units, require_terrain
from detente.engine.orders.base import Order
from detente.engine.reading.said import Said
from detente.engine.rule import COUNTRIES, SEATS, Rule, Variant
from detente.engine.sheet import Sheet
from detente.engine.state import FIRST_YEAR, State
from detente.engine.steps.adjustments import Adjustments
from detente.engine.steps.base import Step, before_first_movement
from detente.engine.units import Unit
from detente.engine.view import View
from detente.engine.wording import series
from detente.variants import manual_page

PIECES = {2: 12, 3: 8, 4: 6, 5: 5, 6: 4}
PIECES_FOR_MORE = 3
MOST_PIECES = 75
HOMES = 3


# Placing the pieces


def whose_turn(state: State) -> str:
    """The first seat with the fewest pieces."""
    return min(state.rules.seats, key=lambda seat: len(state.units.of(seat)))


def places_for(state: State, seat: str) -> Iterator[Unit]:
    """Every piece that could be placed, in the order in which a missed turn takes them."""
    board = state.board
    empty = [province for province in board.alphabetical(board.provinces) if not state.units.at(province)]
    land = sorted((province for province in empty if province in board.army), key=lambda one: one not in board.centres)
    yield from (Unit(seat, "A", province) for province in land)
    yield from (
        Unit(seat, "F", berth) for one in empty for berth in board.provinces[one].berths if berth in board.fleet
    )


@dataclass(frozen=True, slots=True)
class Place(Order):
    unit: Unit

    forms = (f"place|places|put|deploy|{BUILDS} <unit>", f"<unit> -? {BUILDS}|place|placed", "<unit>")
    phases = "P"
    out_of_phase = "Pieces are placed only before the first moves."
    shares_verb = True

    @classmethod
    def read(cls, said: Said) -> Iterator[Order]:
        mention = said.mention("unit")
        for province in mention.spot.provinces:
            yield from map(cls, new_units(said.view, said.view.seat, mention, province))

    @classmethod
    def options(cls, view: View) -> Iterable[str]:
        mine = whose_turn(view.state) == view.seat
        return [str(cls(unit)) for unit in places_for(view.state, view.seat) if mine]

    def check(self, view: View) -> None:
        if (seat := whose_turn(view.state)) != view.seat:
            raise Refusal(f"It is {seat}'s turn to place.")
        if self.unit.kind not in ("A", "F"):
            raise Refusal("Only armies and fleets are placed.")
        require_terrain(view, self.unit)
        if view.state.units.at(self.unit.province):
            raise Refusal(f"{view.board.name(self.unit.province)} is occupied.")

    def vet(self, sheet: Sheet) -> None:
        if placed := sheet.all(Place):
            raise Refusal(f"You place one piece a turn, and {placed[0]} stands. CANCEL it to choose another.")

    def __str__(self) -> str:
        return f"{self.unit} B"


class Placement(Step):
    letter = "P"
    name = "placement"
    example = "A PAR B"
    first_year_only = True

    def __init__(self, pieces: int, season: str) -> None:
        super().__init__(season)
        self.pieces = pieces

    def repeats(self, state: State) -> bool:
        seat = whose_turn(state)
        return len(state.units.of(seat)) < self.pieces and any(places_for(state, seat))

    def missing(self, state: State, seat: str, orders: Sequence[Order]) -> list[str]:
        due = seat == whose_turn(state) and self.repeats(state) and not any(isinstance(one, Place) for one in orders)
        return [f"piece {len(state.units.of(seat)) + 1} of {self.pieces}"] if due else []

    def settle(self, turn: Judging) -> None:
        state = turn.state
        if not self.repeats(state):
            return
        sent = next((place for _, place in turn.sent(Place)), None)
        place = sent or Place(next(places_for(state, whose_turn(state))))
        unit = place.unit
        taken = {unit.province: unit.power} if unit.province in state.board.centres else {}
        turn.update(units=state.units.plus(unit), owners={**state.owners, **taken})
        turn.record(unit.power, place, Reason(source=Source.SENT if sent else Source.DEFAULT, note="placed"))


@dataclass(frozen=True)
class Escalation(Rule):
    players: int | None = option(None, whole(2, 12), "The number of players. Required.")
    pieces: int | None = option(
        None, whole(1, 37), "Pieces for each: by default 12, 8, 6, 5, 4 for 2 to 6 players, else 3."
    )

    rank = 20
    replaces = (SEATS, COUNTRIES)
    order_kinds = (Place,)

    def powers(self, powers: tuple[str, ...]) -> tuple[str, ...]:
        if self.players is None:
            raise SetupError("escalation needs the option players, from 2 to 12.")
        return tuple(f"P{number}" for number in range(1, self.players + 1))

    def calendar(self, steps: list[Step]) -> list[Step]:
        players = len(self.powers(()))
        pieces = self.pieces or PIECES.get(players, PIECES_FOR_MORE)
        if players * pieces > MOST_PIECES:
            raise SetupError(f"{players} players with {pieces} pieces each need more than the {MOST_PIECES} provinces.")
        return before_first_movement(steps, partial(Placement, pieces))

    def playing(self, state: State, seat: str, playing: bool) -> bool:
        return playing or state.phase.letter == Placement.letter


# Declaring the homes


def is_first_winter(state: State) -> bool:
    return (state.phase.year, state.phase.letter) == (FIRST_YEAR, "A")


@dataclass(frozen=True, slots=True)
class Homes(Order):
    centres: tuple[str, ...]

    forms = ("declare? homes|home|home_centres|home_centers are|-? <place>+",)
    phases = "A"
    read_first = True

    @classmethod
    def closed(cls, view: View) -> str | None:
        return None if is_first_winter(view.state) else f"Homes are declared once, in the winter of {FIRST_YEAR}."

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        view, centres = said.view, []
        for spot in said.spots("place"):
            owned = [province for province in spot.provinces if view.state.owners.get(province) == view.seat]
            if not owned:
                raise Refusal(f"You do not own a centre in {series(map(view.board.name, spot.provinces), 'or')}.")
            if len(owned) > 1:
                raise Refusal(f"'{spot.typed}' could be {series(owned, 'or')}.", [f"HOMES {one}" for one in owned])
            centres += owned
        return [cls(tuple(dict.fromkeys(centres)))]

    @classmethod
    def options(cls, view: View) -> Iterable[str]:
        return [str(cls((centre,))) for centre in view.state.centres(view.seat)]

    def check(self, view: View) -> None:
        if len(self.centres) > HOMES:
            raise Refusal(f"A power has at most {HOMES} homes.")

    def __str__(self) -> str:
        return f"HOMES {', '.join(self.centres)}"


def claimed(orders: Iterable[Order]) -> list[str]:
    """The centres named as homes, then the places of the builds."""
    orders = list(orders)
    named = [centre for order in orders if isinstance(order, Homes) for centre in order.centres]
    built = [order.site for order in orders if isinstance(order, Adjustment) and order.site]
    return list(dict.fromkeys(named + built))


class WinterWithHomes(Adjustments):
    def opens(self, state: State) -> bool:
        return is_first_winter(state) or super().opens(state)

    def missing(self, state: State, seat: str, orders: Sequence[Order]) -> list[str]:
        due = is_first_winter(state) and state.centres(seat) and not any(isinstance(one, Homes) for one in orders)
        return ["homes"] * bool(due) + super().missing(state, seat, orders)

    def settle(self, turn: Judging) -> None:
        state = turn.state
        if is_first_winter(state):
            homes = {}
            for seat in turn.rules.seats:
                owned = state.board.alphabetical(state.centres(seat))
                wanted = [centre for centre in claimed(turn.orders.get(seat, ())) if centre in owned]
                if chosen := list(dict.fromkeys(wanted + owned))[:HOMES]:
                    homes[seat] = tuple(sorted(chosen))
                    turn.announce("Homes", f"{seat}: {series(map(state.board.name, chosen))}.")
            turn.update(homes=homes)
        super().settle(turn)


@dataclass(frozen=True)
class ChosenHomes(Rule):
    """In the first winter any three owned centres become homes, for good."""

    order_kinds = (Homes,)

    def calendar(self, steps: list[Step]) -> list[Step]:
        return [WinterWithHomes(step.season) if isinstance(step, Adjustments) else step for step in steps]

    def build_sites(self, state: State, power: str, sites: list[str]) -> list[str]:
        return state.centres(power) if is_first_winter(state) else sites

    def vet(self, order: Order, sheet: Sheet) -> None:
        if is_first_winter(sheet.view.state) and isinstance(order, Adjustment) and order.at_site:
            homes = claimed([*sheet.others(order), order])
            if len(homes) > HOMES:
                raise Refusal(f"Your {HOMES} homes are {series(homes[:HOMES])}, and you build only there.")

    def standings(self, state: State) -> Iterator[Standing]:
        if rows := [(power, ", ".join(homes)) for power in state.rules.powers if (homes := state.homes.get(power))]:
            yield Standing("Homes", rows, in_legend=False)


VARIANT = Variant(
    "escalation",
    "Two to twelve players place pieces in turn on an empty board, and choose their homes later.",
    (Escalation, ChosenHomes),
    manual=manual_page("escalation"),
)
