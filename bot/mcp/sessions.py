"""The sessions that clients have started: starts them, takes them up again, and says where they stand."""

import asyncio
from contextlib import suppress

from filelock import FileLock, Timeout
from mcp.server.mcpserver.exceptions import ToolError

from bot.conversation.events import Said
from bot.conversation.outgoing import Notice, Outgoing
from bot.mcp.results import Result
from bot.mcp.running import RunningSession
from bot.mcp.status import is_over, result_of
from bot.settings import Settings
from bot.wording import CATALOGUE, Words
from bot.work.attempt import Attempts
from bot.work.driver import Driver
from pipeline.clients.wire import storable
from pipeline.ledger.concurrency import together
from storage.session import Session, SessionDeleted

POLL_SECONDS = 0.5


class ClientSessions:
    def __init__(self, attempts: Attempts, settings: Settings) -> None:
        self._attempts = attempts
        self._settings = settings
        self._places = asyncio.Semaphore(settings.max_runs)
        self._running: dict[str, RunningSession] = {}
        """One that has ended stays until a client has been told, so that a pause is seen before it is retried."""

    async def start(self, opening: Said) -> str:
        shown: list[Outgoing] = []
        driver = await Driver.start(self._attempts, self._settings, "mcp", opening, shown.append)
        if driver is None:
            raise ToolError(" ".join(_refusal(notice) for notice in shown if isinstance(notice, Notice)))
        self._run(driver.session, is_new=True)
        return driver.session.id

    async def take_up(self, id: str) -> str:
        """Goes on with a session that nobody is working on. Returns its id as it is stored."""
        session = await self._find(id)
        if session.id not in self._running and not is_over(session):
            self._run(session, is_new=False)
        return session.id

    async def result(self, id: str, seconds: float) -> Result:
        """Where it stands, once it has ended or the time has passed."""
        if running := self._running.get(id):
            await asyncio.wait([running.task], timeout=seconds)
            if running.task.done() and self._running.get(id) is running:
                del self._running[id]
                running.task.result()
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._wait_for_other_server(id)
        try:
            return await result_of(await self._find(id), running, self._attempts.store, self._settings)
        except SessionDeleted:
            raise _no_session() from None

    async def aclose(self) -> None:
        await together(running.leave() for running in self._running.values() if not running.task.done())

    async def _wait_for_other_server(self, id: str) -> None:
        while (session := await asyncio.shield(self._find(id))).working and not is_over(session):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)

    async def _find(self, id: str) -> Session:
        """A session of Slack or the terminal gets the same answer as one that never was."""
        session = await self._attempts.store.sessions.get(storable(id).strip().lower())
        if session is None or session.origin != "mcp":
            raise _no_session()
        return session

    def _run(self, session: Session, *, is_new: bool) -> None:
        """Does nothing if another process holds its lock. The system frees that of a process which was killed."""
        lock = FileLock(self._settings.data_dir / "mcp" / f"{session.id}.lock")
        with suppress(Timeout):
            lock.acquire(blocking=False)
            driver = Driver(self._attempts, self._settings, session, lambda _: None)
            self._running[session.id] = RunningSession(driver, lock, self._places, is_new=is_new)


def _no_session() -> ToolError:
    return ToolError(Words("en").plain("mcp.no_session"))


def _refusal(notice: Notice) -> str:
    own = f"mcp.notice.{notice.wording}"
    return Words(notice.language).plain(own if own in CATALOGUE else notice.wording, **notice.values)
