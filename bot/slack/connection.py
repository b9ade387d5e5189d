"""The two ways for Slack to reach the app."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from bot.runtime.background import cancel_all
from bot.settings import SettingError
from bot.slack.api import Payload, Slack, SlackRefused

PING_SECONDS = 5
"""Also how long the SDK waits between tries to connect."""
LAST_REQUESTS_SECONDS = 2
"""How long a bot that is stopping waits for the requests that it has begun to take."""


async def check_app_token(slack: Slack, token: str) -> None:
    """The SDK would retry a rejected token for ever."""
    try:
        await slack.call("apps.connections.open", app_token=token)
    except SlackRefused as error:
        raise SettingError(
            f"Slack rejected SLACK_APP_TOKEN ({error}). It must be an xapp- token with connections:write."
        ) from None


@asynccontextmanager
async def socket_mode(app: AsyncApp, slack: Slack, token: str, on_connected: Callable[[], None]) -> AsyncIterator[None]:
    """`on_connected` is called for the first connection and for each one after it."""
    handler = AsyncSocketModeHandler(app, token, ping_interval=PING_SECONDS)
    handler.client.proxy = slack.client.proxy
    requests: set[asyncio.Task[object]] = set()

    async def on_frame(_client: object, frame: Payload, _text: str | None) -> None:
        if frame.get("type") == "hello":
            on_connected()

    async def on_request(_client: object, request: SocketModeRequest) -> None:
        """The SDK gives each a task, and would leave it running when it closes."""
        task = asyncio.current_task()
        assert task
        requests.add(task)
        task.add_done_callback(requests.discard)
        # The socket may have closed meanwhile. Slack then sends an event again, and the inbox knows it.
        with suppress(ConnectionError):
            await handler.handle(handler.client, request)

    handler.client.message_listeners.append(on_frame)
    handler.client.socket_mode_request_listeners = [on_request]
    watching = asyncio.create_task(_forget_dead_addresses(handler.client))
    try:
        await handler.connect_async()  # type: ignore[no-untyped-call]
        yield
    finally:
        watching.cancel()
        if requests:
            await asyncio.wait(requests, timeout=LAST_REQUESTS_SECONDS)
        await handler.close_async()  # type: ignore[no-untyped-call]
        await cancel_all(requests)


async def _forget_dead_addresses(client: SocketModeClient) -> None:
    """After a failed handshake the SDK tries the same address for ever. With none, it asks Slack for a new one."""
    while True:
        await asyncio.sleep(PING_SECONDS / 5)
        if not await client.is_connected():
            client.wss_uri = None


@asynccontextmanager
async def http_mode(app: AsyncApp, host: str, port: int, healthy: Callable[[], Awaitable[bool]]) -> AsyncIterator[None]:
    async def events(request: web.Request) -> web.Response:
        return await to_aiohttp_response(await app.async_dispatch(await to_bolt_request(request)))

    async def health(_: web.Request) -> web.Response:
        return web.Response(text="ok") if await healthy() else web.Response(status=503, text="no database")

    server = web.Application()
    server.add_routes([web.post("/slack/events", events), web.get("/health", health)])
    runner = web.AppRunner(server, access_log=None, shutdown_timeout=LAST_REQUESTS_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SettingError(f"--http {port} cannot be used: {error.strerror}.") from None
        yield
    finally:
        await runner.cleanup()
