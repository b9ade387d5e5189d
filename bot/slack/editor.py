"""Brings posted messages up to date. All sessions share one rate of edits, and progress gets what is left over."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from bot.slack.api import BAD_TOKEN, Slack, SlackRefused, SlackUnavailable
from bot.slack.sender import content_of
from bot.slack.tries import TRIES, is_rate_limit
from bot.slack.updating import update
from pipeline.report.wording.language import language_of
from storage.outbox import Item, Outbox
from storage.session import Thread

KEPT_FOR_BUTTONS = 15
"""Slack allows 50 edits a minute. Progress leaves this many for closing prompts."""
BETWEEN_PROGRESS = 60 / (50 - KEPT_FOR_BUTTONS)
POSTPONED = 10
"""Seconds until an edit that failed is tried again. Other messages are edited meanwhile."""

log = logging.getLogger(__name__)


class Editor:
    def __init__(self, outbox: Outbox, slack: Slack, is_leader: Callable[[], bool]) -> None:
        self._outbox = outbox
        self._slack = slack
        self._is_leader = is_leader
        self._woken = asyncio.Event()
        self._next_progress = 0.0
        self._failures: Counter[str | None] = Counter()

    def wake(self) -> None:
        self._woken.set()

    async def edit_next(self) -> None:
        """Makes one edit, or waits a little. Edits go one at a time, so an old one never lands on a newer one."""
        self._woken.clear()
        if item := await self._next():
            await self._edit(item)
        else:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), 1)

    async def _next(self) -> Item | None:
        if not self._is_leader():
            return None
        if item := await self._outbox.next_to_edit("close"):
            return item
        now = asyncio.get_running_loop().time()
        if now < self._next_progress or self._slack.rate_limit("chat.update").spare <= KEPT_FOR_BUTTONS:
            return None
        if item := await self._outbox.next_to_edit("progress"):
            self._next_progress = now + BETWEEN_PROGRESS * self._slack.second
        return item

    async def _edit(self, item: Item) -> None:
        try:
            stubborn = self._failures[item.ts] >= TRIES
            await update(self._slack, item.place[0], item.ts, content_of(item), stubborn=stubborn)
        except (SlackUnavailable, SlackRefused) as error:
            if isinstance(error, SlackUnavailable) or str(error) in BAD_TOKEN:
                self._failures[item.ts] += isinstance(error, SlackUnavailable) and not is_rate_limit(error)
                await self._outbox.postpone(item, POSTPONED * self._slack.second)
                await asyncio.sleep(getattr(error, "retry_after", 0) or 2 * self._slack.second)
                return
            log.info("Slack refused an edit of %s (%s)", item.key, error)
        except Exception:
            log.exception("The edit of %s failed, and is dropped so that others can be made", item.key)
        del self._failures[item.ts]
        if not await self._outbox.shown(item, item.ts):
            # The session was deleted during the edit, which may have put back the buttons that were taken off.
            await self._outbox.mark_deleted(Thread.of(item.thread), language_of(content_of(item).text))
