"""Deletes sessions with all that belongs to them."""

import time

from sqlalchemy import delete, select

from storage import tables
from storage.accounts import today
from storage.database import Database

DAY = 86_400
REDELIVERY_DAYS = 7


async def delete_session(database: Database, id: str) -> bool:
    """False if there is no such session. A job that is running for it stops before its next call."""
    if not (rows := await database.run(select(tables.sessions.c.thread).filter_by(id=id))):
        return False
    thread = rows[0].thread
    await database.transaction(
        [
            delete(tables.sessions).filter_by(id=id),
            delete(tables.results).filter_by(session=id),
            delete(tables.ledger).filter_by(session=id),
            delete(tables.outbox).filter_by(thread=thread),
            delete(tables.inbox).filter_by(thread=thread).where(tables.inbox.c.data.is_not(None)),
        ]
    )
    return True


async def expire(database: Database, keep_days: int) -> None:
    """Deletes the sessions that have been idle for so many days (none if 0), and what belongs to no session."""
    sessions, inbox, outbox, usage = tables.sessions, tables.inbox, tables.outbox, tables.usage
    if keep_days:
        idle = select(sessions.c.id).where(sessions.c.updated_at < time.time() - keep_days * DAY)
        for (id,) in await database.run(idle):
            await delete_session(database, id)
    ids, threads, long_ago = select(sessions.c.id), select(sessions.c.thread), time.time() - REDELIVERY_DAYS * DAY
    for statement in (
        delete(tables.ledger).where(tables.ledger.c.session.not_in(ids)),
        # Today's usage stays, or deleting a session would lift the daily cap.
        delete(usage).where(usage.c.session.not_in(ids), usage.c.day < today()),
        delete(inbox).where(inbox.c.thread.not_in(threads), inbox.c.received_at < long_ago),
        delete(outbox).where(outbox.c.thread.not_in(threads), outbox.c.due_since < long_ago),
    ):
        await database.run(statement)
