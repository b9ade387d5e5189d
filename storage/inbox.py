"""What has happened in each thread and is yet to be handled. A key is taken only once."""

import time

from sqlalchemy import Executable, exists, or_, select, update

from storage import tables
from storage.database import Database
from storage.session import Thread

_table = tables.inbox
_UNHANDLED = _table.c.data.is_not(None)


class Inbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, thread: Thread, key: str, data: str) -> bool:
        """False if the key was taken before."""
        row = self._database.insert(_table).values(key=key, thread=thread.key, data=data, received_at=time.time())
        return bool(await self._database.run(row.on_conflict_do_nothing().returning(_table.c.key)))

    async def follows(self, thread: Thread) -> bool:
        """Whether the thread has a session, or input that may be about to start one."""
        waiting = exists().where(_table.c.thread == thread.key, _UNHANDLED)
        started = exists().where(tables.sessions.c.thread == thread.key)
        return bool((await self._database.run(select(or_(waiting, started))))[0][0])

    async def unhandled(self, thread: Thread) -> dict[str, str]:
        """By key, in the order of arrival."""
        query = select(_table.c.key, _table.c.data).where(_table.c.thread == thread.key, _UNHANDLED)
        return {row.key: row.data for row in await self._database.run(query.order_by(_table.c.received_at))}

    async def overdue(self, before: float) -> set[str]:
        """The keys of threads with unhandled input from before that time."""
        query = select(_table.c.thread).where(_UNHANDLED, _table.c.received_at < before)
        return {thread for (thread,) in await self._database.run(query)}

    def handling(self, key: str) -> Executable:
        return update(_table).where(_table.c.key == key).values(data=None)
