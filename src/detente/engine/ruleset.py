"""The rules of one game, asked as one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from detente.board import STANDARD, Board
from detente.engine.rule import Rule, Settings
from detente.engine.state import FIRST_YEAR, SEASONS, Phase, State

if TYPE_CHECKING:
    from detente.engine.orders.base import Order, UnitOrder
    from detente.engine.steps.base import Step
    from detente.engine.units import Unit, UnitKind

T = TypeVar("T")

HOOKS = [name for name, member in vars(Rule).items() if callable(member) and not name.startswith("_")]


class RuleSet:
    def __init__(self, name: str, options: Mapping[str, Any], rules: Sequence[Rule]) -> None:
        self.name, self.options, self.all = name, options, tuple(rules)
        #: Hook to the rules that override it.
        self.having = {
            hook: tuple(rule for rule in rules if getattr(type(rule), hook) is not getattr(Rule, hook))
            for hook in HOOKS
        }
        self._derived: dict[object, object] = {}
        self.settings = next(rule for rule in rules if isinstance(rule, Settings))
        self.fog = bool(self.having["sight"])
        self.stack_limit = max(rule.stack_limit for rule in rules)
        self.unit_kinds = {kind.letter: kind for rule in rules for kind in rule.unit_kinds}
        self.fleet_letters = frozenset(kind.letter for kind in self.unit_kinds.values() if kind.family == "F")
        self.all_fight = all(kind.fights for kind in self.unit_kinds.values())
        self.slots = {slot.name: slot for rule in rules for slot in rule.slots}
        self.list_entries = tuple(entry for rule in rules for entry in rule.list_entries)
        kinds = list(dict.fromkeys(kind for rule in rules for kind in rule.order_kinds))
        self.order_kinds = tuple(kind for kind in kinds if not any(kind in other.__mro__[1:] for other in kinds))
        self.listing_kinds = tuple(kind for kind in self.order_kinds if kind.lists_options())

        self.powers: tuple[str, ...] = ()
        self.steps: list[Step] = []
        for rule in rules:
            self.powers, self.steps = rule.powers(self.powers), rule.calendar(self.steps)
        self.seats = self.powers
        for rule in rules:
            self.seats = rule.seats(self.seats)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and (self.name, self.options) == (other.name, other.options)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<rules of {self.name}>"

    def remembered(self, derive: Callable[[RuleSet], T]) -> T:
        """Something that follows from the rules alone, worked out once."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast("T", self._derived[derive])

    # The calendar

    @cached_property
    def _step_numbers(self) -> Mapping[tuple[str, str], int]:
        return {(step.season, step.letter): number for number, step in enumerate(self.steps)}

    def step(self, phase: Phase) -> Step:
        return self.steps[self._step_numbers[phase.season, phase.letter]]

    def has_phase(self, phase: Phase) -> bool:
        if (phase.season, phase.letter) not in self._step_numbers or phase.year < FIRST_YEAR:
            return False
        return phase.year == FIRST_YEAR or not self.step(phase).first_year_only

    def first_phase(self, year: int) -> Phase:
        step = next(step for step in self.steps if year == FIRST_YEAR or not step.first_year_only)
        return Phase(step.season, year, step.letter)

    def next_phase(self, phase: Phase) -> Phase:
        for step in self.steps[self._step_numbers[phase.season, phase.letter] + 1 :]:
            if phase.year == FIRST_YEAR or not step.first_year_only:
                return Phase(step.season, phase.year, step.letter)
        return self.first_phase(phase.year + 1)

    def first_movement(self, year: int) -> Phase:
        return Phase(next(step.season for step in self.steps if step.letter == "M"), year, "M")

    def title(self, phase: Phase) -> str:
        return f"{SEASONS[phase.season]} {phase.year} {self.step(phase).name}"

    # Hooks that refine an answer

    def board(self, state: State) -> Board:
        board = STANDARD
        for rule in self.having["board"]:
            board = rule.board(state, board)
        return board

    def force(self, state: State, unit: Unit, target: str, orders: Mapping[Unit, UnitOrder]) -> int:
        force = 1
        for rule in self.having["force"]:
            force = rule.force(state, unit, target, orders, force)
        return force

    def build_sites(self, state: State, power: str) -> list[str]:
        sites = state.owned_homes(power)
        for rule in self.having["build_sites"]:
            sites = rule.build_sites(state, power, sites)
        return sites

    def build_ban(self, state: State, power: str, kind: UnitKind) -> str | None:
        return next(filter(None, (rule.build_ban(state, power, kind) for rule in self.having["build_ban"])), None)

    def commands(self, state: State, seat: str, letter: str) -> tuple[str, ...]:
        if seat in state.resigned:
            return ()
        powers = state.control.get(seat, ())
        for rule in self.having["commands"]:
            powers = rule.commands(state, seat, letter, powers)
        return powers

    def missing(self, state: State, seat: str, orders: Sequence[Order] = ()) -> list[str]:
        """What a seat has yet to send in the open phase."""
        if state.result or seat in state.resigned or "PASS" in map(str, orders):
            return []
        more = [item for rule in self.having["missing"] for item in rule.missing(state, seat, orders)]
        return more + self.step(state.phase).missing(state, seat, orders)

    def score(self, state: State, seat: str) -> int:
        score = len(state.centres(state.home_power(seat)))
        for rule in self.having["score"]:
            score = rule.score(state, seat, score)
        return score

    def playing(self, state: State, seat: str) -> bool:
        power = state.home_power(seat)
        playing = power in state.owners.values() or (
            state.phase.letter != "A" and any(unit.power == power for unit in state.units + state.dislodged)
        )
        for rule in self.having["playing"]:
            playing = rule.playing(state, seat, playing)
        return playing and seat not in state.resigned
