"""Steering ends with its run. A session that is researching may hold instructions from an earlier run."""

import json

from alembic import op
from sqlalchemy import text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    connection = op.get_bind()
    # An instruction's id is the Slack timestamp of its message. Those before the latest outline are an earlier run's.
    latest_outlines = text(
        "SELECT sessions.id, sessions.data, max(outbox.ts) FROM sessions JOIN outbox ON outbox.thread = sessions.thread"
        " WHERE sessions.state IN ('researching', 'paused') AND substr(outbox.key, 1, 8) = 'outline-'"
        " AND outbox.ts IS NOT NULL GROUP BY sessions.id, sessions.data"
    )
    for id, data, posted in connection.execute(latest_outlines).all():
        session = json.loads(data)
        if earlier := sum(steer["id"] < posted for steer in session["steering"]):
            changed = json.dumps(session | {"earlier_steering": earlier}, ensure_ascii=False)
            connection.execute(text("UPDATE sessions SET data = :data WHERE id = :id"), {"data": changed, "id": id})
