"""The stand-ins serve from a thread of their own, since a command needs the main thread for its signals."""

import logging
import os
from contextlib import asynccontextmanager

import pytest
from anyio.from_thread import start_blocking_portal

from bot.sandbox.services import Services
from pipeline.clients import retries
from tests.bot.cli.shell import Shell

_THEIRS = ("FOOTNOTE_", "SLACK_", "OPENAI_", "DEEPSEEK_", "TAVILY_", "FORCE_COLOR", "NO_COLOR", "COLUMNS")


@pytest.fixture
def portal():
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture
def services(portal):
    @asynccontextmanager
    async def serving():
        async with Services() as services:
            yield services

    with portal.wrap_async_context_manager(serving()) as services:
        yield services


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A shell in an empty folder, with none of the developer's settings or sessions."""
    for name in list(os.environ):
        if name.upper().startswith(_THEIRS) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    # A command sets up logging for its whole process, which here is pytest's.
    monkeypatch.setattr("bot.logs.configure_logs", _keep_logs)
    monkeypatch.setattr("bot.cli.terminal.session.configure_logs", _keep_logs)
    monkeypatch.setattr("bot.cli.setup.init.configure_logs", _keep_logs)
    monkeypatch.setattr(retries, "log", logging.Logger("retries"))
    shell = Shell(monkeypatch)
    shell.set(FOOTNOTE_DATA_DIR=str(tmp_path / "data"))
    yield shell
    shell.close()


@pytest.fixture
def shell(bare, services):
    """A shell whose settings point at the stand-ins."""
    bare.set(**services.environment(), FOOTNOTE_FORMATS="md", FOOTNOTE_PATIENCE="0.2", FOOTNOTE_SEARCH_RATE="100000")
    return bare


def _keep_logs(*_):
    pass
