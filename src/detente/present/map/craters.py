"""Craters, and the ways across them."""

from math import dist

from detente.board import STANDARD
from detente.engine.marks import Ruin
from detente.present.map import symbols
from detente.present.map.canvas import Canvas
from detente.present.map.curves import Curve, waypoints
from detente.present.map.geometry import anchor, border
from detente.present.map.ground import RUINED_LAND, swatch
from detente.present.map.markup import Point, circle, element, group, path, placed
from detente.present.map.palette import GOLD, INK, PAPER
from detente.present.map.picture import Status


def craters(canvas: Canvas) -> str:
    """Each province on a rim has a gate, and dotted roads join all the gates of one crater."""
    return "".join(_crater(canvas, mark) for mark in canvas.picture.marks if isinstance(mark, Ruin))


def _crater(canvas: Canvas, ruin: Ruin) -> str:
    roads, gates = _inner_roads(ruin), []
    # Where fleets cannot cross, only the land is linked.
    for province in (one for one in ruin.rim if ruin.navigable or one not in STANDARD.seas):
        ways = [(point, anchor(hole)) for hole in ruin.provinces for point in border(*sorted((hole, province)))[::2]]
        if ways:
            gate, hole = min(ways, key=lambda way: dist(*way) + dist(way[0], anchor(province)))
            roads.append(Curve.through(gate, hole))
            gates.append(placed(gate, _gate(ruin.navigable), data_rim=province))
            canvas.cover(gate, 13, 13)
    for road in roads:
        canvas.trace(road.points)
    covered = {piece.spot for piece in canvas.picture.pieces if piece.status is not Status.LEFT}
    hubs: list[Point] = [anchor(hole) for hole in ruin.provinces if anchor(hole) not in covered]
    canvas.key["crater"] = swatch(RUINED_LAND) + placed((0, 0), symbols.TREFOIL, scale=0.6)
    canvas.key["linked for armies and fleets" if ruin.navigable else "linked for armies only"] = _gate(ruin.navigable)
    dotted = path(
        "".join(road.d for road in roads),
        fill="none",
        stroke=GOLD if ruin.navigable else PAPER,
        stroke_width=1.8,
        stroke_dasharray=".1 4.5",
        opacity=0.8,
    )
    for hub in hubs:
        canvas.cover(hub, 25, 25)
    signs = (placed(hub, canvas.stamp(symbols.TREFOIL)) for hub in hubs)
    return group(dotted, *gates, *signs, data_crater=" ".join(ruin.provinces))


def _inner_roads(ruin: Ruin) -> list[Curve]:
    """The shortest roads that join a crater's own provinces."""
    joined, roads = [ruin.provinces[0]], []
    while ways := [
        (here, there)
        for here in joined
        for there in STANDARD.touching[here]
        if there in ruin.provinces and there not in joined
    ]:
        here, there = min(ways, key=lambda way: dist(anchor(way[0]), anchor(way[1])))
        joined.append(there)
        roads.append(Curve.through(anchor(here), *waypoints(here, there), anchor(there)))
    return roads


def _gate(navigable: bool) -> str:
    if navigable:
        return circle(4.2, fill=GOLD, stroke=INK, stroke_width=1.2)
    return element("rect", x=-3.6, y=-3.6, width=7.2, height=7.2, fill=PAPER, stroke=INK, stroke_width=1.2)
