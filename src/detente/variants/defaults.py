"""Ways of deciding for a power that sent no order, which several variants share."""

from collections.abc import Sequence

from detente.engine.judging import Judging
from detente.engine.orders.adjustments import Build
from detente.engine.state import State
from detente.engine.units import Unit
from detente.engine.wording import title


def distance_from_home(state: State, power: str, place: str) -> int:
    """To the nearest of the power's own home centres, owned or not, over land and sea alike."""
    return state.board.distance(place, state.homes.get(power, ()))


def alphabetically(state: State, unit: Unit) -> tuple[str, bool]:
    """The last tie-break of every removal order. A unit that does not fight goes before its host."""
    return state.board.name(unit.province), state.fights(unit)


def drawn_build(turn: Judging, power: str, builds: Sequence[Build]) -> Build:
    """Draw a province, then a kind of unit, then a coast."""
    subject = title(power)
    province = turn.draw("build", subject, [build.unit.province for build in builds])
    builds = [build for build in builds if build.unit.province == province]
    kind = turn.draw("kind of unit", f"{subject} in {province}", [build.unit.kind for build in builds])
    builds = [build for build in builds if build.unit.kind == kind]
    place = turn.draw("coast", f"{subject} in {province}", [build.unit.place for build in builds])
    return next(build for build in builds if build.unit.place == place)


def drawn_retreat(turn: Judging, unit: Unit, places: Sequence[str]) -> str:
    return turn.draw("retreat", f"{title(unit.power)}'s {unit}", places)
