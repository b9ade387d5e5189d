"""This process as one of the workers that share the database: its id, its heartbeat, and takeovers."""

import logging
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from filelock import FileLock, Timeout

from bot.settings import SettingError, Settings
from storage.workers import Workers

BEAT_SECONDS = 2
DEAD_SECONDS = 30
SETTLE_SECONDS = 10
"""After this worker starts or regains the database, it waits this long before it takes another for dead."""

log = logging.getLogger(__name__)


class ThisWorker:
    """On SQLite there is one worker, whose fixed id lets a restart recover its work."""

    def __init__(self, settings: Settings, workers: Workers) -> None:
        self.shared = settings.database_url is not None
        self.id = f"{time.time_ns()}-{uuid.uuid4().hex[:8]}" if self.shared else "only"
        self.leads = not self.shared
        """The longest-serving worker makes all edits of Slack messages, since their order and rate are shared."""
        self._folder = settings.data_dir
        self._workers = workers
        self._last_beat = self._steady_since = time.monotonic()

    @asynccontextmanager
    async def joined(self) -> AsyncIterator[None]:
        if self.shared:
            await self._workers.beat(self.id)
            yield
            await self._workers.leave(self.id)
            return
        try:
            lock = FileLock(self._folder / "serve.lock").acquire(blocking=False)
        except Timeout:
            raise SettingError(
                f"Another `footnote serve` is using {self._folder}. Stop it, set another FOOTNOTE_DATA_DIR, "
                "or share PostgreSQL through FOOTNOTE_DATABASE_URL."
            ) from None
        with lock:
            yield

    async def beat(self, take_over: Callable[[str], Awaitable[bool]]) -> None:
        await self._workers.beat(self.id)
        silences = await self._workers.silences()
        now = time.monotonic()
        if now - self._last_beat > SETTLE_SECONDS:
            self._steady_since = now
        self._last_beat = now
        alive = [worker for worker, silence in silences.items() if silence < SETTLE_SECONDS]
        self.leads = min(alive, default=None) == self.id
        dead = [worker for worker, silence in silences.items() if silence > DEAD_SECONDS]
        # Only the leader takes over. If two did, the second would restart work that the first had begun.
        if dead and self.leads and now - self._steady_since > SETTLE_SECONDS:
            log.warning("Taking over from %s", ", ".join(dead))
            for worker in dead:
                if await take_over(worker):
                    await self._workers.forget(worker)
