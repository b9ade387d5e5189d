"""Lets concurrent callers share one SQL statement, which costs far more than the rows that it reads or writes."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class _Batch(Generic[Item, Result]):
    items: list[Item] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)


class Batching(Generic[Item, Result]):
    """`work` must be safe to repeat: if it fails for one caller, the next in the batch tries again."""

    def __init__(self, work: Callable[[list[Item]], Awaitable[Result]]) -> None:
        self._work = work
        self._open: _Batch[Item, Result] = _Batch()
        self._working = asyncio.Lock()

    async def __call__(self, item: Item) -> Result:
        """The result of a run of `work` that began after this call, and so has seen all that was stored before it."""
        batch = self._open
        batch.items.append(item)
        # Callers that were woken together get to join the same batch.
        await asyncio.sleep(0)
        async with self._working:
            if not batch.results:
                if batch is self._open:
                    self._open = _Batch()
                batch.results.append(await self._work(batch.items))
        return batch.results[0]
