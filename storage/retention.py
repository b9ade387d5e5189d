"""Deletes sessions with all that belongs to them."""

import time
from contextlib import suppress

from sqlalchemy import Executable, delete, select, update

from storage import tables
from storage.accounts import today
from storage.database import Conflict, Database
from storage.outbox import Outbox
from storage.session import Session, Thread
from storage.sessions import Sessions

DAY = 86_400
REDELIVERY_DAYS = 7


async def delete_session(database: Database, id: str) -> bool:
    """False if there is no such session. A job that is running for it stops before its next call."""
    if (session := await Sessions(database).get(id)) is None:
        return False
    closing = [Outbox(database).marking_deleted(session.thread, session.language)] if session.origin == "slack" else []
    await _delete(database, id, session.thread, *closing)
    return True


async def clear_if_deleted(database: Database, session: Session) -> None:
    """Deletes what a job stored after its session had been deleted."""
    if await Sessions(database).get(session.id) is None:
        await database.transaction(_written_by_jobs(session.id, session.thread))


async def expire(database: Database, keep_days: int) -> None:
    """Deletes the sessions idle for so many days (none if 0) and not watched, and what belongs to no session."""
    sessions, inbox, outbox, usage = tables.sessions, tables.inbox, tables.outbox, tables.usage
    if keep_days:
        idle = select(sessions.c.id, sessions.c.thread).where(sessions.c.updated_at < time.time() - keep_days * DAY)
        for id, thread in await database.run(idle.where(sessions.c.visit_due.is_(None))):
            await _delete(database, id, Thread.of(thread))
        await database.run(_unused_notes(time.time() - keep_days * DAY))
    ids, threads, long_ago = select(sessions.c.id), select(sessions.c.thread), time.time() - REDELIVERY_DAYS * DAY
    for statement in (
        delete(tables.ledger).where(tables.ledger.c.session.not_in(ids)),
        # Today's usage stays, or deleting a session would lift the daily cap.
        delete(usage).where(usage.c.session.not_in(ids), usage.c.day < today()),
        delete(inbox).where(inbox.c.thread.not_in(threads), inbox.c.received_at < long_ago),
        delete(outbox).where(outbox.c.thread.not_in(threads), outbox.c.due_since < long_ago),
    ):
        await database.run(statement)


def _unused_notes(before: float) -> Executable:
    """A note lasts for as long as its channel has a session."""
    notes = tables.notes
    in_use = select(tables.sessions.c.id).where(tables.sessions.c.thread.startswith(notes.c.channel + "/")).exists()
    return delete(notes).where(notes.c.added_at < before, ~in_use)


async def _delete(database: Database, id: str, thread: Thread, *also: Executable) -> None:
    statements = [
        delete(tables.results).filter_by(session=id),
        delete(tables.feedback).filter_by(session=id),
        delete(tables.outbox).filter_by(thread=thread.key),
        *_written_by_jobs(id, thread),
        # The keys of people's messages stay, or Slack's next delivery of the question would start the session again.
        update(tables.inbox).filter_by(thread=thread.key).values(data=None),
        *also,
    ]
    # If another process deleted it first, the thread's rows may already be those of a new session.
    with suppress(Conflict):
        await database.transaction(statements, delete(tables.sessions).filter_by(id=id).returning(tables.sessions.c.id))
    # On PostgreSQL a job may have stored more meanwhile, and it saw its session as still there until the commit.
    await database.transaction(_written_by_jobs(id, thread))


def _written_by_jobs(id: str, thread: Thread) -> list[Executable]:
    return [
        delete(tables.ledger).filter_by(session=id),
        delete(tables.inbox).filter_by(thread=thread.key).where(tables.inbox.c.key.startswith(f"{id}/")),
    ]
