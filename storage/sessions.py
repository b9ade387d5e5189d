"""Finds and saves sessions."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Executable, bindparam, func, or_, select, update

from pipeline.values.usage import Usage
from storage import tables
from storage.accounts import Accounts
from storage.database import Database
from storage.session import Session, Thread

_table = tables.sessions
_IN_SLACK = _table.c.origin == "slack"
_BY_ID = select(_table.c.data).where(_table.c.id == bindparam("id"))
_SPENDING = select(_table.c.id).where(
    _table.c.id == bindparam("id"),
    _table.c.attempt == bindparam("attempt"),
    _table.c.stopped_attempt != bindparam("attempt"),
)


@dataclass(frozen=True)
class Listed:
    session: Session
    started: datetime
    usage: Usage


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, id: str) -> Session | None:
        rows = await self._database.run(_BY_ID, {"id": id})
        return Session.model_validate_json(rows[0].data) if rows else None

    async def in_thread(self, thread: Thread) -> Session | None:
        return next(iter(await self._where(_table.c.thread == thread.key)), None)

    async def open_in(self, channel: str) -> Session | None:
        """The channel's most recently active session, of those that have yet to finish."""
        in_channel = _table.c.thread.startswith(f"{channel}/", autoescape=True)
        return next(iter(await self._where(in_channel & (_table.c.state != "done"))), None)

    async def working(self) -> list[Session]:
        return await self._where(_IN_SLACK & _table.c.working)

    async def due_for_a_visit(self, now: float) -> list[Session]:
        return await self._where(_table.c.visit_due <= now)

    async def watched_for(self, user: str) -> list[Session]:
        """Those that this person asked or had watched, the next to be visited first."""
        watches = [(it.watch, it) for it in await self._where(_table.c.visit_due.is_not(None)) if it.watch]
        watches.sort(key=lambda each: each[0].due or 0)
        return [session for watch, session in watches if user in (watch.terms.user, session.owner)]

    async def listening(self, done_since: float) -> list[Session]:
        """The Slack sessions in which a reply is likely, the most recently active first."""
        likely = or_(_table.c.state != "done", _table.c.updated_at > done_since)
        return await self._where(_IN_SLACK & likely)

    async def latest(self, limit: int, requester: str | None = None) -> list[Listed]:
        query = select(_table.c.data, _table.c.created_at).order_by(_table.c.created_at.desc()).limit(limit)
        rows = await self._database.run(query if requester is None else query.where(_table.c.requester == requester))
        found = [(Session.model_validate_json(data), datetime.fromtimestamp(at, UTC)) for data, at in rows]
        spent = await Accounts(self._database).by_session([session.id for session, _ in found])
        return [Listed(session, started, spent.get(session.id, Usage())) for session, started in found]

    async def count_started(self, requester: str, since: float) -> int:
        return await self._count(_table.c.requester == requester, _table.c.created_at > since)

    async def count_researching(self, besides: str) -> int:
        running = _table.c.state.in_(("researching", "checking"))
        return await self._count(_IN_SLACK, _table.c.working, running, _table.c.id != besides)

    async def may_spend(self, id: str, attempt: int) -> bool:
        return bool(await self._database.run(_SPENDING, {"id": id, "attempt": attempt}))

    async def stop(self, id: str, attempt: int) -> None:
        """Ends an attempt's spending at once, ahead of the turn that will pause the session."""
        await self._database.run(
            update(_table).where(_table.c.id == id, _table.c.attempt == attempt).values(stopped_attempt=attempt)
        )

    def saving(self, session: Session) -> Executable:
        """Returns no row if another process has saved or deleted the session since it was read."""
        saved = session.model_copy(update={"revision": session.revision + 1})
        values = {
            "state": saved.status,
            "working": saved.working,
            "attempt": saved.attempt,
            "visit_due": saved.watch and saved.watch.due,
            "revision": saved.revision,
            "data": saved.model_dump_json(),
            "updated_at": time.time(),
        }
        if session.revision:
            unchanged = update(_table).where(_table.c.id == session.id, _table.c.revision == session.revision)
            return unchanged.values(values).returning(_table.c.id)
        new = self._database.insert(_table).values(
            id=session.id,
            thread=session.thread.key,
            origin=session.origin,
            requester=session.requester,
            created_at=time.time(),
            **values,
        )
        return new.on_conflict_do_nothing().returning(_table.c.id)

    async def _where(self, condition: ColumnElement[bool]) -> list[Session]:
        rows = await self._database.run(select(_table.c.data).where(condition).order_by(_table.c.updated_at.desc()))
        return [Session.model_validate_json(data) for (data,) in rows]

    async def _count(self, *conditions: ColumnElement[bool]) -> int:
        rows = await self._database.run(select(func.count()).select_from(_table).where(*conditions))
        return int(rows[0][0])
