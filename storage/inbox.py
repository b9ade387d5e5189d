"""What has happened in each thread and is yet to be handled. A key is taken only once."""

import time

from sqlalchemy import Executable, bindparam, exists, select, update

from storage import tables
from storage.database import Database
from storage.session import Thread

_table = tables.inbox
_UNHANDLED = _table.c.data.is_not(None)
_WAITING = (_table.c.thread == bindparam("thread")) & _UNHANDLED
_FOLLOWED = select(exists().where(_WAITING) | exists().where(tables.sessions.c.thread == bindparam("thread")))
_INPUT = select(_table.c.key, _table.c.data).where(_WAITING).order_by(_table.c.received_at)


class Inbox:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._adding = database.insert(_table).on_conflict_do_nothing().returning(_table.c.key)

    async def add(self, thread: Thread, key: str, data: str) -> bool:
        """False if the key was taken before."""
        row = {"key": key, "thread": thread.key, "data": data, "received_at": time.time()}
        return bool(await self._database.run(self._adding, row))

    async def follows(self, thread: Thread) -> bool:
        """Whether the thread has a session, or input that may be about to start one."""
        return bool((await self._database.run(_FOLLOWED, {"thread": thread.key}))[0][0])

    async def unhandled(self, thread: Thread) -> dict[str, str]:
        """By key, in the order of arrival."""
        return {row.key: row.data for row in await self._database.run(_INPUT, {"thread": thread.key})}

    async def overdue(self, before: float) -> set[str]:
        """The keys of threads with unhandled input from before that time."""
        query = select(_table.c.thread).where(_UNHANDLED, _table.c.received_at < before)
        return {thread for (thread,) in await self._database.run(query)}

    def adding(self, thread: Thread, key: str, data: str) -> Executable:
        return self._adding.values(key=key, thread=thread.key, data=data, received_at=time.time())

    def handling(self, key: str) -> Executable:
        return update(_table).where(_table.c.key == key).values(data=None)
