"""A real PostgreSQL of the test's own. A test module imports the fixture: `from tests.postgres import postgres`."""

import os

import pytest

from benchmarks.postgres import pg_ctl, temporary_postgres


@pytest.fixture
async def postgres():
    if pg_ctl() is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    async with temporary_postgres() as server:
        yield server
