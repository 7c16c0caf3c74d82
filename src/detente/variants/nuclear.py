"""7x7 Nuclear Yuppie Evil Empire Diplomacy, as adapted by Jim Burgess, with Conrad von Metzke's Black Hole craters."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from detente.board import STANDARD, Board
from detente.engine.battle import Battle
from detente.engine.errors import Refusal, SetupError
from detente.engine.judging import Judging
from detente.engine.marks import Ruin, Standing
from detente.engine.options import known, listing, natural, table
from detente.engine.orders.base import Order
from detente.engine.orders.reach import require_passable
from detente.engine.reading.said import Said
from detente.engine.rule import LASTING_BOARD, SEATS, SPRING, VICTORY, WINTER, Rule, Variant
from detente.engine.ruleset import RuleSet
from detente.engine.sheet import Sheet
from detente.engine.state import FIRST_YEAR, Result, Slot, State
from detente.engine.steps.base import Step
from detente.engine.units import Units
from detente.engine.view import View
from detente.engine.wording import count, series, title
from detente.variants import manual_page
from detente.variants.standard import POWERS, opening

PLAYERS = tuple(f"P{number}" for number in range(1, len(POWERS) + 1))
LAST_YEAR = 1907


def nukes_of(power: str) -> int:
    return 4 if power == "RUSSIA" else 5


def _read_craters(value: object, rules: RuleSet) -> Sequence[str]:
    return sorted({known(province, STANDARD.provinces, "a province") for province in listing(value, "craters")})


def _read_scores(value: object, rules: RuleSet) -> Mapping[str, Sequence[int]]:
    given = table(value, PLAYERS, "scores", "seat")
    scores = {
        seat: [natural(one, "A score") for one in listing(given.get(seat, []), "A seat's scores")] for seat in PLAYERS
    }
    return {seat: own for seat, own in scores.items() if own}


CRATERS: Slot[Sequence[str]] = Slot("craters", (), _read_craters)
SCORES: Slot[Mapping[str, Sequence[int]]] = Slot("scores", {}, _read_scores)


# The map


def craters(struck: Collection[str]) -> Iterator[Ruin]:
    """Each connected group of struck provinces, with its rim. One with no sea or coast gives fleets nothing."""
    left = set(struck)
    while left:
        group, frontier = set(), {min(left)}
        while frontier:
            group |= frontier
            frontier = {there for here in frontier for there in STANDARD.touching[here] if there in left} - group
        left -= group
        rim = {there for here in group for there in STANDARD.touching[here]} - group
        wet = any(STANDARD.provinces[province].terrain != "land" for province in group)
        yield Ruin(tuple(sorted(group)), tuple(sorted(rim)), navigable=wet)


def _berths_on_rim(province: str, crater: Ruin) -> Sequence[str]:
    """The coasts from which a fleet could enter the crater, or all if it could from none."""
    berths = STANDARD.provinces[province].berths
    facing = [
        berth for berth in berths if any(there[:3] in crater.provinces for there in STANDARD.fleet.get(berth, ()))
    ]
    return facing or berths


@lru_cache(maxsize=64)
def cratered(struck: tuple[str, ...]) -> Board:
    army, fleet = (
        {here: {there for there in links[here] if there[:3] not in struck} for here in links if here[:3] not in struck}
        for links in (STANDARD.army, STANDARD.fleet)
    )
    for crater in craters(struck):
        land = [province for province in crater.rim if province in army]
        berths = [berth for province in crater.rim for berth in _berths_on_rim(province, crater) if crater.navigable]
        for links, places in ((army, land), (fleet, berths)):
            for here in places:
                links.setdefault(here, set()).update(there for there in places if there[:3] != here[:3])
    provinces = [province for code, province in STANDARD.provinces.items() if code not in struck]
    return Board(provinces, army, fleet, STANDARD.impassable | {code: STANDARD.names[code] for code in struck})


# The strikes


@dataclass(frozen=True, slots=True)
class Nuke(Order):
    target: str

    forms = ("nuke|nukes|strike|bomb|fire|launch nuke|nukes|a_nuke? at|on|-|to? <place>",)
    shares_verb = True

    @classmethod
    def closed(cls, view: View) -> str | None:
        phase = view.state.phase
        return None if (phase.season, phase.letter) == ("S", "M") else "Nukes are fired only with the Spring moves."

    @classmethod
    def read(cls, said: Said) -> Iterable[Order]:
        return map(cls, said.spot("place").provinces)

    @classmethod
    def options(cls, view: View) -> Iterable[str]:
        return [str(cls(province)) for province in view.board.provinces]

    @property
    def subject(self) -> Hashable:
        return self

    def check(self, view: View) -> None:
        require_passable(view, self.target)

    def vet(self, sheet: Sheet) -> None:
        fired, power = sheet.all(Nuke), sheet.view.home_power
        if self in fired:
            raise Refusal(f"You have aimed a nuke at {sheet.view.board.name(self.target)} already.")
        if len(fired) >= nukes_of(power):
            raise Refusal(f"{title(power)} has {nukes_of(power)} nukes, and all are aimed. CANCEL one to make room.")

    def __str__(self) -> str:
        return f"NUKE {self.target}"


@dataclass(frozen=True)
class Strikes(Rule):
    """Strikes fall after the Spring moves and before the retreats."""

    needs = (SPRING,)
    order_kinds = (Nuke,)
    slots = (CRATERS,)

    def board(self, state: State, board: Board) -> Board:
        struck = state.get(CRATERS)
        return cratered(tuple(struck)) if struck else board

    def position(self, given: Collection[str], state: State) -> State:
        return state if "centers" in given else _without_struck_centres(state)

    def missing(self, state: State, seat: str, orders: Sequence[Order]) -> Iterator[str]:
        if (state.phase.season, state.phase.letter) == ("S", "M") and not any(isinstance(one, Nuke) for one in orders):
            yield count(nukes_of(state.control[seat][0]), "nuke")

    def after_moves(self, turn: Judging, battle: Battle) -> None:
        state = turn.state
        strikers: dict[str, list[str]] = {}
        for seat, nuke in turn.sent(Nuke):
            strikers.setdefault(nuke.target, []).append(state.control[seat][0])
        for target in STANDARD.alphabetical(strikers):
            losses = [
                f"{title(unit.power)}'s {unit}" for unit in (*state.units.at(target), *state.dislodged.at(target))
            ]
            if target in STANDARD.centres:
                losses.append(f"{title(state.owners[target])}'s centre" if target in state.owners else "the centre")
            harm = f", destroying {series(losses)}" if losses else ""
            turn.announce(
                "Strikes", f"{STANDARD.name(target)} is struck by {series(map(title, sorted(strikers[target])))}{harm}."
            )
        if strikers:
            turn.put(CRATERS, sorted({*state.get(CRATERS), *strikers}))
            turn.state = _without_struck_centres(turn.state)._replace(
                units=Units(unit for unit in state.units if unit.province not in strikers),
                dislodged=Units(unit for unit in state.dislodged if unit.province not in strikers),
            )

    def reveal(self, state: State, seat: str | None, known: State) -> State:
        return known.put(CRATERS, state.get(CRATERS))

    def standings(self, state: State) -> Iterator[Standing]:
        rows = [
            (
                ", ".join(crater.provinces),
                f"{'armies and fleets' if crater.navigable else 'armies'} cross between {', '.join(crater.rim)}",
            )
            for crater in craters(state.get(CRATERS))
        ]
        if rows:
            yield Standing("Craters", rows, in_legend=False)

    def marks(self, state: State) -> Iterable[Ruin]:
        return craters(state.get(CRATERS))


def _without_struck_centres(state: State) -> State:
    return state._replace(
        owners={centre: power for centre, power in state.owners.items() if centre not in state.get(CRATERS)}
    )


# The seven years


def _rotation(year: int) -> dict[str, tuple[str, ...]]:
    return {seat: (POWERS[(number + year - FIRST_YEAR) % len(POWERS)],) for number, seat in enumerate(PLAYERS)}


@dataclass(frozen=True)
class SevenBySeven(Rule):
    """Each seat plays each power for one year, from the opening position, and scores its centres after the Fall."""

    rank = 20
    replaces = (SEATS, VICTORY, WINTER, LASTING_BOARD)
    slots = (SCORES,)

    def seats(self, seats: tuple[str, ...]) -> tuple[str, ...]:
        return PLAYERS

    def calendar(self, steps: list[Step]) -> list[Step]:
        return [step for step in steps if step.season != "W"]

    def position(self, given: Collection[str], state: State) -> State:
        control = _rotation(state.phase.year)
        if state.phase.year > LAST_YEAR:
            raise SetupError(f"A game of nuclear ends in {LAST_YEAR}.")
        if any(powers not in ((), control[seat]) for seat, powers in state.control.items()):
            raise SetupError(
                f"In nuclear, control follows from the year: in {state.phase.year} P1 has {control['P1'][0]}."
            )
        return state._replace(control=control)

    def after_season(self, turn: Judging) -> None:
        state = turn.state
        if state.phase.season == "F":
            year = {seat: len(state.centres(state.home_power(seat))) for seat in PLAYERS}
            turn.put(SCORES, {seat: [*state.get(SCORES).get(seat, ()), year[seat]] for seat in PLAYERS})

    def verdict(self, turn: Judging) -> Result | None:
        state = turn.state
        if (state.phase.season, state.phase.year) != ("F", LAST_YEAR):
            return None
        marks = {seat: (sum(scores), *reversed(scores)) for seat, scores in state.get(SCORES).items()}
        best = max(marks.values())
        winners = tuple(seat for seat in PLAYERS if marks[seat] == best)
        level = sum(mark[0] == best[0] for mark in marks.values()) > len(winners)
        return Result(
            winners, f"The highest total is {best[0]}{', and the later years break the tie' if level else ''}."
        )

    def end_of_year(self, turn: Judging) -> None:
        turn.state = opening(turn.state).put(CRATERS, ())._replace(control=_rotation(turn.state.phase.year + 1))
        turn.announce("New year", "The board is reset, and each seat moves on to the next power.")

    def score(self, state: State, seat: str, score: int) -> int:
        return sum(state.get(SCORES).get(seat, ()))

    def playing(self, state: State, seat: str, playing: bool) -> bool:
        return True

    def reveal(self, state: State, seat: str | None, known: State) -> State:
        return known.put(SCORES, state.get(SCORES))

    def standings(self, state: State) -> Iterator[Standing]:
        if scores := state.get(SCORES):
            yield Standing("Scores", [(seat, str(sum(own))) for seat, own in scores.items()])
            yield Standing(
                "By year", [(seat, " ".join(map(str, own))) for seat, own in scores.items()], in_legend=False
            )


VARIANT = Variant(
    "nuclear",
    "Seven one-year games, one as each power, with nukes that tear holes in the map.",
    (SevenBySeven, Strikes),
    manual=manual_page("nuclear"),
)
