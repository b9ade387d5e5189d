"""Concurrent work in which a failure cancels nothing, since a call in flight is already paid for."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar, TypeVarTuple

from pipeline.errors import GatheringClosed, Interrupted, RequestFailed, ServiceDown

T = TypeVar("T")
U = TypeVar("U")
Arguments = TypeVarTuple("Arguments")

# Under the GIL more threads would finish nothing sooner, and each is a rival to the event loop. The second is there
# so that one huge page holds up nobody else.
_THREADS = ThreadPoolExecutor(max_workers=2, thread_name_prefix="compute")

_MILDEST_FIRST = (RequestFailed, GatheringClosed, Interrupted, ServiceDown, BaseException)


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Waits for all, then raises the gravest failure, so that a bug never hides behind a provider's fault."""
    ends = await asyncio.gather(*work, return_exceptions=True)
    if failures := [end for end in ends if isinstance(end, BaseException)]:
        raise max(failures, key=lambda error: [isinstance(error, kind) for kind in _MILDEST_FIRST].index(True))
    return [end for end in ends if not isinstance(end, BaseException)]


async def both(first: Awaitable[T], second: Awaitable[U]) -> tuple[T, U]:
    one, other = asyncio.ensure_future(first), asyncio.ensure_future(second)
    pair: list[Awaitable[object]] = [one, other]
    await together(pair)
    return one.result(), other.result()


@dataclass(frozen=True)
class Salvage(Generic[T]):
    results: list[T | None]
    """In the order of the work, with None for what was not done."""
    failure: RequestFailed | None
    cut_short: bool

    def require_any(self) -> None:
        if self.failure and not self.cut_short and all(result is None for result in self.results):
            raise self.failure


async def salvage(work: Iterable[Awaitable[T]]) -> Salvage[T]:
    """Like `together`, for work that is of use in part: a failed request or a closed budget leaves a hole."""
    failures: list[RequestFailed] = []
    closed: list[GatheringClosed] = []

    async def attempt(piece: Awaitable[T]) -> T | None:
        try:
            return await piece
        except RequestFailed as error:
            failures.append(error)
        except GatheringClosed as error:
            closed.append(error)
        return None

    results = await together(map(attempt, work))
    return Salvage(results, failures[0] if failures else None, bool(closed))


async def compute(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Runs work on text off the event loop, in the order in which it was asked for."""
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work, *arguments)
