"""A seat's view as arrays."""

import numpy as np
from numpy.typing import NDArray

from detente.engine.marks import Token
from detente.engine.position import PLACES
from detente.engine.ruleset import RuleSet
from detente.engine.state import FIRST_YEAR
from detente.engine.view import View

ROWS = tuple(sorted(PLACES))
_ROW = {place: row for row, place in enumerate(ROWS)}
MOST = np.iinfo(np.int16).max


def board_columns(rules: RuleSet) -> tuple[str, ...]:
    by_power = [f"{what} {power}" for what in ("unit", "dislodged", "owner", "home", "token") for power in rules.powers]
    return (*by_power, *(f"kind {kind}" for kind in rules.unit_kinds), "visible", "impassable")


def game_columns(rules: RuleSet) -> tuple[str, ...]:
    by_power = [f"{what} {power}" for what in ("home", "mine", "theirs") for power in rules.powers]
    steps = [f"phase {step.season}{step.letter}" for step in rules.steps]
    return ("year", *steps, *by_power, *(f"{what} {seat}" for what in ("seat", "standing") for seat in rules.seats))


def board(view: View) -> NDArray[np.int16]:
    """A row for each place, a column for each of `board_columns`, and counts in the cells."""
    state, rules = view.state, view.rules
    marks = (mark for rule in rules.having["marks"] for mark in rule.marks(state))
    cells = [
        *((unit.place, f"unit {unit.power}") for unit in state.units),
        *((unit.place, f"kind {unit.kind}") for unit in state.units),
        *((unit.place, f"dislodged {unit.power}") for unit in state.dislodged),
        *((centre, f"owner {power}") for centre, power in state.owners.items()),
        *((centre, f"home {power}") for power, homes in state.homes.items() for centre in homes),
        *((mark.province, f"token {mark.power}") for mark in marks if isinstance(mark, Token)),
        *((place, "visible") for place in ROWS if view.visible is None or place[:3] in view.visible),
        *((place, "impassable") for place in ROWS if place[:3] in view.board.impassable),
    ]
    column = {name: number for number, name in enumerate(board_columns(rules))}
    array = np.zeros((len(ROWS), len(column)), np.int16)
    for place, name in cells:
        array[_ROW[place], column[name]] += 1
    return array


def game(view: View) -> NDArray[np.int16]:
    """A number for each of `game_columns`. A seat's standing is its credits or its score, where the viewer knows it."""
    state, phase = view.state, view.state.phase
    values = {"year": phase.year - FIRST_YEAR, f"phase {phase.season}{phase.letter}": 1, f"seat {view.seat}": 1}
    values[f"home {view.home_power}"] = 1
    for seat, powers in state.control.items():
        values |= {f"{'mine' if seat == view.seat else 'theirs'} {power}": 1 for power in powers}
    for standing in (standing for rule in view.rules.having["standings"] for standing in rule.standings(state)):
        values |= {
            f"standing {name}": int(value) for name, value in standing.rows if standing.in_legend and value.isdigit()
        }
    return np.array([min(values.get(name, 0), MOST) for name in game_columns(view.rules)], np.int16)
