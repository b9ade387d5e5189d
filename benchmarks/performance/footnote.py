"""`footnote serve` on SQLite, and a person who uses it through the Slack stand-in."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.sandbox.slack import Message, Thread
from performance.process import Process, started
from performance.rig import Rig, Run

QUESTION = "Compare Ollama, vLLM and LMDeploy for serving a language model"
PATIENCE = 900
PRODUCTION_RATE = 1_000
"""Tavily's requests a minute."""

_SETTINGS = {
    "FOOTNOTE_SEARCH_RATE": str(PRODUCTION_RATE),
    "FOOTNOTE_SESSIONS_PER_HOUR": "100000",
    "FOOTNOTE_DAILY_BUDGET": "100000",
    "FOOTNOTE_DAILY_TOKENS": "10000000000",
}


@asynccontextmanager
async def serving(rig: Rig, **settings: str) -> AsyncIterator[Process]:
    async with started([sys.executable, "-m", "bot.cli", "serve"], rig.environment() | _SETTINGS | settings) as bot:
        await rig.slack.wait_for_connections(within=60)
        yield bot
    await rig.slack.wait_for_connections(0)


async def outline_in(thread: Thread) -> Message:
    """Skips the questions, if there are any."""
    message = await _offering(thread, "skip", "approve")
    if "skip" in message.actions:
        await message.click("skip")
    return await _offering(thread, "approve")


async def report_in(thread: Thread, *, with_pdf: bool = True) -> None:
    await _offering(thread, "evidence")
    if with_pdf:
        await thread.wait_for_file(".pdf", within=PATIENCE)


async def research(rig: Rig, question: str, review: float = 0) -> Run:
    """From the mention to the PDF in the thread, less the `review` seconds for which the outline waits."""
    began = time.monotonic()
    thread = await rig.slack.mention(question)
    outline = await outline_in(thread)
    shown = time.monotonic()
    await asyncio.sleep(review)
    await outline.click("approve")
    await report_in(thread)
    return rig.take_run(time.monotonic() - began - review, (shown, shown + review))


async def ask_quickly(rig: Rig, question: str) -> Run:
    """From the mention to the answer, which comes without files."""
    began = time.monotonic()
    await report_in(await rig.slack.mention(f"quick: {question}"), with_pdf=False)
    return rig.take_run(time.monotonic() - began)


async def _offering(thread: Thread, *buttons: str) -> Message:
    message = await thread.wait_for(lambda each: {*buttons, "resume"} & {*each.actions}, within=PATIENCE)
    if "resume" in message.actions:
        raise RuntimeError(f"The session paused:\n{thread.transcript}")
    return message
