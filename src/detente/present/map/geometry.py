"""The board's shapes and the spots on them, as tools/mapgen wrote them."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import dist
from pathlib import Path
from typing import Any, NamedTuple

from detente.present.map.markup import Point

DATA = Path(__file__).parent / "data"
FILE: Mapping[str, Any] = json.loads((DATA / "geometry.json").read_bytes())
WIDTH: int = FILE["width"]
HEIGHT: int = FILE["height"]


class Shape(NamedTuple):
    path: str
    #: The best spot for the name first, then those it may take when something is in the way.
    labels: Sequence[Point]
    units: Sequence[Point]
    token: Point
    #: Likewise for the supply centre, if there is one.
    centres: Sequence[Point]
    coasts: Mapping[str, Point]


def _shape(entry: Mapping[str, Any]) -> Shape:
    x, y = entry["label"]
    return Shape(
        entry["path"],
        [(x, y), *map(tuple, entry.get("spare_labels", ()))],
        [tuple(spot) for spot in entry.get("units", [(x, y)] * 2)],
        tuple(entry.get("spy", (x - 30, y + 12))),
        [tuple(spot) for spot in (entry["centre"], *entry["spare_centres"])] if "centre" in entry else (),
        {coast: tuple(spot) for coast, spot in entry.get("coasts", {}).items()},
    )


SHAPES = {code: _shape(entry) for code, entry in {**FILE["provinces"], **FILE["impassable"]}.items()}


def anchor(place: str) -> Point:
    """Where a unit stands in a province, or on one coast of it."""
    shape = SHAPES[place[:3]]
    return shape.coasts.get(place[4:], shape.units[0])


def second_anchor(place: str) -> Point:
    """Where a unit stands when the anchor is taken."""
    (x, y), (main, second) = anchor(place), SHAPES[place[:3]].units
    return second if dist((x, y), second) < 46 else (x + (32 if main[0] > x else -32), y)


@cache
def compact(path: str) -> str:
    """The same outline in relative steps, which take little more than half the room."""
    rings = []
    for ring in path.split("Z")[:-1]:
        points = [tuple(round(10 * float(number)) for number in point.split()) for point in ring[1:].split("L")]
        steps = " ".join(f"{(b[0] - a[0]) / 10:g} {(b[1] - a[1]) / 10:g}" for a, b in pairwise(points))
        rings.append(f"{ring.partition('L')[0]}l{steps.replace(' -', '-')}z")
    return "".join(rings)


@cache
def _vertices(province: str) -> list[Point]:
    return [(float(x), float(y)) for x, y in re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", SHAPES[province].path)]


@cache
def border(one: str, other: str) -> Sequence[Point]:
    """Points along the border of two provinces, clear of its ends. Empty if they do not touch."""
    for crossing in FILE["crossings"]:
        if {one, other} == set(crossing["between"]):
            (x1, y1), (x2, y2) = crossing["from"], crossing["to"]
            return [((x1 + x2) / 2, (y1 + y2) / 2)]
    ring, theirs = _vertices(one), set(_vertices(other))
    edges = [(a, b) for a, b in zip(ring, ring[1:] + ring[:1], strict=True) if a in theirs and b in theirs]
    starts, stops = {a for a, _ in edges}, {b for _, b in edges}
    points = [
        (a[0] + (b[0] - a[0]) * step / steps, a[1] + (b[1] - a[1]) * step / steps)
        for a, b in edges
        for steps in [int(dist(a, b) / 4) + 1]
        for step in range(steps)
    ]
    room = {point: min((dist(point, end) for end in starts ^ stops), default=99) for point in points}
    enough = min(10, 0.7 * max(room.values(), default=0))
    return [point for point in points if room[point] >= enough]
