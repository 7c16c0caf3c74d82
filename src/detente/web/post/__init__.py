"""Mail's routes and pages, and its place in the server."""

from fastapi import FastAPI

from detente.host.core import Host
from detente.mail import service
from detente.web.post import api, pages


def install(app: FastAPI, host: Host) -> None:
    app.state.mail = service.attach(host)
    app.include_router(api.router)
    pages.install(app)
