"""`footnote serve` on SQLite, and a person who uses it through the Slack stand-in."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.sandbox.slack import Message, Thread
from performance.process import Process, started
from performance.rig import Rig, Run

QUESTION = "Compare Ollama, vLLM and LMDeploy for serving a language model"
PATIENCE = 900
PRODUCTION_RATE = 1_000
"""Tavily's requests a minute."""

_SETTINGS = {
    # This copy of the code is measured, even if another is installed.
    "PYTHONPATH": str(Path(__file__).resolve().parents[2]),
    "FOOTNOTE_SEARCH_RATE": str(PRODUCTION_RATE),
    "FOOTNOTE_SESSIONS_PER_HOUR": "100000",
    "FOOTNOTE_DAILY_BUDGET": "100000",
    "FOOTNOTE_DAILY_TOKENS": "10000000000",
}


@asynccontextmanager
async def serving(rig: Rig, **settings: str) -> AsyncIterator[Process]:
    async with started([sys.executable, "-m", "bot.cli", "serve"], rig.environment() | _SETTINGS | settings) as bot:
        await rig.slack.wait_for_connections(within=300)
        yield bot
    await rig.slack.wait_for_connections(0)


async def outline_in(thread: Thread) -> Message:
    """Skips the questions, if there are any."""
    message = await _offering(thread, "skip", "approve")
    if "skip" in message.actions:
        await message.click("skip")
    return await _offering(thread, "approve")


async def report_in(thread: Thread, *, with_pdf: bool = True) -> None:
    answer = await _offering(thread, "evidence")
    if with_pdf:
        files = (await thread.wait_for(after=answer, within=PATIENCE)).files
        if not any(file.name.endswith(".pdf") for file in files):
            raise RuntimeError(f"No PDF followed the answer:\n{thread.transcript}")


async def research(rig: Rig, question: str, review: float = 0) -> Run:
    """From the mention to the PDF in the thread, less the `review` seconds for which the outline waits."""
    began = time.monotonic()
    thread = await rig.slack.mention(question)
    outline = await outline_in(thread)
    await asyncio.sleep(review)
    await outline.click("approve")
    await report_in(thread)
    return rig.take_run(time.monotonic() - began - review)


async def ask_quickly(rig: Rig, question: str) -> Run:
    """From the mention to the answer, which comes without files."""
    began = time.monotonic()
    await report_in(await rig.slack.mention(f"quick: {question}"), with_pdf=False)
    return rig.take_run(time.monotonic() - began)


async def follow_up(rig: Rig, question: str) -> Run:
    """From a question about a quick answer to its own answer, which must need no search."""
    thread = await rig.slack.mention(f"quick: {question}")
    await report_in(thread, with_pdf=False)
    rig.take_run(0)
    began = time.monotonic()
    await _offering(thread, "evidence", after=await thread.reply("Why does that matter?", mention=True))
    run = rig.take_run(time.monotonic() - began)
    if run.searches:
        raise RuntimeError(f"The follow-up searched:\n{thread.transcript}")
    return run


async def _offering(thread: Thread, *buttons: str, after: Message | None = None) -> Message:
    message = await thread.wait_for(lambda each: {*buttons, "resume"} & {*each.actions}, after=after, within=PATIENCE)
    if "resume" in message.actions:
        raise RuntimeError(f"The session paused:\n{thread.transcript}")
    return message
