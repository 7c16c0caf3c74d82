"""Where units go, come and leave outside a movement: retreats, builds, removals, placement, and the lists for them."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from detente.bots.centre_values import CentreValues
from detente.bots.draft import Draft
from detente.plugin import Adjustment, Build, State, Unit, Units
from detente.variants.escalation import HOMES, places_for


def refuges(centre_values: CentreValues, unit: Unit, places: Sequence[str]) -> list[str]:
    """The places to retreat to, best first."""
    state, distances = centre_values.state, centre_values.distances
    master = centre_values.master.get(unit.power, unit.power)
    rival_homes = state.homes.get(centre_values.rival.get(master, ""), ()) if centre_values.invasion else ()

    def value(place: str) -> float:
        province = place[:3]
        spread = centre_values.spread(unit.power, distances.post(state, unit.at(place)))
        if unit.power == master and province in rival_homes:
            return spread + 100
        if state.phase.season != "F" or province not in state.board.centres:
            return spread
        if state.owners.get(province) == master:
            return spread - 100 * (unit.power != master)
        return spread + 4 * centre_values.worths(unit.power).get(distances.number[province], 0)

    return sorted(places, key=value, reverse=True)


def retreats(centre_values: CentreValues, powers: Sequence[str]) -> Iterator[tuple[Unit, str]]:
    """Where each of one seat's dislodged units goes. The place is empty if it disbands."""
    state = centre_values.state
    taken: set[str] = set()
    units = state.dislodged.of(*powers)
    for unit in sorted(
        units, key=lambda unit: (not state.is_home_power(unit.power), len(state.retreats[unit.province]))
    ):
        master = centre_values.master.get(unit.power, unit.power)
        # Better that a mercenary disbands than that it takes its master's centre.
        spared = state.centres(master) if master != unit.power and state.phase.season == "F" else []
        places = [place for place in state.retreats[unit.province] if place[:3] not in (*taken, *spared)]
        best = next(iter(refuges(centre_values, unit, places)), "")
        taken.add(best[:3])
        yield unit, best


def retreat_line(unit: Unit, place: str) -> str:
    return f"{unit} R {place}" if place else f"{unit} D"


def ranked_builds(centre_values: CentreValues, state: State, power: str, spare: int) -> list[Adjustment]:
    """What the power could spend `spare` centres on, best first. Doubles take only what ordinary units cannot use."""
    units = state.units.of(power)
    orders = [order for order in Adjustment.every(state, power) if order.cost(state) <= spare]
    sites = {order.subject for order in orders if isinstance(order, Build)}

    def merit(order: Adjustment) -> tuple[bool, bool, float]:
        if not isinstance(order, Build):
            return False, False, centre_values.spread(power, _post_of(centre_values, state, order))
        fitting = state.fights(order.unit) and order.cost(state) == min(2, max(1, spare - len(sites) + 1))
        return state.fights(order.unit), fitting, centre_values.usefulness(order.unit, units)

    return sorted((order for order in orders if not isinstance(order, Build) or merit(order)[0]), key=merit)[::-1]


def _post_of(centre_values: CentreValues, state: State, order: Adjustment) -> int:
    """The post of the unit that a conversion makes."""
    made = set(order.applied_to(state.units)) - set(state.units)
    return centre_values.distances.post(state, min(made)) if made else 0


def ranked_removals(centre_values: CentreValues, units: Sequence[Unit]) -> Iterator[Unit]:
    """One power's units, the least missed first."""
    left = list(units)
    while left:
        misses = [
            centre_values.usefulness(unit, left[:number] + left[number + 1 :]) * centre_values.state.fights(unit)
            for number, unit in enumerate(left)
        ]
        yield left.pop(misses.index(min(misses)))


