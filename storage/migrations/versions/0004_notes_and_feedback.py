"""Adds the standing notes of channels, and people's feedback on answers."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "notes",
        Column("channel", Text, primary_key=True),
        Column("id", Text, primary_key=True),
        Column("number", Integer, nullable=False),
        Column("author", Text, nullable=False),
        Column("text", Text, nullable=False),
        Column("added_at", Double, nullable=False),
    )
    op.create_table(
        "feedback",
        Column("session", Text, primary_key=True),
        Column("answer", Text, primary_key=True),
        Column("author", Text, primary_key=True),
        Column("positive", Boolean, nullable=False),
    )
