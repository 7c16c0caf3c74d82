"""A whole player: every decision of every variant, with the moves and bids left to a subclass."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import starmap
from random import Random
from typing import NamedTuple

from detente.bots import air_force, extras, upkeep
from detente.bots.base import Bot
from detente.bots.bribes import Bribe, offers
from detente.bots.centre_values import CentreValues, has_rule
from detente.bots.draft import Draft
from detente.bots.fog import Memory
from detente.bots.tactics import Tactician
from detente.bots.unit_index import ACTION, GOAL, UnitIndex
from detente.plugin import Move, SeatView, State, Unit
from detente.resolver.codes import MOVE, Prepared
from detente.variants.blind.alliances import Alliance
from detente.variants.blind.spy_orders import NewSpy
from detente.variants.duel import RussiaHolds, is_held_back
from detente.variants.escalation import Homes, PlacePiece
from detente.variants.nuclear import Nuke
from detente.variants.two_player import Bid, Prefer, for_hire
from detente.view import View


class Situation(NamedTuple):
    """What one decision works from."""

    view: SeatView
    memory: Memory
    #: The position; in fog, one that fits what the seat knows.
    state: State
    dice: Random


class Decision(NamedTuple):
    bids: Mapping[str, int] = {}
    #: The index that numbers the units, and their orders.
    units: UnitIndex | None = None
    orders: Mapping[int, Prepared] = {}
    #: In Payola, what is offered in place of the orders.
    bribes: Sequence[Bribe] = ()


class WholeBot(Bot):
    has_air_force = False

    @abstractmethod
    def command(self, turn: Situation, *, bidding: bool, moving: bool) -> Decision:
        """The bids, the moves or, in Duel, both."""

    def decide(self, views: Sequence[View]) -> list[str]:
        memory, dice = Memory(views), self.dice(views)
        view = memory.view
        if view.state.result or view.seat in view.state.resigned:
            return []
        turn, draft = Situation(view, memory, memory.imagine(dice), dice), Draft(views[-1])
        if draft.takes(Prefer):
            extras.prefer(draft, dice)
        elif view.home_power and view.rules.playing(view.state, view.seat):
            self._play(turn, draft)
            if draft.takes(Move):
                extras.vote(draft, views)
        draft.complete(dice)
        return draft.lines

    def _play(self, turn: Situation, draft: Draft) -> None:
        view, centre_values = turn.view, CentreValues(turn.state)
        bidding, moving = draft.takes(Bid) and bool(for_hire(view.state)), draft.takes(Move)
        destinations: list[tuple[Unit, str]] = []
        if bidding or moving:
            bids, index, orders, bribes = self.command(turn, bidding=bidding, moving=moving)
            draft.extend(f"BID {power} {amount}" for power, amount in bids.items() if amount or not any(bids.values()))
            if index:
                draft.extend(
                    offers(index, view.seat, bribes, turn.dice) if bribes else index.lines(sorted(orders.items()))
                )
                for number, order in orders.items():
                    unit = index.units[number]
                    destinations.append(
                        (unit, index.distances.places[order[GOAL]] if order[ACTION] >= MOVE else unit.place)
                    )
        if moving and self.has_air_force and not view.rules.all_fight:
            air_force.fly(draft, centre_values, destinations)
        if moving and view.rules.settings.conditional:
            hired = with_control(turn.state, {view.seat: [unit.power for unit, _ in destinations]})
            upkeep.write_lists(draft, CentreValues(hired), destinations)
        if draft.takes(Nuke):
            extras.nuke(draft, centre_values, [place[:3] for _, place in destinations], turn.dice)
        if draft.takes(NewSpy):
            extras.spy(draft, turn.memory, centre_values, turn.dice)
        if draft.takes(Alliance):
            extras.claim_alliance(draft)
        if draft.takes(PlacePiece) and draft.missing():
            upkeep.place(draft, centre_values, turn.dice)
        if draft.takes(Homes):
            upkeep.declare_homes(draft, centre_values)
        if view.state.phase.letter in "RA":
            self.keep_up(turn, draft, centre_values)

    def keep_up(self, turn: Situation, draft: Draft, centre_values: CentreValues) -> None:
        """The retreats, or the builds and removals."""
        view = turn.view
        if view.state.phase.letter == "R":
            draft.extend(starmap(upkeep.retreat_line, upkeep.retreats(centre_values, view.powers)))
            return
        if self.has_air_force and not view.rules.all_fight:
            centre_values = CentreValues(air_force.build(draft, centre_values))
        upkeep.adjust(centre_values, view.powers, draft.add)


def with_control(state: State, hired: Mapping[str, Sequence[str]]) -> State:
    """The position as it would be if these seats had hired these powers."""
    control = {seat: tuple(dict.fromkeys((*own[:1], *hired.get(seat, own)))) for seat, own in state.control.items()}
    return state._replace(control=control)


def team_of(index: UnitIndex, centre_values: CentreValues, seat: str) -> list[int]:
    """The units that a seat is free to order. In Duel's first year Russia leaves the least eager one holding."""
    state = centre_values.state
    team = index.of(state.control[seat])
    if is_held_back(state, state.home_power(seat)) and has_rule(state, RussiaHolds):
        ambition = Tactician(index, centre_values, team).ambition
        if russians := index.of(["RUSSIA"]):
            team.remove(min(russians, key=ambition.__getitem__))
    return team
