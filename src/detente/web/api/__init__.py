"""The JSON API, which does all that the pages do. docs/api.md introduces it."""

from fastapi import FastAPI

from detente.host.core import Host
from detente.web.api import games, live, play, players, server, views


def install(app: FastAPI, host: Host) -> None:
    app.state.watch = live.Watch(host)
    for module in (server, players, games, play, views, live):
        app.include_router(module.router)
