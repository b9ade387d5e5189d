"""aiosqlite, with one hand-over to its thread for each statement.

Its own cursor takes four: to open, execute, fetch and close. Each waits its turn on a busy event loop, and a write
that returns rows keeps the database locked until the third.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Self

import aiosqlite


async def connect(path: Path) -> aiosqlite.Connection:
    return await _Connection(path)


def _open(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA secure_delete=ON")
    return connection


class _Connection(aiosqlite.Connection):
    def __init__(self, path: Path) -> None:
        super().__init__(partial(_open, path), iter_chunk_size=64)
        # A connection that is left open must not keep the process from ending.
        self._thread.daemon = True

    def cursor(self) -> "_Cursor":  # type: ignore[override]
        return _Cursor(self)

    async def with_cursor(self, work: Callable[[sqlite3.Cursor], None]) -> None:
        def in_thread() -> None:
            with closing(self._conn.cursor()) as cursor:
                work(cursor)

        await self._execute(in_thread)  # type: ignore[no-untyped-call]


class _Cursor:
    """As much of a cursor as SQLAlchemy uses. The real one is closed by the time that a statement returns."""

    def __init__(self, connection: _Connection) -> None:
        self._connection = connection
        self._rows: list[Any] = []
        self.description: object = None

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Any = ()) -> None:
        await self._connection.with_cursor(lambda cursor: self._keep(cursor.execute(sql, parameters)))

    async def executemany(self, sql: str, parameters: Any) -> None:
        await self._connection.with_cursor(lambda cursor: self._keep(cursor.executemany(sql, parameters)))

    async def fetchall(self) -> list[Any]:
        return self._rows

    async def close(self) -> None:
        pass

    def _keep(self, cursor: sqlite3.Cursor) -> None:
        self._rows = cursor.fetchall()
        self.description, self.rowcount, self.lastrowid = cursor.description, cursor.rowcount, cursor.lastrowid
