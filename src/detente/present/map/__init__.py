"""The map, drawn from a scene and so from nothing that its viewer does not know. See docs/maps.md."""

from detente.present.map.drawing import png, svg
from detente.present.map.geometry import HEIGHT, SHAPES, WIDTH, anchor
from detente.present.map.palette import Livery, liveries

__all__ = ["HEIGHT", "WIDTH", "Livery", "anchor", "anchors", "liveries", "png", "svg"]


def anchors() -> dict[str, tuple[float, float]]:
    """Each province and split coast, with the point where its unit stands."""
    coasts = [f"{code}/{coast}" for code, shape in SHAPES.items() for coast in shape.coasts]
    return {place: anchor(place) for place in (*SHAPES, *coasts)}
