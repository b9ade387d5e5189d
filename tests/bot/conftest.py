import asyncio
import itertools
import logging
import shutil

import pytest
from dbos._event_loop import BackgroundEventLoop

from bot.sandbox.services import Services
from storage.results import Results
from storage.retention import delete_session
from tests.bot.team import Bot
from tests.logs import PACKAGES


@pytest.fixture(autouse=True, scope="session")
def workflows_wait_for_the_tests_event_loop():
    """pytest stops the loop between fixtures and their test, which a real process never does while the engine runs.

    DBOS would run a workflow that starts just then on a loop of its own, with the bot's locks and connections.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BackgroundEventLoop, "target_loop", lambda self: self._main_loop)
        yield


@pytest.fixture
async def services():
    async with Services() as services:
        yield services


@pytest.fixture(scope="session")
def used_folder(tmp_path_factory):
    """A data folder that the bot has started in before. Starting in an empty one takes two seconds more."""
    folder = tmp_path_factory.mktemp("data")

    async def start_once():
        async with Services() as services:
            bot = Bot(services, folder)
            await bot.start()
            await bot.stop()

    asyncio.run(start_once())
    return folder


@pytest.fixture
def folder(used_folder, tmp_path):
    return shutil.copytree(used_folder, tmp_path / "data")


@pytest.fixture
async def bot(services, folder, caplog):
    """Not started yet. A test fails if one of its libraries logs an error, unless it clears the log."""
    bot = Bot(services, folder)
    yield bot
    await bot.stop()
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert [record.getMessage() for record in errors if not record.name.startswith(PACKAGES)] == []


@pytest.fixture
async def slack(bot):
    return await bot.start()


@pytest.fixture
def delete_before_read(monkeypatch):
    """Has a session deleted just before the nth read of a result from now on. Returns a list that then gets its id."""

    def arrange(nth):
        reads, deleted, get = itertools.count(1), [], Results.get

        async def deleting(results, session, number):
            if next(reads) == nth and await delete_session(results.database, session):
                deleted.append(session)
            return await get(results, session, number)

        monkeypatch.setattr(Results, "get", deleting)
        return deleted

    return arrange
