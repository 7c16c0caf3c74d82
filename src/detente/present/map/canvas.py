"""What the layers of one map share while it is drawn."""

from collections import Counter
from collections.abc import Iterable

from detente.present.map.markup import Point
from detente.present.map.palette import liveries
from detente.present.map.picture import Picture

_CELL = 6


class Canvas:
    def __init__(self, picture: Picture) -> None:
        self.picture, self.view = picture, picture.view
        self.liveries = liveries(picture.view.rules.powers)
        #: The signs used so far, each with a sample for the key.
        self.key: dict[str, str] = {}
        self._taken: Counter[tuple[int, int]] = Counter()

    def occupy(self, points: Iterable[Point]) -> None:
        """Note where there is ink, so that the names can keep clear of it."""
        self._taken.update((int(x // _CELL), int(y // _CELL)) for x, y in points)

    def cover(self, spot: Point, width: float, height: float) -> None:
        self._taken.update(_cells(spot, width, height))

    def clutter(self, spot: Point, width: float, height: float) -> int:
        taken = self._taken
        return sum(taken[cell] for cell in _cells(spot, width, height) if cell in taken)


def _cells(spot: Point, width: float, height: float) -> list[tuple[int, int]]:
    columns = range(int((spot[0] - width / 2) // _CELL), int((spot[0] + width / 2) // _CELL) + 1)
    rows = range(int((spot[1] - height / 2) // _CELL), int((spot[1] + height / 2) // _CELL) + 1)
    return [(column, row) for column in columns for row in rows]
