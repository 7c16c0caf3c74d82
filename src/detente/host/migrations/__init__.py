"""Alembic's revisions. The server applies them as it starts."""
