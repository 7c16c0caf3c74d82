"""Mail."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "mail_tallies",
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("times", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_mail_tallies")),
    )
    op.create_index(op.f("ix_mail_tallies_expires_at"), "mail_tallies", ["expires_at"], unique=False)
    op.create_table(
        "mail_tickets",
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("unsubscribe_hash", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("confirms", sa.Boolean(), nullable=False),
        sa.Column("revoked", sa.Boolean(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("mail_id", sa.String(), nullable=False),
        sa.Column("game_id", sa.String(), nullable=True),
        sa.Column("seat", sa.String(), nullable=True),
        sa.Column("phase", sa.String(), nullable=True),
        sa.Column("rollbacks", sa.Integer(), nullable=True),
        sa.Column("league_id", sa.String(), nullable=True),
        sa.Column("season", sa.Integer(), nullable=True),
        sa.Column("round", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("fk_mail_tickets_player_id")),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_mail_tickets")),
    )
    op.create_index(op.f("ix_mail_tickets_created_at"), "mail_tickets", ["created_at"], unique=False)
    op.create_index(op.f("ix_mail_tickets_game_id"), "mail_tickets", ["game_id"], unique=False)
    op.create_index(op.f("ix_mail_tickets_mail_id"), "mail_tickets", ["mail_id"], unique=False)
    op.create_index(op.f("ix_mail_tickets_player_id"), "mail_tickets", ["player_id"], unique=False)
    op.create_index(op.f("ix_mail_tickets_unsubscribe_hash"), "mail_tickets", ["unsubscribe_hash"], unique=False)
    op.create_table(
        "mailboxes",
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=True),
        sa.Column("folded", sa.String(), nullable=True),
        sa.Column("unconfirmed", sa.String(), nullable=True),
        sa.Column("off", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("fk_mailboxes_player_id")),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_mailboxes")),
    )
    op.create_index(op.f("ix_mailboxes_folded"), "mailboxes", ["folded"], unique=False)
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("form", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=True),
        sa.Column("in_reply_to", sa.String(), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("stalled", sa.Boolean(), nullable=False),
        sa.Column("error", sa.String(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("mail_id", sa.String(), nullable=False),
        sa.Column("game_id", sa.String(), nullable=True),
        sa.Column("seat", sa.String(), nullable=True),
        sa.Column("phase", sa.String(), nullable=True),
        sa.Column("rollbacks", sa.Integer(), nullable=True),
        sa.Column("league_id", sa.String(), nullable=True),
        sa.Column("season", sa.Integer(), nullable=True),
        sa.Column("round", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("fk_outbox_player_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outbox")),
    )
    op.create_index(op.f("ix_outbox_created_at"), "outbox", ["created_at"], unique=False)
    op.create_index(op.f("ix_outbox_due_at"), "outbox", ["due_at"], unique=False)
    op.create_index(op.f("ix_outbox_game_id"), "outbox", ["game_id"], unique=False)
    op.create_index(op.f("ix_outbox_mail_id"), "outbox", ["mail_id"], unique=False)
    op.create_index(op.f("ix_outbox_player_id"), "outbox", ["player_id"], unique=False)
