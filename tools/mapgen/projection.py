"""From longitude and latitude to map units: a conic projection, then lenses that make room where play is crowded."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

WIDTH, HEIGHT = 1200, 1100
MERIDIAN, PARALLELS = 14.0, (40.0, 60.0)
UNITS_PER_RADIAN = 1570.0
PINNED, PINNED_AT = "14,50", (612.0, 612.0)


class Lens(NamedTuple):
    """Scales the map around a point, and fades with distance. Pairs are along and across the axis."""

    at: str
    reach: tuple[float, float]
    scale: tuple[float, float]
    axis: float = 0  # degrees clockwise from east
    push: tuple[float, float] = (0, 0)  # east and south


LENSES = (
    # The empty margins give way.
    Lens("50,52", (210, 900), (0.62, 1.0)),
    Lens("18,68", (900, 170), (1.0, 0.66)),
    Lens("-6,39", (130, 200), (0.85, 0.95)),
    Lens("-19,65", (150, 110), (0.9, 0.9), push=(135, 0)),
    Lens("49,45", (60, 170), (1.0, 1.0), push=(22, 0)),
    # The crowded middle takes the room.
    Lens("11,49", (260, 200), (1.2, 1.22)),
    Lens("-2.8,54.5", (80, 150), (1.66, 1.22), axis=12),
    Lens("-4.0,57.0", (45, 45), (1.2, 1.15)),
    Lens("5,51.5", (60, 60), (1.2, 1.2)),
    Lens("-1.5,50.1", (110, 22), (1.0, 1.3)),
    Lens("1.7,51.0", (16, 45), (1.7, 1.0), axis=50),
    Lens("9.8,56.6", (70, 70), (1.35, 1.22)),
    Lens("14.2,42.0", (130, 65), (1.14, 1.62), axis=45),
    Lens("15.6,40.3", (45, 45), (1.22, 1.2)),
    Lens("-5.6,35.95", (45, 14), (1.0, 1.9), axis=15),
    Lens("21,42", (80, 80), (1.12, 1.1)),
    Lens("28,40.7", (60, 50), (1.1, 1.1)),
)


def parse(text: str) -> Points:
    return np.array([[float(number) for number in point.split(",")] for point in text.split()])


def locate(text: str) -> Points:
    """The map positions of `longitude,latitude` points."""
    return project(parse(text))


def project(degrees: Points) -> Points:
    # The lenses' own centres and the pin ride along, so that each lens acts on the place that it names.
    riders = parse(" ".join([*(lens.at for lens in LENSES), PINNED]))
    points = _conic(np.vstack([riders, degrees]))
    for index, lens in enumerate(LENSES):
        points = _through(lens, points[index], points)
    return np.asarray(points[len(riders) :] - points[len(LENSES)] + PINNED_AT)


def _conic(degrees: Points) -> Points:
    """Lambert's conformal conic, with y pointing south."""
    low, high = np.radians(PARALLELS)
    cone = np.log(np.cos(low) / np.cos(high)) / np.log(np.tan(np.pi / 4 + high / 2) / np.tan(np.pi / 4 + low / 2))
    ratio = np.tan(np.pi / 4 + low / 2) / np.tan(np.pi / 4 + np.radians(degrees[:, 1]) / 2)
    radius = UNITS_PER_RADIAN * np.cos(low) / cone * ratio**cone
    angle = cone * np.radians(degrees[:, 0] - MERIDIAN)
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def _through(lens: Lens, centre: Points, points: Points) -> Points:
    cos, sin = np.cos(np.radians(lens.axis)), np.sin(np.radians(lens.axis))
    turn = np.array([[cos, -sin], [sin, cos]])
    local = (points - centre) @ turn
    squared = ((local / lens.reach) ** 2).sum(axis=1, keepdims=True)
    # A slow fade spreads the squeeze thinly over the surroundings, so nothing folds.
    stretch = (local * (np.array(lens.scale) - 1) / np.sqrt(1 + squared**2)) @ turn.T
    return np.asarray(points + stretch + np.exp(-squared) * lens.push)
