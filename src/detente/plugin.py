"""What a variant in another package builds on. docs/writing-a-variant.md is the guide."""

from detente.engine.battle import Battle
from detente.engine.errors import Refusal
from detente.engine.events import Reason
from detente.engine.judging import Judging
from detente.engine.marks import Standing, Token
from detente.engine.options import FLAG, one_of, option, whole
from detente.engine.orders.base import Order
from detente.engine.reading.said import Said
from detente.engine.rule import (
    BUILDING,
    COUNTRIES,
    LASTING_BOARD,
    OPEN_BOARD,
    SEATS,
    SPRING,
    VICTORY,
    WINTER,
    Rule,
    Variant,
)
from detente.engine.sheet import Sheet
from detente.engine.state import Result, Slot, State
from detente.engine.steps.base import Step, before_first_movement
from detente.engine.units import Unit, UnitKind

__all__ = [
    "BUILDING",
    "COUNTRIES",
    "FLAG",
    "LASTING_BOARD",
    "OPEN_BOARD",
    "SEATS",
    "SPRING",
    "VICTORY",
    "WINTER",
    "Battle",
    "Judging",
    "Order",
    "Reason",
    "Refusal",
    "Result",
    "Rule",
    "Said",
    "Sheet",
    "Slot",
    "Standing",
    "State",
    "Step",
    "Token",
    "Unit",
    "UnitKind",
    "Variant",
    "before_first_movement",
    "one_of",
    "option",
    "whole",
]
