"""The league's routes: its part of the JSON API, and its pages."""

from fastapi import FastAPI

from detente.host.core import Host
from detente.host.seasons.upkeep import Upkeep
from detente.web.pages.site import add_link, add_section
from detente.web.seasons import directing, pages, playing

MODULES = (playing, directing, pages)


def install(app: FastAPI, host: Host) -> None:
    host.listen(Upkeep())
    add_link(app, "Leagues", "/leagues")
    add_section(app, "front", "seasons/mine.html", pages.own_leagues)
    for module in MODULES:
        app.include_router(module.router)
