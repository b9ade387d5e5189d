"""`footnote serve`."""

import asyncio
import gc
import os
import sys
import threading
from contextlib import AsyncExitStack
from typing import Annotated

import typer

from bot.cli.exits import fail, run, until_signal

CLOSING_SECONDS = 8


def serve(
    http: Annotated[
        int | None,
        typer.Option(metavar="PORT", min=1, max=65_535, help="Take Slack's events over HTTP, not in Socket Mode."),
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where --http listens.")] = "127.0.0.1",
) -> None:
    """Run the Slack bot."""
    run(_serve((host, http) if http else None))


async def _serve(http: tuple[str, int] | None) -> None:
    from bot.logs import configure_logs
    from bot.settings import load_settings
    from bot.slack.api import SlackUnavailable
    from bot.slack.running import running

    settings = load_settings()
    configure_logs(settings)
    stopping = asyncio.Event()
    async with AsyncExitStack() as stack:
        try:
            started = await until_signal(stack.enter_async_context(running(settings, http)), stopping.set)
        except SlackUnavailable as error:
            fail(f"Slack is not answering ({error}). Check the network, and SLACK_API_URL if it is set.")
        if started:
            _shorten_pauses()
            await stopping.wait()
        _leave_in(CLOSING_SECONDS)


def _shorten_pauses() -> None:
    """Whatever holds up the event loop holds up every acknowledgement to Slack."""
    # After each read or write the loop waits this long for a thread that is ranking passages.
    sys.setswitchinterval(0.0005)
    # A full collection would walk the SDKs' thousands of classes, which live as long as the process.
    gc.freeze()
    gc.set_threshold(20_000)


def _leave_in(seconds: float) -> None:
    """Nothing is lost by leaving at any moment, so a slow close is not waited for."""
    timer = threading.Timer(seconds, os._exit, [0])
    timer.daemon = True
    timer.start()
