"""Sessions get an origin. Until now, one in the terminal was known by its thread having no channel."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("sessions", Column("origin", Text, nullable=False, server_default="slack"))
    op.execute("UPDATE sessions SET origin = 'terminal' WHERE substr(thread, 1, 1) = '/'")
