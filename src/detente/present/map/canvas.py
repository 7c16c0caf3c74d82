"""What the layers of one map share while it is drawn."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from detente.present.map.markup import Point
from detente.present.map.palette import liveries
from detente.present.map.picture import Picture

_CELL = 3


class Canvas:
    def __init__(self, picture: Picture) -> None:
        self.picture, self.view = picture, picture.view
        self.liveries = liveries(picture.view.rules.powers)
        #: The signs used so far, each with a sample for the key.
        self.key: dict[str, str] = {}
        #: Where there is ink, so that names and centres can keep clear of it: a bit for each cell of each row.
        self._ink: defaultdict[int, int] = defaultdict(int)

    def trace(self, points: Iterable[Point]) -> None:
        for x, y in points:
            row, bits = int((y - 1.5) // _CELL), 3 << max(0, int((x - 1.5) // _CELL))
            self._ink[row] |= bits
            self._ink[row + 1] |= bits

    def cover(self, spot: Point, width: float, height: float) -> None:
        rows, bits = _cells(spot, width, height)
        for row in rows:
            self._ink[row] |= bits

    def clutter(self, spot: Point, width: float, height: float) -> int:
        rows, bits = _cells(spot, width, height)
        return sum([(self._ink[row] & bits).bit_count() for row in rows])

    def clearest(self, spots: Sequence[Point], width: float, height: float) -> tuple[Point, int]:
        """The first spot with the least ink, and how much that is."""
        best, least = spots[0], self.clutter(spots[0], width, height)
        for spot in spots[1:]:
            if not least:
                break
            if (clutter := self.clutter(spot, width, height)) < least:
                best, least = spot, clutter
        return best, least


@lru_cache(maxsize=4096)
def _cells(spot: Point, width: float, height: float) -> tuple[range, int]:
    left, right = (max(0, round((spot[0] + side * width / 2) / _CELL)) for side in (-1, 1))
    top, bottom = (round((spot[1] + side * height / 2) / _CELL) for side in (-1, 1))
    return range(top, bottom), (1 << right) - (1 << left)
