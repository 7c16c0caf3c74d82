"""The pages for browsers. They show what the API gives the visitor, and make every change through it."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from detente.host.core import Host
from detente.present.map.geometry import DATA
from detente.web.pages import errors, front, liveries


def install(app: FastAPI, host: Host) -> None:
    app.state.error_page = errors.error_page
    for module in (front, liveries):
        app.include_router(module.router)
    app.mount("/static/fonts", StaticFiles(directory=str(DATA)))
    app.mount("/static", StaticFiles(directory=Path(__file__).parent.parent / "static"))
