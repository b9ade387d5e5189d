"""A ledger that lasts as long as the process and has no budget, for benchmarks and tests."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from pipeline.values.usage import Stage, Usage

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class InMemoryLedger:
    def __init__(self) -> None:
        self.entries: dict[str, bytes] = {}
        """JSON, so that what comes back is what a database would give."""
        self._usage: defaultdict[Stage, Usage] = defaultdict(Usage)
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def once(self, name: str, shape: type[T], work: Callable[[], Awaitable[T]]) -> T:
        adapter: TypeAdapter[T] = _adapter(shape)
        async with self._locks[name]:
            if name not in self.entries:
                self.entries[name] = adapter.dump_json(await work())
        return adapter.validate_json(self.entries[name])

    async def recall(self, name: str, shape: type[T]) -> T | None:
        return _adapter(shape).validate_json(self.entries[name]) if name in self.entries else None

    @asynccontextmanager
    async def paying(self, stage: Stage, expected: Usage) -> AsyncIterator[None]:
        yield

    async def record(self, stage: Stage, usage: Usage) -> None:
        self._usage[stage] += usage

    async def usage(self) -> dict[Stage, Usage]:
        return dict(self._usage)
