"""The pages for browsers. They show what the visitor may know, and make every change through the API."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from detente.host.core import Host
from detente.present.map.geometry import DATA
from detente.web.pages import errors, front, game, liveries, manuals


def install(app: FastAPI, host: Host) -> None:
    app.state.error_page = errors.error_page
    for module in (front, game, manuals, liveries):
        app.include_router(module.router)
    app.mount("/static/fonts", StaticFiles(directory=DATA))
    app.mount("/static", StaticFiles(directory=Path(__file__).parent.parent / "static"))
