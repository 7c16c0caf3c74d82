"""The league."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "leagues",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("director_id", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("deadlines", sa.JSON(), nullable=False),
        sa.Column("last_year", sa.Integer(), nullable=True),
        sa.Column("checked_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["director_id"], ["players.id"], name=op.f("fk_leagues_director_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_leagues")),
    )
    op.create_index(op.f("ix_leagues_director_id"), "leagues", ["director_id"], unique=False)
    op.create_index(op.f("ix_leagues_due_at"), "leagues", ["due_at"], unique=False)
    op.create_table(
        "league_matches",
        sa.Column("game_id", sa.String(), nullable=False),
        sa.Column("league_id", sa.String(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("player", sa.String(), nullable=False),
        sa.Column("powers", sa.JSON(), nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_league_matches_game_id")),
        sa.ForeignKeyConstraint(["league_id"], ["leagues.id"], name=op.f("fk_league_matches_league_id")),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_league_matches")),
    )
    op.create_index(op.f("ix_league_matches_league_id"), "league_matches", ["league_id"], unique=False)
    op.create_index(op.f("ix_league_matches_live"), "league_matches", ["live"], unique=False)
    op.create_table(
        "league_places",
        sa.Column("league_id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=True),
        sa.Column("bot", sa.String(), nullable=True),
        sa.Column("invitation", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["league_id"], ["leagues.id"], name=op.f("fk_league_places_league_id")),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("fk_league_places_player_id")),
        sa.PrimaryKeyConstraint("league_id", "name", name=op.f("pk_league_places")),
        sa.UniqueConstraint("invitation", name=op.f("uq_league_places_invitation")),
    )
    op.create_index(op.f("ix_league_places_player_id"), "league_places", ["player_id"], unique=False)
    op.create_table(
        "league_seasons",
        sa.Column("league_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("champions", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["league_id"], ["leagues.id"], name=op.f("fk_league_seasons_league_id")),
        sa.PrimaryKeyConstraint("league_id", "number", name=op.f("pk_league_seasons")),
    )
