import logging

import pytest

from bot.sandbox.services import Services
from tests.bot.team import Bot


@pytest.fixture
async def services():
    async with Services() as services:
        yield services


@pytest.fixture
async def bot(services, tmp_path, caplog):
    """Not started yet. A test fails if the bot logs an error, unless it clears the log."""
    bot = Bot(services, tmp_path / "data")
    yield bot
    await bot.stop()
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
async def slack(bot):
    return await bot.start()
