"""A whole player: every decision of every variant, with the moves and bids left to a subclass."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from detente.bots import extras, upkeep
from detente.bots.base import Bot
from detente.bots.draft import Draft
from detente.bots.fog import Memory
from detente.bots.outlook import Outlook, has_rule
from detente.bots.table import ACTION, GOAL, Table
from detente.bots.tactics import Tactician
from detente.engine.orders.base import Order
from detente.engine.orders.movement import Move
from detente.engine.state import FIRST_YEAR, State
from detente.engine.units import Unit
from detente.engine.view import View as SeatView
from detente.resolver.codes import MOVE, Prepared
from detente.variants.blind.alliances import Alliance
from detente.variants.blind.spy_orders import NewSpy
from detente.variants.duel import RussiaHolds
from detente.variants.escalation import Homes, Place
from detente.variants.nuclear import Nuke
from detente.variants.two_player import Bid, Prefer, for_hire
from detente.view import View


class Turn(NamedTuple):
    """What one decision works from."""

    view: SeatView
    memory: Memory
    #: The position; in fog, one that fits what the seat knows.
    state: State
    dice: Random

    def is_open(self, kind: type[Order]) -> bool:
        return any(issubclass(one, kind) and not one.closed(self.view) for one in self.view.rules.order_kinds)


class Decision(NamedTuple):
    bids: Mapping[str, int] = {}
    #: The table that numbers the units, and their orders.
    table: Table | None = None
    orders: Mapping[int, Prepared] = {}


class Player(Bot):
    @abstractmethod
    def command(self, turn: Turn, *, bidding: bool, moving: bool) -> Decision:
        """The bids, the moves or, in Duel, both."""

    def decide(self, views: Sequence[View]) -> list[str]:
        memory, dice = Memory(views), self.dice(views)
        view = memory.view
        if view.state.result or view.seat in view.state.resigned:
            return []
        turn, draft = Turn(view, memory, memory.imagine(dice), dice), Draft(view)
        if turn.is_open(Prefer):
            extras.prefer(draft, dice)
        elif view.home_power and view.rules.playing(view.state, view.seat):
            self._play(turn, draft)
            if turn.is_open(Move):
                extras.vote(draft, views)
        draft.complete(dice)
        return draft.lines

    def _play(self, turn: Turn, draft: Draft) -> None:
        view, outlook = turn.view, Outlook(turn.state)
        bidding, moving = turn.is_open(Bid) and bool(for_hire(view.state)), turn.is_open(Move)
        destinations: list[tuple[Unit, str]] = []
        if bidding or moving:
            bids, table, orders = self.command(turn, bidding=bidding, moving=moving)
            draft.extend(f"BID {power} {amount}" for power, amount in bids.items() if amount or not any(bids.values()))
            if table:
                draft.extend(table.lines(sorted(orders.items())))
                for number, order in orders.items():
                    unit = table.units[number]
                    destinations.append(
                        (unit, table.chart.places[order[GOAL]] if order[ACTION] >= MOVE else unit.place)
                    )
        if moving and view.rules.settings.conditional:
            hired = with_control(turn.state, {view.seat: [unit.power for unit, _ in destinations]})
            upkeep.write_lists(draft, Outlook(hired), destinations)
        if turn.is_open(Nuke):
            extras.nuke(draft, outlook, [place[:3] for _, place in destinations], turn.dice)
        if turn.is_open(NewSpy):
            extras.spy(draft, turn.memory, outlook, turn.dice)
        if turn.is_open(Alliance):
            extras.claim_alliance(draft)
        if turn.is_open(Place) and draft.missing():
            upkeep.place(draft, outlook, turn.dice)
        if turn.is_open(Homes):
            upkeep.declare_homes(draft, outlook)
        if view.state.phase.letter == "R":
            upkeep.retreat(draft, outlook)
        elif view.state.phase.letter == "A":
            upkeep.adjust(draft, outlook)


def with_control(state: State, hired: Mapping[str, Sequence[str]]) -> State:
    """The position as it would be if these seats had hired these powers."""
    control = {seat: tuple(dict.fromkeys((*own[:1], *hired.get(seat, own)))) for seat, own in state.control.items()}
    return state._replace(control=control)


def team_of(table: Table, outlook: Outlook, seat: str) -> list[int]:
    """The units that a seat is free to order. In Duel's first year Russia leaves the least eager one holding."""
    state = outlook.state
    team = table.of(state.control[seat])
    if (state.home_power(seat), state.phase.year) == ("RUSSIA", FIRST_YEAR) and has_rule(state, RussiaHolds):
        ambition = Tactician(table, outlook, team).ambition
        if russians := table.of(["RUSSIA"]):
            team.remove(min(russians, key=ambition.__getitem__))
    return team
