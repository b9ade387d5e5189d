"""Follows a job's progress and has it shown now and then. Showing never holds up the job."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from bot.slack.blocks.progress import Standing
from pipeline.values.progress import Progress
from pipeline.values.usage import Usage

STILL_SECONDS = 10
"""How often the clock and the spend are shown when no stage has changed."""


class Watch:
    def __init__(self, show: Callable[[Standing], Awaitable[None]] | None = None, every: float = 1) -> None:
        self._show = show
        self._every = every
        self._parts: dict[str, Progress] = {}

    def note(self, progress: Progress) -> None:
        self._parts[progress.part] = progress

    @asynccontextmanager
    async def during(self, spent: Callable[[], Usage]) -> AsyncIterator[None]:
        if (show := self._show) is None:
            yield
            return
        started, ended = time.monotonic(), asyncio.Event()

        def standing() -> Standing:
            return Standing(dict(self._parts), int(time.monotonic() - started), spent())

        async def keep_showing() -> None:
            shown = None
            while not ended.is_set():
                now = standing()
                if shown is None or now.parts != shown.parts or now.seconds - shown.seconds >= STILL_SECONDS:
                    await show(shown := now)
                with suppress(TimeoutError):
                    await asyncio.wait_for(ended.wait(), self._every)
            await show(standing())

        showing = asyncio.create_task(keep_showing())
        try:
            yield
        finally:
            ended.set()
            await showing
