"""The connection to SQLite or PostgreSQL. Statements outlast a short outage, so each must be safe to repeat."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import stamina
from sqlalchemy import URL, Connection, Executable, Row, Table, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from storage.pools import OUTAGE_SECONDS, FilePool, ServerPool

_IN_THE_BACKGROUND = 2
_MIGRATION_LOCK = 0x466F6F74
_READ_ONLY = "25006"
"""What PostgreSQL answers during a failover, and on some hosts while its disk is full."""
_PASSING_ON_SQLITE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PROTOCOL,
)

T = TypeVar("T")


class Conflict(Exception):
    """The row that a transaction was based on has changed since it was read."""


class NewerSchema(Exception):
    """The database was written by a later release."""


def is_outage(error: BaseException) -> bool:
    """Whether the disk or the server is at fault, so that the same statement may work later."""
    if not isinstance(error, DBAPIError):
        return False
    if isinstance(error.orig, sqlite3.Error):
        # SQLite reports faulty SQL with the same class. The low byte of its code is the kind of fault.
        return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in _PASSING_ON_SQLITE
    return isinstance(error, OperationalError | InterfaceError) or getattr(error.orig, "sqlstate", "") == _READ_ONLY


class Database:
    def __init__(self, url: URL) -> None:
        self.on_sqlite = url.get_backend_name() == "sqlite"
        self._pool = FilePool(url) if self.on_sqlite else ServerPool(url)
        self._background = asyncio.Semaphore(_IN_THE_BACKGROUND)
        self._place: AbstractAsyncContextManager[None] = nullcontext()

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(path)))

    @classmethod
    def on_server(cls, url: str) -> "Database":
        return cls(make_url(url).set(drivername="postgresql+psycopg"))

    def in_background(self) -> "Database":
        """The same database through a few of its connections, so that people's messages never queue behind research."""
        view = copy(self)
        view._place = self._background
        return view

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An insert that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self.on_sqlite else postgresql.insert(table)

    async def run(self, statement: Executable, *values: Mapping[str, object]) -> Sequence[Row[*tuple[Any, ...]]]:
        """Building a statement costs more than running it, so frequent ones are built once and given `values`."""

        def work(connection: Connection) -> Sequence[Row[*tuple[Any, ...]]]:
            result = connection.execute(statement, list(values) or None)
            return result.all() if result.returns_rows else []

        return await _outlasting_outages(partial(self._attempt, work))

    async def transaction(self, statements: Sequence[Executable], guard: Executable | None = None) -> None:
        """All of the statements or none. Raises `Conflict` if `guard`, which runs first, returns no row."""

        def work(connection: Connection) -> None:
            connection.execution_options(isolation_level="SERIALIZABLE" if self.on_sqlite else "READ COMMITTED")
            if guard is not None and not connection.execute(guard).all():
                raise Conflict
            for statement in statements:
                connection.execute(statement)
            connection.commit()

        await _outlasting_outages(partial(self._attempt, work))

    async def answers(self) -> bool:
        try:
            await asyncio.wait_for(self.run(text("SELECT 1")), 3)
        except (TimeoutError, OperationalError):
            return False
        return True

    async def migrate(self) -> None:
        await self._pool.run(self._upgrade)

    async def close(self) -> None:
        await self._pool.close()

    async def _attempt(self, work: Callable[[Connection], T]) -> T:
        async with self._place:
            return await self._pool.run(work)

    def _upgrade(self, connection: Connection) -> None:
        from alembic import command, config, script, util

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        # One transaction under a lock: processes that start together take turns, and a crash leaves no half schema.
        connection.execute(text("BEGIN IMMEDIATE" if self.on_sqlite else "BEGIN"))
        if not self.on_sqlite:
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
        try:
            command.upgrade(settings, "head")
        except util.CommandError as error:
            if isinstance(error.__cause__, script.revision.ResolutionError):
                raise NewerSchema from error
            raise
        connection.execute(text("COMMIT"))


async def _outlasting_outages(attempt: Callable[[], Awaitable[T]]) -> T:
    # Setting up the retries costs as much as a statement, so the first try does without.
    try:
        return await attempt()
    except DBAPIError as error:
        if not is_outage(error):
            raise
    return await stamina.AsyncRetryingCaller(attempts=None, timeout=OUTAGE_SECONDS, wait_max=2)(is_outage, attempt)
