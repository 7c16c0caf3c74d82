"""What the controls need besides a seat's legal orders. All of it comes from the seat's own view."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from detente.engine import submission
from detente.engine.marks import Token
from detente.engine.orders import lists
from detente.engine.orders.adjustments import possible_builds
from detente.engine.orders.movement import Move
from detente.engine.sheet import Sheet
from detente.engine.units import Units
from detente.view import View


class Guidance(BaseModel):
    #: The legal orders that the seat's other orders rule out, each with the reason.
    barred: dict[str, str] = {}
    #: Each order that stands but is in doubt, with the warning.
    doubts: list[tuple[str, str]] = []
    #: Each conditional list that may be sent now, with the entries that could come to apply.
    lists: dict[str, list[str]] = {}
    #: Whether the lists are the seat's only say in retreats and winter.
    conditional: bool = False
    #: How many more the seat may aim.
    nukes: int = 0


def of(view: View, legal: Sequence[str]) -> Guidance:
    sheet = submission.restore(view._scene.view, view.orders, ())[0]
    strikes = submission.submit(sheet.copy(), [order for order in legal if order.startswith("NUKE ")])
    return Guidance(
        conditional=sheet.view.rules.settings.conditional,
        nukes=sum(not line.refusal for line in strikes),
        barred=dict(_barred(sheet, legal)) if sheet.orders else {},
        doubts=[(str(order), doubt) for order, doubt in sheet.doubts()],
        lists={heading: list(dict.fromkeys(entries)) for heading, entries in _lists(sheet) if entries},
    )


def _barred(sheet: Sheet, legal: Sequence[str]) -> Iterator[tuple[str, str]]:
    rules = sheet.view.rules
    # The units' moves are most of the list, and only a rule's own vetting can bar one.
    moves_are_free = sheet.view.state.phase.letter == "M" and not rules.having["vet"]
    for order in legal:
        if not (moves_are_free and order.split()[0] in rules.unit_kinds):
            yield from (
                (order, line.refusal.message) for line in submission.submit(sheet.copy(), [order]) if line.refusal
            )


def _lists(sheet: Sheet) -> Iterator[tuple[str, list[str]]]:
    view, state, rules = sheet.view, sheet.view.state, sheet.view.rules
    if lists.RetreatList.closed(view):
        return
    for unit in state.units.of(*rules.commands(state, view.seat, "R")):
        if state.fights(unit):
            yield lists.retreat_heading(unit.province), [*state.moves(unit), lists.DISBAND]
    if lists.BuildList.closed(view):
        return
    powers = rules.commands(state, view.seat, "A")
    arrived = [move.unit.at(move.target) for move in sheet.all(Move) if move.unit.power in powers]
    homes = {home: power for power in powers for home in state.homes.get(power, ())}
    hoped = {unit.province: unit.power for unit in arrived if unit.province in state.board.centres}
    winter = state._replace(
        phase=state.phase._replace(season="W", letter="A"), owners={**state.owners, **homes, **hoped}
    )
    builds = [
        str(build).removesuffix(" B")
        # The units may have left their homes, stayed or arrived.
        for units in (Units(), state.units, Units(sorted(arrived)))
        for power in powers
        for build in possible_builds(winter._replace(units=units), power)
    ]
    yield lists.BUILDS, [*builds, lists.WAIVE]
    tokens = [mark for rule in rules.having["marks"] for mark in rule.marks(state) if isinstance(mark, Token)]
    spies = [f"{token.kind} {token.province}" for token in tokens if token.power in powers]
    going = [order.split() for order in map(str, sheet.orders)]
    spies += [f"{words[0]} {words[3]}" for words in going if words[2:3] == ["-"] and " ".join(words[:2]) in spies]
    yield lists.DISBANDS, [*map(str, (*state.units.of(*powers), *arrived)), *spies]
