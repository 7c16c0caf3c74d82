"""A host on a clock that the test moves."""

from datetime import UTC, datetime, timedelta

from detente.host import scheduler
from detente.host.core import Host
from detente.host.models import Pulse
from detente.host.settings import Settings


class Clock:
    def __init__(self):
        self.now = datetime(2030, 3, 1, 12, tzinfo=UTC)

    def __call__(self):
        return self.now


def make_host(database, environ=None, **settings):
    settings = {"rate_factor": 0, "bot_seconds": 0.01, **settings}
    return Host(Settings.from_environment(environ or {}, database=str(database), **settings), Clock())


def pass_time(host, *, down=False, **span):
    """Move the clock on, with the server running or `down`, and do what is then due."""
    scheduler.beat(host)
    host.clock.now += timedelta(**span)
    if not down:
        with host.transaction() as tx:
            tx.db.get(Pulse, 1).at = tx.now
    scheduler.catch_up(host)
