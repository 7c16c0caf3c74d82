"""The powers' colours as a stylesheet, so that pages and maps cannot disagree."""

from collections.abc import Sequence
from functools import cache

from fastapi import Response

from detente.engine import catalogue
from detente.present.map import liveries
from detente.web.pages.site import page_router

router = page_router()


def colours(powers: Sequence[str]) -> dict[str, str]:
    return {power: livery.colour for power, livery in liveries(tuple(powers)).items()}


@cache
def _stylesheet() -> str:
    great = colours(catalogue.combine(catalogue.BASE, {}).powers)
    return "".join(f'[data-livery="{power}"] {{ --livery: {colour}; }}\n' for power, colour in great.items())


@router.get("/liveries.css")
def livery_styles() -> Response:
    return Response(_stylesheet(), media_type="text/css", headers={"Cache-Control": "max-age=3600"})
