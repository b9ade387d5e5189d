"""Runs a task over statements in concurrent batches that a rerun forms, and names, the same way."""

from collections.abc import Awaitable, Callable, Sequence
from math import ceil
from typing import TypeVar

from pipeline.errors import ContentRefused, ContextOverflow, RequestFailed
from pipeline.ledger.concurrency import together
from pipeline.ledger.names import Place
from pipeline.ledger.once import Ledger
from pipeline.values.value import Value

Item = TypeVar("Item", bound=Value)
T = TypeVar("T")

BATCH = 16


async def in_batches(
    place: Place,
    items: Sequence[Item],
    shape: type[list[T]],
    work: Callable[[Sequence[Item]], Awaitable[list[T]]],
    failed: Callable[[Item], T],
    ledger: Ledger,
    size: int = BATCH,
) -> list[T]:
    """One result an item. A batch that is too long or is refused is halved; items that still fail get `failed`."""

    async def run(batch: Sequence[Item]) -> list[T]:
        async def attempt() -> list[T]:
            try:
                return await work(batch)
            except RequestFailed as error:
                if len(batch) > 1 and isinstance(error, ContextOverflow | ContentRefused):
                    return await run_all([batch[: len(batch) // 2], batch[len(batch) // 2 :]])
                return [failed(item) for item in batch]

        return await ledger.once(place.batch(batch), shape, attempt)

    async def run_all(batches: list[Sequence[Item]]) -> list[T]:
        return [result for results in await together(map(run, batches)) for result in results]

    count = ceil(len(items) / size)
    return await run_all([items[at * len(items) // count : (at + 1) * len(items) // count] for at in range(count)])
