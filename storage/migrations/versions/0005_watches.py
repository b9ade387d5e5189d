"""Adds the time of a watched session's next visit."""

from alembic import op
from sqlalchemy import Column, Double

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("sessions", Column("visit_due", Double))
    op.create_index("ix_sessions_visit_due", "sessions", ["visit_due"])
