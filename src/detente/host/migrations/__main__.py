"""`python -m detente.host.migrations [REVISION]` prints what the models need beyond a revision, to start a new one."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.runtime.migration import MigrationContext

from detente.host import database
from detente.host.models import Moment


def _plain_type(_kind: str, item: object, _context: object) -> str | Literal[False]:
    """A revision must not import the models, which go on changing."""
    return "sa.DateTime(timezone=True)" if isinstance(item, Moment) else False


def main(revision: str = "head") -> None:
    with TemporaryDirectory() as folder:
        engine = database.connect(database.locate(str(Path(folder, "draft.db"))))
        database.migrate(engine, revision)
        with engine.connect() as connection:
            steps = produce_migrations(MigrationContext.configure(connection), database.tables()).upgrade_ops
        engine.dispose()
    assert steps is not None
    lines = render_python_code(steps, render_item=_plain_type).splitlines()
    print("\n".join(line for line in lines if "###" not in line))


if __name__ == "__main__":
    main(*sys.argv[1:])
