"""A real PostgreSQL in a temporary folder, which can be stopped or kept from writing."""

import asyncio
import os
import shutil
import socket
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg


class Postgres:
    def __init__(self, folder: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self._port = spare.getsockname()[1]
        self.url = f"postgresql://footnote@127.0.0.1:{self._port}/postgres"
        self._folder = folder
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)

    async def create(self) -> None:
        await self._run("initdb", "-o", "--username=footnote --auth=trust --encoding=UTF8 --no-locale --no-sync")

    async def start(self) -> None:
        await self._run("start", "-l", "log", "-o", f"-p {self._port} -h 127.0.0.1 -k ''")

    async def stop(self) -> None:
        await self._run("stop", "-m", "immediate")

    @asynccontextmanager
    async def read_only(self) -> AsyncIterator[None]:
        async with await psycopg.AsyncConnection.connect(self.url, autocommit=True) as connection:
            await connection.execute("ALTER SYSTEM SET default_transaction_read_only = on")
            await self._run("reload")
            try:
                yield
            finally:
                await connection.execute("ALTER SYSTEM RESET default_transaction_read_only")
                await self._run("reload")

    async def _run(self, *arguments: str) -> None:
        command = [str(pg_ctl()), "-s", "-D", "data", *arguments]
        await asyncio.to_thread(subprocess.run, command, cwd=self._folder, user=self._user, check=True)


def pg_ctl() -> str | Path | None:
    return shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)


@asynccontextmanager
async def temporary_postgres() -> AsyncIterator[Postgres]:
    with TemporaryDirectory() as folder:
        server = Postgres(folder)
        await server.create()
        await server.start()
        try:
            yield server
        finally:
            await server.stop()