def adjust(centre_values: CentreValues, powers: Sequence[str], send: Callable[[str], bool]) -> Units:
    """`send` gets each line, and says whether it stands. Returns the units that there will then be."""
    state = centre_values.state
    for power in powers:
        while (spare := state.spare_centres(power)) > 0:
            built = next((one for one in ranked_builds(centre_values, state, power, spare) if send(str(one))), None)
            if built is None:
                break
            state = state._replace(units=built.applied_to(state.units))
        removals = ranked_removals(centre_values, state.units.of(power))
        while spare < 0 and (unit := next(removals, None)) and send(f"{unit} D"):
            spare += state.rules.unit_kinds[unit.kind].upkeep
            state = state._replace(units=state.units.minus(unit))
    return state.units


def write_lists(draft: Draft, centre_values: CentreValues, destinations: Sequence[tuple[Unit, str]]) -> None:
    """Conditional lists, given where each ordered unit is meant to end the turn."""
    state, seat = centre_values.state, draft.view.seat
    for unit in dict.fromkeys(state.units.of(*state.rules.commands(state, seat, "R"))):
        if state.fights(unit) and (places := refuges(centre_values, unit, state.moves(unit))):
            draft.add(f"RETREAT {unit.province}: {', '.join(places)}")
    if not draft.takes("BUILDS:"):
        return
    builds: list[str] = []
    disbands: list[str] = []
    for power in state.rules.commands(state, seat, "A"):
        moved = [unit.at(place) for unit, place in destinations if unit.power == power]
        # A unit that fails to move is still where it started.
        either = [*ranked_removals(centre_values, moved), *state.units.of(power)]
        disbands += map(str, either)
        builds += _build_list(centre_values, power, moved, either)
    for heading, entries in (("BUILDS", builds), ("DISBANDS", disbands)):
        if entries:
            draft.add(f"{heading}: {', '.join(dict.fromkeys(entries))}")


def _build_list(
    centre_values: CentreValues, power: str, moved: Sequence[Unit], either: Sequence[Unit]
) -> Iterator[str]:
    """Ordinary units for every site, first those that should be vacant; then conversions."""
    winter = centre_values.state.in_winter(power)
    listed: set[object] = set()
    for units in (moved, (), dict.fromkeys(either)):
        state = winter._replace(units=Units(units))
        while orders := [
            order for order in ranked_builds(centre_values, state, power, 1) if order.subject not in listed
        ]:
            if not isinstance(orders[0], Build):
                break
            listed.add(orders[0].subject)
            state = state._replace(units=orders[0].applied_to(state.units))
            yield str(orders[0].unit)
    state = winter._replace(units=Units(moved))
    yield from (str(order) for order in ranked_builds(centre_values, state, power, 1) if not isinstance(order, Build))


def place(draft: Draft, centre_values: CentreValues, dice: Random) -> None:
    """Escalation: a centre if one is left, among friends, with more to take nearby."""
    state, distances, seat = centre_values.state, centre_values.distances, draft.view.seat
    own = state.units.of(seat)

    def merit(unit: Unit) -> float:
        reach = [distances.places[province] for province in distances.reach[distances.post(state, unit)]]
        friends = sum(state.owners.get(province) == seat for province in reach)
        free = sum(province in state.board.centres and province not in state.owners for province in reach)
        return centre_values.usefulness(unit, own) + 0.8 * friends + 0.5 * free + 0.5 * dice.random()

    units = list(places_for(state, seat))
    units = [unit for unit in units if unit.province in state.board.centres] or units
    if units:
        draft.add(f"{max(units, key=merit)} B")


def declare_homes(draft: Draft, centre_values: CentreValues) -> None:
    """Escalation: centres that can be built in at once, that are safe, and that are near the work."""
    state, distances, seat = centre_values.state, centre_values.distances, draft.view.seat
    foes = [power for power in state.rules.powers if power != seat]

    def merit(centre: str) -> float:
        needed = state.spare_centres(seat) > 0 and not state.units.at(centre)
        safety = min(3, centre_values.distance(foes, distances.number[centre]))
        return 5 * needed + safety + 0.3 * centre_values.spread(seat, distances.number[centre])

    if centres := sorted(state.centres(seat), key=merit, reverse=True)[:HOMES]:
        draft.add(f"HOMES {', '.join(centres)}")
