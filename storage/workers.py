"""Heartbeats of the processes that share a PostgreSQL database, on the database's clock."""

from sqlalchemy import delete, extract, func, select, update

from storage import tables
from storage.database import Database

_table = tables.workers
_NOW = extract("epoch", func.now())


class Workers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def beat(self, worker: str) -> None:
        row = self._database.insert(_table).values(id=worker, seen_at=_NOW)
        await self._database.run(row.on_conflict_do_update(index_elements=["id"], set_={"seen_at": _NOW}))

    async def silences(self) -> dict[str, float]:
        """For each worker, the seconds since its last beat."""
        rows = await self._database.run(select(_table.c.id, _NOW - _table.c.seen_at))
        return {worker: float(seconds) for worker, seconds in rows}

    async def forget(self, worker: str) -> None:
        await self._database.run(delete(_table).where(_table.c.id == worker))

    async def leave(self, worker: str) -> None:
        """Lets the others take over at once."""
        await self._database.run(update(_table).where(_table.c.id == worker).values(seen_at=0))
