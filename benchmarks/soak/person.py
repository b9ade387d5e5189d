"""Somebody who takes one session to its answer, clicks stray buttons on the way, and may delete it and ask again."""

import asyncio
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from benchmarks.soak.tally import Tally
from bot.sandbox.slack import Message, Slack, Thread
from storage.retention import delete_session
from storage.session import Thread as StoredThread
from storage.store import Store

QUICK = "quick: How many jobs per second can a SQLite job queue handle?"
QUESTIONS = {
    QUICK: 11,
    "快速：SQLite 任务队列每秒能处理多少任务？": 4,
    "How many jobs per second can a SQLite job queue handle?": 3,
    "Compare PostgreSQL and SQLite for a job queue in 2 subtopics": 2,
}
"""With their weights."""
DELETED_SHARE = 0.15
STRAY_CLICKS = 3
"""The most in one session."""
_FORWARD = ("skip", "approve", "resume")
_STRAY = (*_FORWARD, "stop", "evidence", "download")


class Person:
    """They repeat what Slack could not deliver, and never what the bot acknowledged."""

    def __init__(self, slack: Slack, store: Store, chance: random.Random, tally: Tally) -> None:
        self.deleted: str | None = None
        """The id of the session that they deleted."""
        self._slack = slack
        self._store = store
        self._chance = chance
        self._tally = tally
        (self._question,) = chance.choices(list(QUESTIONS), list(QUESTIONS.values()))
        self._deletes_after = chance.uniform(0, 6) if chance.random() < DELETED_SHARE else None
        self._strays = [chance.uniform(0, 2) for _ in range(chance.randint(0, STRAY_CLICKS))]
        self._clicks: Counter[str] = Counter()

    async def play(self, within: float) -> None:
        self.thread: Thread = await self._slack.mention(self._question, channel=self._slack.add_channel())
        self._asked = self.thread.root
        try:
            async with asyncio.timeout(within):
                await self._deliver(self._asked)
                if self._deletes_after is not None:
                    await self._delete_and_ask_again(self._deletes_after)
                await asyncio.gather(self._go_to_the_answer(), self._click_strays())
            self._tally.counts["sessions answered"] += 1
        except TimeoutError:
            self._tally.damage.append(f"Lost or stuck:\n{self.thread.transcript}")

    def damage(self) -> Iterator[str]:
        """What is wrong with the thread, once all is quiet."""
        messages = self._since_the_question()
        posts = [message for message in messages if not message.files]
        # After Stop and Resume, a line or an outline is rightly posted again, under a new key.
        stopped = any("resume" in message.history[0].actions for message in posts)
        seen = Counter(str(it.body.get("metadata")) if stopped else it.notification for it in posts)
        answers = [message for message in posts if "evidence" in message.actions]
        files = sum(len(message.files) for message in messages)
        if max(seen.values(), default=0) > 1 or len(answers) > 1 or files > self._has_files + self._clicks["download"]:
            yield "Doubled"
        if sum(bool(message.actions) for message in self.thread.bot_messages) > len(answers):
            yield "A live button is left"

    @property
    def _has_files(self) -> bool:
        return not self._question.startswith(("quick", "快速"))

    def _since_the_question(self) -> list[Message]:
        return [message for message in self.thread.bot_messages if message.ts > self._asked.ts]

    async def _deliver(self, message: Message) -> None:
        while not any(delivery.acked for delivery in message.deliveries):
            await asyncio.sleep(2)
            await message.redeliver()

    async def _go_to_the_answer(self) -> None:
        clicked: set[str] = set()
        while True:
            messages = self._since_the_question()
            if any("evidence" in it.actions for it in messages) and self._has_files <= any(it.files for it in messages):
                return
            for message in (it for it in messages if it.ts not in clicked):
                action = next((action for action in _FORWARD if action in message.actions), None)
                if action and (await message.click(action)).acked:
                    clicked.add(message.ts)
                    if action == "resume":
                        stopped = message.notification.startswith(("*Stopped", "*已停止"))
                        self._tally.counts[f"pauses resumed after {'Stop' if stopped else 'a fault'}"] += 1
            await asyncio.sleep(0.3)

    async def _click_strays(self) -> None:
        """Any button that the thread has ever shown, be it live, outdated or of the deleted session."""
        for wait in self._strays:
            await asyncio.sleep(wait)
            first_versions = [message.history[0] for message in self.thread.bot_messages]
            if buttons := [(it, action) for it in first_versions for action in it.actions if action in _STRAY]:
                message, action = self._chance.choice(buttons)
                self._clicks[action] += message.ts > self._asked.ts
                self._tally.counts["stray clicks"] += 1
                await (message.pick("Markdown") if action == "download" else message.click(action))

    async def _delete_and_ask_again(self, after: float) -> None:
        thread = StoredThread(channel=self.thread.channel, ts=self.thread.ts)
        while (session := await self._store.sessions.in_thread(thread)) is None:  # noqa: ASYNC110
            await asyncio.sleep(0.3)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._go_to_the_answer(), after)
        await delete_session(self._store.database, session.id)
        self.deleted = session.id
        self._tally.counts["deletions"] += 1
        await asyncio.sleep(1)
        self._question, self._asked = QUICK, await self.thread.reply(QUICK, mention=True)
        await self._deliver(self._asked)
