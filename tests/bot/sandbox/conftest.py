import logging
import os

import pytest
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from bot.cli.sandbox import modes
from bot.sandbox.services import Services
from bot.settings import Settings, variable


@pytest.fixture
def unconfigured(monkeypatch, tmp_path):
    """No setting and no `.env`, so that the sandbox can never find a real key. Logging stays pytest's."""
    for name in list(os.environ):
        if name.upper() in map(variable, Settings.model_fields):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setattr(modes, "configure_logs", lambda *_: None)
    # DBOS would otherwise keep one test's captured stream, and flush it in the next.
    monkeypatch.setattr(logging.getLogger("dbos"), "handlers", [logging.NullHandler()])
    monkeypatch.chdir(tmp_path)


@pytest.fixture
async def stand_ins():
    """The stand-ins with no bot connected."""
    async with Services() as services:
        yield services


@pytest.fixture
def workspace(stand_ins):
    return stand_ins.slack


@pytest.fixture
def client(stand_ins):
    settings = stand_ins.environment()
    return AsyncWebClient(settings["SLACK_BOT_TOKEN"], base_url=settings["SLACK_API_URL"], retry_handlers=[])


@pytest.fixture
async def bolt(workspace, client):
    """A Bolt app with no listeners yet. It hears its own posts too."""
    known = AuthorizeResult.from_auth_test_response(auth_test_response=await client.auth_test(), bot_token=client.token)

    async def authorize():
        """Otherwise each of the first events would wait for an `auth.test` of its own, and they could change places."""
        return known

    # Without a name, Bolt reads the source of the whole call stack to make one up.
    return AsyncApp(
        name="test",
        client=client,
        authorize=authorize,
        signing_secret=workspace.app.signing_secret,
        ignoring_self_events_enabled=False,
    )


@pytest.fixture
def heard(bolt):
    """The body of every event that reaches the app."""
    bodies = []

    @bolt.middleware
    async def record(body, ack, next):
        if "event" not in body:
            return await next()
        bodies.append(body)
        return await ack()

    return bodies


@pytest.fixture
async def connect(workspace, bolt):
    handlers = []

    async def connect():
        handlers.append(AsyncSocketModeHandler(bolt, workspace.app.app_token))
        await handlers[-1].connect_async()
        await workspace.wait_for_connections(len(handlers))

    yield connect
    for handler in handlers:
        await handler.close_async()
