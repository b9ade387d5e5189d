"""A team in the Slack stand-in, with the real bot installed, and the steps that most stories share."""

import asyncio
import json
from collections import Counter
from contextlib import AsyncExitStack

from dbos import DBOS

from bot.sandbox import scripted
from bot.settings import load_settings
from bot.slack.running import running

QUEUES = "Compare PostgreSQL and SQLite for a job queue in 2 subtopics"
QUEUES_ZH = "对比 PostgreSQL 和 SQLite 做任务队列，分2个子主题"
SPEED = "How many jobs per second can a SQLite job queue handle?"
SPEEDUP = 100
"""Slack's minute passes this many times faster, for the stand-in and the bot alike."""


def environment(services, folder, **settings):
    """Keywords are settings without their FOOTNOTE_ prefix, or whole names in capitals."""
    services.slack.rates.time_scale = 1 / SPEEDUP
    brisk = {"share_of_slack_rate": SPEEDUP, "model_rate": 10**6, "search_rate": 10**6, "patience": 20}
    given = {"data_dir": folder, "formats": "md", "sessions_per_hour": 100, **brisk, **settings}
    named = {name if name.isupper() else f"FOOTNOTE_{name.upper()}": str(value) for name, value in given.items()}
    return services.environment() | named


class Bot:
    """The bot in the test's own process."""

    def __init__(self, services, folder):
        self._services, self._folder = services, folder
        self._stack = AsyncExitStack()

    async def start(self, http=None, **settings):
        """Starts it, or restarts it, and returns the Slack that it serves."""
        await self.stop()
        self.settings = load_settings(environment(self._services, self._folder, **settings))
        self.store = await self._stack.enter_async_context(running(self.settings, http))
        if not http:
            await self._services.slack.wait_for_connections()
        return self._services.slack

    async def stop(self):
        await self._stack.aclose()
        await self._services.slack.wait_for_connections(0)

    async def idle(self):
        """Waits until no turn or job is queued or running, so that a test can say what did not happen."""
        quiet = 0
        while quiet < 3:
            busy = await DBOS.list_workflows_async(status=["ENQUEUED", "PENDING"], limit=1)
            quiet = 0 if busy else quiet + 1
            await asyncio.sleep(0.05)

    async def session(self):
        (listed,) = await self.store.sessions.latest(2)
        return listed.session


def at(stage):
    """Matches the model calls of a stage."""
    return lambda call: scripted.stage_of(call.arguments["messages"]) == stage


def paid(services):
    return len(services.model.calls) + len(services.tavily.calls)


def repeated(calls):
    """The requests that were answered more than once."""
    answered = Counter(json.dumps(call.arguments, sort_keys=True) for call in calls if call.status == 200)
    return [request[-300:] for request, times in answered.items() if times > 1]


async def outline_of(thread):
    """Skips the questions, and returns the first outline."""
    await (await thread.wait_for_button("skip")).click("skip")
    return await thread.wait_for_button("approve")


async def report_of(thread):
    """Skips the questions, approves the outline, and returns the final message once the files are there."""
    await (await outline_of(thread)).click("approve")
    await thread.wait_for_file(".md")
    return await thread.wait_for_button("evidence")


async def closed(thread, message):
    """The message once its buttons are gone."""
    return await thread.until(lambda: None if message.now.actions else message.now, what="buttons to go")


async def download(thread, report, label):
    before = len(thread.files)
    await report.pick(label)
    return (await thread.until(lambda: thread.files[before:], what=label))[0]


def showing(thread, text):
    return [message for message in thread.bot_messages if text in message.text]
