"""Mail's routes, and its place in the server."""

from fastapi import FastAPI

from detente.host.core import Host


def install(app: FastAPI, host: Host) -> None:
    pass
