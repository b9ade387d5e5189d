"""A real PostgreSQL of the test's own. A test module imports the fixture: `from tests.postgres import postgres`."""

import asyncio
import os
import shutil
import socket
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


class Postgres:
    def __init__(self, control, folder):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self._port = spare.getsockname()[1]
        self.url = f"postgresql://footnote@127.0.0.1:{self._port}/postgres"
        self._control, self._folder = control, folder
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)

    async def create(self):
        await self._run("initdb", "-o", "--username=footnote --auth=trust --encoding=UTF8 --no-locale --no-sync")

    async def start(self):
        await self._run("start", "-l", "log", "-o", f"-p {self._port} -h 127.0.0.1 -k ''")

    async def stop(self):
        await self._run("stop", "-m", "immediate")

    async def _run(self, *arguments):
        command = [self._control, "-s", "-D", "data", *arguments]
        await asyncio.to_thread(subprocess.run, command, cwd=self._folder, user=self._user, check=True)


def _pg_ctl():
    return shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)


@pytest.fixture
async def postgres():
    if (control := _pg_ctl()) is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    with TemporaryDirectory() as folder:
        server = Postgres(control, folder)
        await server.create()
        await server.start()
        yield server
        await server.stop()
