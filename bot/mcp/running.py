"""Leads one session to its end in the background, with nobody to ask."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock

from bot.conversation.outgoing import Paused, Proposal, Questions
from bot.logs import SESSION
from bot.work.driver import Driver, TakenOver
from bot.work.progress import JobProgress, ProgressReporter
from storage.session import SessionDeleted

PROGRESS_SECONDS = 0.5
CLOSING_SECONDS = 1
"""Clients kill a server that is still there two seconds after they have left."""

log = logging.getLogger(__name__)


class RunningSession:
    """It holds the session's lock while it runs, so that another client's server watches and does not take over."""

    def __init__(self, driver: Driver, lock: BaseFileLock, places: asyncio.Semaphore, *, is_new: bool) -> None:
        self.progress = JobProgress()
        self.queued = False
        self._driver = driver
        self._lock = lock
        self._places = places
        self._is_new = is_new
        self._leaving = False
        self.task = asyncio.create_task(self._run())

    async def leave(self) -> None:
        """Pauses the session. Calls in flight are paid for, so they get a moment to end and be stored."""
        self._leaving = True
        await self._driver.stop_spending()
        if not self.queued:
            await asyncio.wait([self.task], timeout=CLOSING_SECONDS)
        self._driver.abandon()
        self.task.cancel()
        await asyncio.wait([self.task])
        if self._driver.session.working:
            with suppress(SessionDeleted, TakenOver):
                await self._driver.click("stop")

    async def _run(self) -> None:
        SESSION.set(self._driver.session.id)
        try:
            self.queued = self._places.locked()
            await self._take_up()
            async with self._places:
                self.queued = False
                while not self._leaving and await self._step():
                    pass
        except (SessionDeleted, TakenOver):
            log.info("Another process has deleted the session or taken it over")
        finally:
            Path(self._lock.lock_file).unlink(missing_ok=True)  # noqa: ASYNC240
            self._lock.release()

    async def _take_up(self) -> None:
        """Stopping first ends any process that works on it without the lock, such as one on another machine."""
        driver = self._driver
        if driver.session.working and not self._is_new:
            await driver.click("stop")
        if driver.session.pause and not driver.session.pause.at_session_cap:
            await driver.click("resume")

    async def _step(self) -> bool:
        """Whether there was anything to do. A tool call approves the plan, and never a larger budget."""
        driver = self._driver
        if driver.session.working:
            await driver.work(ProgressReporter(self._keep, PROGRESS_SECONDS))
            return True
        match prompt := await driver.prompt():
            case Questions():
                await driver.click("skip")
            case Proposal():
                await driver.click("approve")
            case Paused() if prompt.may_write_up:
                await driver.click("write_up")
            case _:
                return False
        return True

    async def _keep(self, progress: JobProgress) -> None:
        self.progress = progress
