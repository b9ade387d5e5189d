"""Pools of connections. Each lends one to a plain function, without holding up the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.ext.asyncio import create_async_engine

OUTAGE_SECONDS = 300
_CONNECTIONS = 8
_OPTIONS = {
    "isolation_level": "AUTOCOMMIT",
    "skip_autocommit_rollback": True,
    "pool_size": _CONNECTIONS,
    "max_overflow": 0,
    "pool_timeout": OUTAGE_SECONDS,
    "hide_parameters": True,
}

T = TypeVar("T")


class FilePool:
    """SQLite. The whole function runs in a thread, so the one write lock is never held while the event loop is busy.

    An async driver would pass each statement to its thread and back several times, which costs more than the SQL.
    """

    def __init__(self, url: URL) -> None:
        self._engine = create_engine(url, connect_args={"timeout": 30}, pool_use_lifo=True, **_OPTIONS)
        event.listen(self._engine, "connect", _tune_sqlite)
        self._threads = ThreadPoolExecutor(_CONNECTIONS, thread_name_prefix="sqlite")

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Work that has begun goes on to its end, even if the caller is cancelled."""

        def connected() -> T:
            with self._engine.connect() as connection:
                return work(connection)

        return await asyncio.get_running_loop().run_in_executor(self._threads, connected)

    async def close(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)
        self._engine.dispose()


class ServerPool:
    """PostgreSQL. Unlike a thread, a call to a server that has gone silent can be cancelled."""

    def __init__(self, url: URL) -> None:
        self._engine = create_async_engine(url, connect_args={"connect_timeout": 10}, **_OPTIONS)

    async def run(self, work: Callable[[Connection], T]) -> T:
        async with self._engine.connect() as connection:
            return await connection.run_sync(work)

    async def close(self) -> None:
        await self._engine.dispose()


def _tune_sqlite(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA journal_mode=WAL")
    cursor.execute("PRAGMA secure_delete=ON")
    cursor.close()
