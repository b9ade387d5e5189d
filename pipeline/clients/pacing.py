"""Shares a service's concurrency and request rate fairly among sessions."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pipeline.ledger.once import Meter
from pipeline.values.usage import Usage

MINUTE = 60.0
STARTING_REQUESTS = 3
"""A session with fewer requests than this in the last minute is just starting, and may use the reserved rate."""


class Pacer:
    """Gives the next turn to the session with the fewest requests in flight, and in rotation among equals.

    A request counts against the rate until a minute after it ends: the server saw it at some unknown moment before
    that. A leaky bucket would let nearly twice the rate through in the first minute.
    """

    def __init__(self, concurrency: int, requests_per_minute: int) -> None:
        self._concurrency = concurrency
        self._rate = requests_per_minute
        self._counted: Counter[int] = Counter()
        self._in_flight: Counter[int] = Counter()
        self._waiting: dict[int, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def turn(self, meter: Meter, expected: Usage) -> AsyncIterator[None]:
        """Surrounds one request. The ledger is asked after the wait, so that it sees a Stop that came meanwhile."""
        session = id(meter.ledger)
        await self._wait(session)
        sent = False
        try:
            async with meter.paying(expected):
                sent = True
                yield
        finally:
            self._leave(session, sent)

    async def _wait(self, session: int) -> None:
        admitted = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(session, deque()).append(admitted)
        self._admit()
        try:
            await admitted
        except asyncio.CancelledError:
            if not admitted.cancelled():
                self._leave(session, sent=False)
            raise

    def _leave(self, session: int, sent: bool) -> None:
        self._in_flight -= Counter([session])
        if sent:
            asyncio.get_running_loop().call_later(MINUTE, self._forget, session)
            self._admit()
        else:
            self._forget(session)

    def _forget(self, session: int) -> None:
        self._counted -= Counter([session])
        self._admit()

    def _admit(self) -> None:
        while ready := self._ready():
            session = min(ready, key=self._in_flight.__getitem__)
            queue = self._waiting.pop(session)
            admitted = queue.popleft()
            if queue:
                self._waiting[session] = queue
            if not admitted.cancelled():
                self._in_flight[session] += 1
                self._counted[session] += 1
                admitted.set_result(None)

    def _ready(self) -> list[int]:
        """The sessions that may send now. Some concurrency and rate is reserved, so that a new one need not wait."""
        places, allowance = self._concurrency - self._in_flight.total(), self._rate - self._counted.total()
        return [
            session
            for session in self._waiting
            if places > (self._concurrency // 8 if self._in_flight[session] else 0)
            and allowance > (self._rate // 20 if self._counted[session] >= STARTING_REQUESTS else 0)
        ]
