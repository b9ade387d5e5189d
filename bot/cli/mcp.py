"""`footnote mcp`."""

import asyncio
import os
from contextlib import aclosing

from bot.cli.exits import on_signal, run


def mcp() -> None:
    """Serve checked research to other agents, over MCP on stdio."""
    run(_serve())


async def _serve() -> None:
    from bot.logs import configure_logs
    from bot.mcp.server import build_server
    from bot.mcp.sessions import ClientSessions
    from bot.settings import load_settings
    from bot.store import store_of
    from bot.work.local import local_attempts

    settings = load_settings()
    configure_logs(settings)
    ending = asyncio.Event()
    on_signal(ending.set)
    async with (
        store_of(settings) as store,
        local_attempts(store, settings) as attempts,
        aclosing(ClientSessions(attempts, settings)) as sessions,
    ):
        serving = asyncio.create_task(build_server(sessions).run_stdio_async())
        serving.add_done_callback(lambda _: ending.set())
        await ending.wait()
    if not serving.done():
        os._exit(0)  # The SDK's thread that reads standard input cannot be interrupted.
    serving.result()
