"""Fixtures that run a test on SQLite and, among the slow tests, on PostgreSQL."""

from contextlib import closing

import pytest

from tests import services
from tests.api.helpers import client_for
from tests.host.helpers import make_host


@pytest.fixture(scope="session")
def cluster():
    with services.postgres() as running:
        yield running


@pytest.fixture(scope="session", params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def new_database(request, tmp_path_factory):
    """Call it for an empty database."""
    if request.param == "postgres":
        return request.getfixturevalue("cluster").new_database
    return lambda: str(tmp_path_factory.mktemp("host") / "detente.db")


@pytest.fixture(scope="module")
def host(new_database):
    """Shared by a module's tests, each of which makes its own players and games."""
    with closing(make_host(new_database())) as made:
        yield made


@pytest.fixture(scope="module")
def client(host):
    with client_for(host) as made:
        yield made
