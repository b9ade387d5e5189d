"""The first schema."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Index, Integer, Text, text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sessions",
        Column("id", Text, primary_key=True),
        Column("thread", Text, nullable=False, unique=True),
        Column("requester", Text, nullable=False, index=True),
        Column("state", Text, nullable=False),
        Column("working", Boolean, nullable=False, index=True),
        Column("attempt", Integer, nullable=False),
        Column("stopped_attempt", Integer, nullable=False, server_default="0"),
        Column("revision", Integer, nullable=False),
        Column("data", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("updated_at", Double, nullable=False, index=True),
    )
    op.create_table(
        "results",
        Column("session", Text, primary_key=True),
        Column("kind", Text, primary_key=True),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("data", Text, nullable=False),
    )
    op.create_table(
        "ledger",
        Column("session", Text, primary_key=True),
        Column("name", Text, primary_key=True),
        Column("data", Text, nullable=False),
    )
    op.create_table(
        "usage",
        Column("session", Text, primary_key=True),
        Column("stage", Text, primary_key=True),
        Column("day", Text, primary_key=True, index=True),
        Column("model_calls", Integer, nullable=False),
        Column("input_tokens", Integer, nullable=False),
        Column("cached_tokens", Integer, nullable=False),
        Column("output_tokens", Integer, nullable=False),
        Column("searches", Integer, nullable=False),
        Column("credits", Double, nullable=False),
        Column("cost", Double, nullable=False),
        Column("unpriced_tokens", Integer, nullable=False),
    )
    op.create_table(
        "inbox",
        Column("key", Text, primary_key=True),
        Column("thread", Text, nullable=False, index=True),
        Column("data", Text),
        Column("received_at", Double, nullable=False),
        Index(
            "ix_inbox_unhandled",
            "received_at",
            sqlite_where=text("data IS NOT NULL"),
            postgresql_where=text("data IS NOT NULL"),
        ),
    )
    op.create_table(
        "outbox",
        Column("thread", Text, primary_key=True),
        Column("key", Text, primary_key=True),
        Column("data", Text, nullable=False),
        Column("closing", Text),
        Column("due", Text, index=True),
        Column("edits", Integer, nullable=False, server_default="0"),
        Column("receipt", Text),
        Column("channel", Text),
        Column("ts", Text),
        Column("due_since", Double, nullable=False),
    )
    op.create_table(
        "workers",
        Column("id", Text, primary_key=True),
        Column("seen_at", Double, nullable=False),
    )
