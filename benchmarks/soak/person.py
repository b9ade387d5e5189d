"""Somebody who follows a script to its end, and clicks stray buttons on the way."""

import asyncio
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from benchmarks.soak.script import CHECKS, QUICK, STRAY_CLICKS, Script, brings_a_file
from benchmarks.soak.tally import Tally
from bot.sandbox.slack import Message, Slack, Thread
from storage.retention import delete_session
from storage.session import Session
from storage.session import Thread as StoredThread
from storage.store import Store

_FORWARD = ("skip", "approve", "check", "resume")
_STRAY = (*_FORWARD, "stop", "evidence", "download", "watch")
_LASTING = {"evidence", "update"}
"""A message with one of these rightly keeps its buttons."""


class Person:
    """They repeat what Slack could not deliver, and never what the bot acknowledged."""

    def __init__(self, slack: Slack, store: Store, chance: random.Random, tally: Tally) -> None:
        self.deleted: str | None = None
        """The id of the session that they deleted."""
        self._slack = slack
        self._store = store
        self._chance = chance
        self._tally = tally
        self._script = Script.drawn(chance)
        self._requests: list[str] = []
        """When each request of the present session was made."""
        self._answers = self._files = self._downloads = 0
        """How many it is owed."""
        self._clicked: set[str] = set()

    async def play(self, within: float) -> None:
        self.thread: Thread = await self._slack.mention(self._script.opening, channel=self._slack.add_channel())
        try:
            async with asyncio.timeout(within):
                await self._follow(self._script)
            self._tally.counts["sessions answered"] += 1
        except TimeoutError:
            self._tally.damage.append(f"Lost or stuck:\n{self.thread.transcript}")

    def damage(self) -> Iterator[str]:
        """What is wrong with the thread, once all is quiet."""
        messages = self._of_the_session()
        posts = [message for message in messages if not message.files]
        seen: Counter[object] = Counter(str(it.body.get("metadata")) for it in posts)
        # After Stop and Resume, a line or an outline is rightly posted again, under a new key.
        if not any("resume" in message.history[0].actions for message in posts):
            seen.update((bisect_left(self._requests, it.ts), it.notification) for it in posts)
        answers, files = self._received()
        if max(seen.values(), default=0) > 1 or answers > self._answers or files > self._files + self._downloads:
            yield "Doubled"
        lasting = [it for it in posts if _LASTING.intersection(it.actions)]
        if sum(bool(message.actions) for message in self.thread.bot_messages) > len(lasting):
            yield "A live button is left"

    async def _follow(self, script: Script) -> None:
        await self._ask(script.opening, self.thread.root)
        if script.deletes_after is None or script.sequel == "watch":
            await self._get_the_answer()
            self._tally.counts["checks"] += script.opening in CHECKS
        if script.deletes_after is not None:
            if script.sequel == "watch":
                await self._start_a_watch()
            await self._delete_and_ask_again(script.deletes_after, amid_a_watch=script.sequel == "watch")
        elif script.sequel == "watch":
            await self._see_the_watch_through(await self._start_a_watch())
        elif script.sequel == "check":
            await self._ask(script.check)
            await self._get_the_answer()
            self._tally.counts["checks"] += 1

    async def _ask(self, request: str, sent: Message | None = None) -> None:
        await self._deliver(sent or await self.thread.reply(request, mention=True))
        self._answers += 1
        self._files += brings_a_file(request)

    async def _deliver(self, message: Message) -> None:
        self._requests.append(message.ts)
        while not any(delivery.acked for delivery in message.deliveries):
            await asyncio.sleep(2)
            await message.redeliver()

    async def _get_the_answer(self) -> None:
        await asyncio.gather(self._go_to_the_answer(), self._click_strays())

    async def _go_to_the_answer(self) -> None:
        while True:
            answers, files = self._received()
            if answers >= self._answers and files >= self._files:
                return
            for message in (it for it in self._of_the_session() if it.ts not in self._clicked):
                action = next((action for action in _FORWARD if action in message.actions), None)
                if action and (await message.click(action)).acked:
                    self._clicked.add(message.ts)
                    if action == "resume":
                        stopped = message.notification.startswith(("*Stopped", "*已停止"))
                        self._tally.counts[f"pauses resumed after {'Stop' if stopped else 'a fault'}"] += 1
            await asyncio.sleep(0.3)

    async def _click_strays(self) -> None:
        """Any button that the thread has ever shown, be it live, outdated or of the deleted session."""
        for _ in range(self._chance.randint(0, STRAY_CLICKS)):
            await asyncio.sleep(self._chance.uniform(0, 2))
            first_versions = [message.history[0] for message in self.thread.bot_messages]
            shown = ((it, action) for it in first_versions for action in it.actions)
            if buttons := [(it, action) for it, action in shown if action in _STRAY and not self._cancels(it, action)]:
                message, action = self._chance.choice(buttons)
                self._downloads += action == "download" and message.ts > self._requests[0]
                self._tally.counts["stray clicks"] += 1
                await (message.pick("Markdown") if action == "download" else message.click(action))

    def _cancels(self, message: Message, action: str) -> bool:
        """Stop on the offer of a check, or of an update, drops it. There would be no answer left to wait for."""
        return action == "stop" and ("check" in message.actions or ("approve" in message.actions and self._answers > 1))

    async def _start_a_watch(self) -> Message:
        """Its card, once its first run has been asked for."""
        await self._deliver(await self.thread.reply("watch this daily", mention=True))
        await self._press("watch")
        self._tally.counts["watches"] += 1
        return await self._press("look_now")

    async def _see_the_watch_through(self, card: Message) -> None:
        await self._until(lambda: "renew" in card.now.actions)
        session = await self._session()
        visits = await self._store.visits.all(session.id)
        changed = any(visit.changes for visit in visits)
        outcome = "found changes" if changed else "found none" if visits else "failed"
        self._tally.counts[f"visits that {outcome}"] += 1
        if changed or not visits:
            await self._until(lambda: self._of_the_session()[-1].ts > card.ts)
        await self._press("unwatch")
        if changed and not session.quick:
            self._requests.append((await self._press("update")).ts)
            self._answers, self._files = self._answers + 1, self._files + 1
            await self._get_the_answer()
            self._tally.counts["updates of a report"] += 1

    async def _delete_and_ask_again(self, after: float, *, amid_a_watch: bool) -> None:
        session = await self._session()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.sleep(after) if amid_a_watch else self._go_to_the_answer(), after)
        await delete_session(self._store.database, session.id)
        self.deleted = session.id
        self._tally.counts["deletions"] += 1
        await asyncio.sleep(1)
        self._requests, self._answers, self._files, self._downloads = [], 0, 0, 0
        await self._ask(QUICK)
        await self._get_the_answer()

    async def _press(self, action: str) -> Message:
        while True:
            message = next((it for it in self._of_the_session() if action in it.actions), None)
            if message and (await message.click(action)).acked:
                return message
            await asyncio.sleep(0.3)

    async def _until(self, holds: Callable[[], bool]) -> None:
        while not holds():  # noqa: ASYNC110
            await asyncio.sleep(0.3)

    async def _session(self) -> Session:
        thread = StoredThread(channel=self.thread.channel, ts=self.thread.ts)
        while (session := await self._store.sessions.in_thread(thread)) is None:  # noqa: ASYNC110
            await asyncio.sleep(0.3)
        return session

    def _of_the_session(self) -> list[Message]:
        return [message for message in self.thread.bot_messages if message.ts > self._requests[0]]

    def _received(self) -> tuple[int, int]:
        """Answers and files."""
        messages = self._of_the_session()
        return sum("evidence" in it.actions for it in messages), sum(len(it.files) for it in messages)
