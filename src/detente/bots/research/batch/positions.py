"""One game of a batch, from the judge's state and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from detente.bots.research.batch.codes import BITS, HIGHEST_BID, STEPS, Verb
from detente.bots.research.batch.tables import Array, Tables
from detente.plugin import SetupError, State, Unit, Units
from detente.resolver.codes import NOBODY
from detente.variants.intimate import CREDITS, QUIET_FALLS, SUSPENDED

Arrays = Mapping[str, Array]


def arrays_of(tables: Tables, state: State) -> Arrays:
    """See `Games` for what they hold."""
    rules, number, size = tables.rules, tables.number, len(tables.places)
    step = state.phase.season + state.phase.letter
    if state.result or step not in STEPS:
        raise SetupError(
            f"A batch starts from bids, a movement, retreats or a winter, and this game is at {state.label}."
        )
    if state.homes != {name: power.homes for name, power in rules.map.powers.items()}:
        raise SetupError("A batch has the home centres of its map, and this game has others.")
    by_province = ("power", "post", "dislodged_power", "dislodged_post", "attacked_from", "standoff", "owner")
    arrays: dict[str, Any] = {name: [NOBODY] * size for name in by_province}
    for unit in state.units:
        arrays["power"][number[unit.province]] = rules.powers.index(unit.power)
        arrays["post"][number[unit.province]] = number[unit.place] + size * state.is_fleet(unit)
    if state.dislodged:
        _add_retreats(arrays, tables, state)
    for centre, power in state.owners.items():
        arrays["owner"][number[centre]] = rules.powers.index(power)
    seats = {power: rank for rank, seat in enumerate(rules.seats) for power in state.control[seat]}
    arrays |= {
        "controller": [seats.get(power, NOBODY) for power in rules.powers],
        "home": [rules.powers.index(state.control[seat][0]) for seat in rules.seats],
        "credits": [state.get(CREDITS).get(seat, 0) for seat in rules.seats],
        "winners": [0] * len(rules.seats),
        "year": state.phase.year,
        "step": STEPS.index(step),
        "over": 0,
        "suspended_until": state.get(SUSPENDED),
        "quiet_falls": state.get(QUIET_FALLS),
    }
    return {name: np.array(values, np.int32) for name, values in arrays.items()}


def _add_retreats(arrays: dict[str, Any], tables: Tables, state: State) -> None:
    """The state does not say why a place is closed. One that is closed to all counts as a standoff."""
    number = tables.number
    allowed = {place[:3] for places in state.retreats.values() for place in places}
    arrays["standoff"] = [int(place not in allowed) for place in tables.places]
    for unit in state.dislodged:
        at, own = number[unit.province], {place[:3] for place in state.retreats[unit.province]}
        arrays["dislodged_power"][at] = tables.rules.powers.index(unit.power)
        arrays["dislodged_post"][at] = number[unit.place] + len(tables.places) * state.is_fleet(unit)
        closed = {place[:3] for place in state.open_retreats(unit)} & allowed - own
        if len(closed) > 1:
            raise SetupError(f"No movement could have left {unit} with those retreats, so a batch cannot start there.")
        arrays["attacked_from"][at] = number[closed.pop()] if closed else NOBODY


def phase_of(game: Arrays) -> str:
    step = STEPS[game["step"]]
    return "COMPLETED" if game["over"] else f"{step[0]}{game['year']:04}{step[1]}"


def _unit(tables: Tables, post: Any) -> str:
    is_fleet, place = divmod(post, len(tables.places))
    return f"{'AF'[is_fleet]} {tables.places[place]}"


def position_of(tables: Tables, game: Arrays) -> dict[str, Any]:
    powers, seats = tables.rules.powers, tables.rules.seats

    def by_power(holders: Array, names: Any) -> dict[str, list[str]]:
        found = {power: sorted(map(names, np.flatnonzero(holders == rank))) for rank, power in enumerate(powers)}
        return {power: own for power, own in found.items() if own}

    def retreats(province: int) -> list[str]:
        length, *moves = tables.moves[game["dislodged_post"][province]]
        closed = (game["power"] != NOBODY) | (game["standoff"] > 0)
        free = [place for place in moves[:length] if not closed[tables.province[place]]]
        return [tables.places[place] for place in free if tables.province[place] != game["attacked_from"][province]]

    position = {
        "phase": phase_of(game),
        "units": by_power(game["power"], lambda at: _unit(tables, game["post"][at])),
        "dislodged": by_power(game["dislodged_power"], lambda at: _unit(tables, game["dislodged_post"][at])),
        "retreats": {tables.places[at]: retreats(at) for at in map(int, np.flatnonzero(game["dislodged_power"] >= 0))},
        "centers": by_power(game["owner"], tables.places.__getitem__),
    }
    if not tables.is_intimate:
        return position
    control = {}
    for rank, (seat, home) in enumerate(zip(seats, game["home"], strict=True)):
        hired = [powers[one] for one in np.flatnonzero(game["controller"] == rank) if one != home]
        control[seat] = [powers[home], *sorted(hired)]
    return {**position, "control": control, "credits": dict(zip(seats, game["credits"].tolist(), strict=True))}


def state_of(tables: Tables, game: Arrays, earlier: State) -> State:
    """An `earlier` state of the game gives what never changes. The result is left out."""
    position, step = position_of(tables, game), STEPS[game["step"]]
    units, dislodged = (
        Units(Unit(power, *name.split()) for power, names in position[key].items() for name in names)
        for key in ("units", "dislodged")
    )
    state = earlier._replace(
        phase=earlier.phase._replace(season=step[0], year=int(game["year"]), letter=step[1]),
        units=units,
        dislodged=dislodged,
        retreats={province: tuple(places) for province, places in position["retreats"].items()},
        owners={centre: power for power, centres in position["centers"].items() for centre in centres},
    )
    if not tables.is_intimate:
        return state
    state = state._replace(control={seat: tuple(powers) for seat, powers in position["control"].items()})
    state = state.put(CREDITS, position["credits"]).put(SUSPENDED, int(game["suspended_until"]))
    return state.put(QUIET_FALLS, int(game["quiet_falls"]))


def parts_of(choices: Any) -> tuple[Any, Any, Any]:
    """The verb, the source and the target."""
    low = (1 << BITS) - 1
    return choices >> 2 * BITS, choices >> BITS & low, choices & low


def order_of(tables: Tables, game: Arrays, subject: int, choice: int) -> str:
    """In canonical form. Empty for a choice of nothing."""
    verb, source, target = parts_of(choice)
    if verb == Verb.BID:
        return f"BID {tables.rules.powers[source]} {target}"
    to = tables.places[target]
    if verb in (Verb.NOTHING, Verb.BUILD_ARMY, Verb.BUILD_FLEET):
        return {Verb.NOTHING: "", Verb.BUILD_ARMY: f"A {to} B", Verb.BUILD_FLEET: f"F {to} B"}[verb]
    posts = game["dislodged_post" if STEPS[game["step"]].endswith("R") else "post"]
    unit, aided = (_unit(tables, posts[tables.province[place]]) for place in (subject, source))
    predicates = {
        Verb.HOLD: "H",
        Verb.SUPPORT_HOLD: f"S {aided}",
        Verb.SUPPORT_MOVE: f"S {aided} - {to}",
        Verb.CONVOY: f"C {aided} - {to}",
        Verb.MOVE: f"- {to}",
        Verb.MOVE_BY_CONVOY: f"- {to} VIA",
        Verb.RETREAT: f"R {to}",
        Verb.DISBAND: "D",
    }
    return f"{unit} {predicates[verb]}"


def choice_of(tables: Tables, order: str) -> tuple[int, int]:
    """The subject and the choice of which `order_of` makes this."""
    first, name, *predicate = order.split()
    if first == "BID":
        power = tables.rules.powers.index(name)
        return power, (Verb.BID << BITS | power) << BITS | min(int(predicate[0]), HIGHEST_BID)
    subject = source = target = name
    match predicate:
        case ["B"]:
            verb, subject = Verb.BUILD_ARMY if first == "A" else Verb.BUILD_FLEET, name[:3]
        case ["-", target, *via]:
            verb = Verb.MOVE_BY_CONVOY if via else Verb.MOVE
        case ["R", target]:
            verb = Verb.RETREAT
        case ["S", _, source]:
            verb, target = Verb.SUPPORT_HOLD, source
        case [letter, _, source, "-", target]:
            verb = Verb.SUPPORT_MOVE if letter == "S" else Verb.CONVOY
        case _:
            verb = Verb.DISBAND if predicate == ["D"] else Verb.HOLD
    return tables.number[subject], (verb << BITS | tables.number[source]) << BITS | tables.number[target]
