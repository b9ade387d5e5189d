"""Background tasks that end with the process. None holds anything that a restart could lose."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable, Coroutine

log = logging.getLogger(__name__)


async def cancel_all(tasks: set[asyncio.Task[object]]) -> None:
    """Each task must leave the set as it ends. One cancellation can be lost, in `wait_for` or in a library."""
    while tasks:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=0.5)


class BackgroundTasks:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[object]] = set()
        self._closed = False

    def start(self, work: Coroutine[object, object, object]) -> None:
        if self._closed:
            work.close()
            return
        # A fresh context, or DBOS would treat a task that a step starts as part of that step.
        task = asyncio.create_task(work, context=contextvars.Context())
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def repeat(self, work: Callable[[], Awaitable[object]], every: float) -> None:
        async def for_ever() -> None:
            while True:
                try:
                    await work()
                except Exception:
                    log.exception("A recurring task failed, and will run again")
                    await asyncio.sleep(1)
                await asyncio.sleep(every)

        self.start(for_ever())

    async def close(self) -> None:
        self._closed = True
        await cancel_all(self._tasks)

    def _ended(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)
