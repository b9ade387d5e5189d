"""What each session has used, by stage and UTC day."""

from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from sqlalchemy import Column, ColumnElement, Executable, bindparam, func, select

from pipeline.values.usage import Stage, Usage
from storage import tables
from storage.database import Database

_table = tables.usage
_SUMS = [func.sum(_table.c[name]).label(name) for name in Usage.model_fields]
_OF_A_DAY = select(*_SUMS).where(_table.c.day == bindparam("day")).group_by(_table.c.day)


def today() -> str:
    return datetime.now(UTC).date().isoformat()


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, session: str, stage: Stage, usage: Usage) -> None:
        row = {"session": session, "stage": stage, "day": today(), **usage.model_dump()}
        await self._database.run(self._adding, row)

    async def by_stage(self, session: str) -> dict[Stage, Usage]:
        return await self._sums(_table.c.stage, _table.c.session == session)

    async def by_session(self, sessions: list[str]) -> dict[str, Usage]:
        return await self._sums(_table.c.session, _table.c.session.in_(sessions))

    async def of_today(self) -> Usage:
        rows = await self._database.run(_OF_A_DAY, {"day": today()})
        return Usage.model_validate(rows[0], from_attributes=True) if rows else Usage()

    @cached_property
    def _adding(self) -> Executable:
        insert = self._database.insert(_table)
        sums = {name: _table.c[name] + insert.excluded[name] for name in Usage.model_fields}
        return insert.on_conflict_do_update(index_elements=list(_table.primary_key), set_=sums)

    async def _sums(self, group: Column[Any], condition: ColumnElement[bool]) -> dict[Any, Usage]:
        rows = await self._database.run(select(group, *_SUMS).where(condition).group_by(group))
        return {row[0]: Usage.model_validate(row, from_attributes=True) for row in rows}
