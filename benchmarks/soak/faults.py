"""The faults of a soak. One begins at a time, but a worker may still be starting, or catching up, from the last."""

import asyncio
import random
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from benchmarks.postgres import Postgres
from benchmarks.soak.tally import Tally
from benchmarks.worker import Worker
from bot.sandbox.services import Services

LONGEST = 5
"""Seconds that a fault may last."""
MOST_BETWEEN = 5
"""Sessions that may end between two faults. Counting them, not seconds, lets a slow machine get work done too."""
LONGEST_CALM = 180


@dataclass(frozen=True)
class Faults:
    services: Services
    workers: list[Worker]
    postgres: Postgres | None
    chance: random.Random
    tally: Tally

    async def strike_until(self, sessions: float, *, kills: bool) -> None:
        """Rounds of every kind in a random order: at least one, and more until so many sessions have ended."""
        kinds: dict[str, Callable[[float], Awaitable[None]]] = {
            "spells of failing writes": self._fail_writes,
            "dropped sockets": self._drop_sockets,
            "spells of failing calls": self._fail_calls,
        }
        if kills:
            kinds["kills"] = self._kill
        if self.postgres:
            kinds["crashes of PostgreSQL"] = self._crash_postgres
        while True:
            for name in self.chance.sample(list(kinds), len(kinds)):
                await self._calm(min(self.tally.ended + self.chance.randint(0, MOST_BETWEEN), sessions))
                await kinds[name](self.chance.uniform(1, LONGEST))
                self.tally.counts[name] += 1
            if self.tally.ended >= sessions:
                return

    async def _calm(self, until_ended: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_CALM):
                while self.tally.ended < until_ended:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
        await asyncio.sleep(self.chance.random())

    async def _fail_writes(self, seconds: float) -> None:
        if self.postgres:
            async with self.postgres.read_only():
                await asyncio.sleep(seconds)
        else:
            with self.workers[0].unable_to_write():
                await asyncio.sleep(seconds)

    async def _kill(self, _: float) -> None:
        with suppress(ProcessLookupError):
            self.chance.choice(self.workers).process.send_signal(signal.SIGKILL)

    async def _drop_sockets(self, _: float) -> None:
        await self.services.slack.drop_connections()

    async def _fail_calls(self, seconds: float) -> None:
        service = self.chance.choice([self.services.slack, self.services.model, self.services.tavily])
        with service.fail(429, 500, "drop", "drop_after", share=0.5, seed=self.chance.getrandbits(32)):
            await asyncio.sleep(seconds)

    async def _crash_postgres(self, seconds: float) -> None:
        assert self.postgres
        await self.postgres.stop()
        await asyncio.sleep(seconds)
        await self.postgres.start()


async def keep_restarting(worker: Worker) -> NoReturn:
    """As systemd would. A worker that starts while the database is away ends at once."""
    while True:
        await worker.process.wait()
        await worker.start()
