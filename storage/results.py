"""A session's outline versions, reports, answers to follow-ups, and how its estimates turned out."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import Executable, select

from pipeline.values.value import Value
from storage import tables
from storage.database import Database
from storage.session import SessionDeleted
from storage.sessions import Sessions

V = TypeVar("V", bound=Value)
_table = tables.results


@dataclass(frozen=True)
class Results(Generic[V]):
    """One kind of result, numbered within each session."""

    database: Database
    kind: str
    shape: type[V]

    async def get(self, session: str, number: int) -> V:
        """Raises `SessionDeleted`, since another process can delete a session at any time."""
        query = select(_table.c.data).filter_by(session=session, kind=self.kind, number=number)
        if not (rows := await self.database.run(query)):
            if await Sessions(self.database).get(session) is None:
                raise SessionDeleted(session)
            raise LookupError(f"Session {session} has no {self.kind} {number}.")
        return self.shape.model_validate_json(rows[0].data)

    async def all(self, session: str) -> list[V]:
        query = select(_table.c.data).filter_by(session=session, kind=self.kind).order_by(_table.c.number)
        return [self.shape.model_validate_json(data) for (data,) in await self.database.run(query)]

    async def latest(self, limit: int) -> list[V]:
        """Across all sessions, those of the most recently active first."""
        sessions = tables.sessions
        query = (
            select(_table.c.data).join(sessions, sessions.c.id == _table.c.session).where(_table.c.kind == self.kind)
        )
        rows = await self.database.run(query.order_by(sessions.c.updated_at.desc()).limit(limit))
        return [self.shape.model_validate_json(data) for (data,) in rows]

    def adding(self, session: str, number: int, result: V) -> Executable:
        row = {"session": session, "kind": self.kind, "number": number, "data": result.model_dump_json()}
        return self.database.insert(_table).values(row).on_conflict_do_nothing()
