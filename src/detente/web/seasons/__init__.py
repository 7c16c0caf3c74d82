"""The league's routes: its part of the JSON API, and its pages."""

from fastapi import FastAPI

from detente.host.core import Host
from detente.host.seasons.upkeep import Upkeep
from detente.web.seasons import directing, playing

MODULES = (playing, directing)


def install(app: FastAPI, host: Host) -> None:
    host.listen(Upkeep())
    for module in MODULES:
        app.include_router(module.router)
