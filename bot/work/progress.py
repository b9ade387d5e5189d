"""Collects a job's progress and has it shown now and then. A failure to show it never fails the job."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from pipeline.values.progress import Progress
from pipeline.values.usage import Usage

STILL_SECONDS = 10
"""How often the clock and the spend are shown when no stage has changed."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class JobProgress:
    parts: Mapping[str, Progress] = field(default_factory=dict)
    seconds: int = 0
    spent: Usage | None = None


class ProgressReporter:
    def __init__(self, show: Callable[[JobProgress], Awaitable[None]] | None = None, every: float = 1) -> None:
        self._show = show
        self._every = every
        self._parts: dict[str, Progress] = {}

    def update(self, progress: Progress) -> None:
        self._parts[progress.part] = progress

    @asynccontextmanager
    async def reporting(self, spent: Callable[[], Usage]) -> AsyncIterator[None]:
        if (show := self._show) is None:
            yield
            return
        started, ended = time.monotonic(), asyncio.Event()

        def current() -> JobProgress:
            return JobProgress(dict(self._parts), int(time.monotonic() - started), spent())

        async def try_to_show(progress: JobProgress) -> None:
            try:
                await show(progress)
            except Exception as error:
                log.warning("The progress could not be shown: %r", error)

        async def keep_showing() -> None:
            shown = None
            while not ended.is_set():
                now = current()
                if shown is None or now.parts != shown.parts or now.seconds - shown.seconds >= STILL_SECONDS:
                    await try_to_show(shown := now)
                with suppress(TimeoutError):
                    await asyncio.wait_for(ended.wait(), self._every)
            await try_to_show(current())

        showing = asyncio.create_task(keep_showing())
        try:
            yield
        finally:
            ended.set()
            await showing
