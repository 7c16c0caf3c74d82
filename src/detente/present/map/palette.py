"""The colours. The powers' differ in lightness as well as hue, and initials back them up."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

INK, PAPER, FAINT = "#23262d", "#fffdf7", "#666258"
FAILURE, GAIN, CONVOY, RETREAT, GOLD = "#d1152b", "#13803f", "#1273c4", "#f08300", "#ffcf40"


class Livery(NamedTuple):
    """How one power is shown."""

    colour: str
    #: The lighter wash on the provinces it owns.
    tint: str
    #: For text on `colour`.
    ink: str
    initials: str


_COLOURS = {
    "AUSTRIA": ("#d32f36", "#f6c5b5"),
    "ENGLAND": ("#2a2fa2", "#babdea"),
    "FRANCE": ("#70cbff", "#c2e9fe"),
    "GERMANY": ("#292521", "#c8c0b5"),
    "ITALY": ("#46ab68", "#c3e2b9"),
    "RUSSIA": ("#8c62b4", "#e6d2ec"),
    "TURKEY": ("#fcd91f", "#f8e79d"),
}
_MORE = (
    ("#e17a12", "#f3c98a"),
    ("#ffffff", "#ffffff"),
    ("#006266", "#93d6c9"),
    ("#e997b4", "#fadbe0"),
    ("#614b09", "#d6bf90"),
)


@lru_cache(maxsize=32)
def liveries(powers: Sequence[str]) -> dict[str, Livery]:
    """The great powers have their own colours, and any others take those that are left."""
    spare = [pair for name, pair in _COLOURS.items() if name not in powers] + list(_MORE)
    others = [power for power in powers if power not in _COLOURS]
    found = {}
    for power in powers:
        colour, tint = _COLOURS.get(power) or spare[others.index(power) % len(spare)]
        found[power] = Livery(colour, tint, INK if _is_light(colour) else "#ffffff", initials(power))
    return found


def initials(name: str) -> str:
    """Two letters, since one would make France a fleet and Austria an army; or the number of P7."""
    return name[1:] if name[1:].isdigit() else name[:2].capitalize()


def _is_light(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue > 120
