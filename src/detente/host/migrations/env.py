"""Run by Alembic, on the connection that `database.migrate` hands it."""

from alembic import context

from detente.host.database import tables

context.configure(connection=context.config.attributes["connection"], target_metadata=tables(), render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
