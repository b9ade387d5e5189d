"""What the pipeline asks of the ledger, which remembers work by name and keeps the accounts."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol, TypeVar

from pipeline.values.usage import Stage, Usage

T = TypeVar("T")


class Ledger(Protocol):
    async def once(self, name: str, shape: type[T], work: Callable[[], Awaitable[T]]) -> T:
        """The result stored under `name`, or else the result of `work`, which is stored first.

        `shape` is any type that pydantic can write as JSON. Concurrent calls for one name share one run of `work`.
        If it raises, nothing is stored.
        """

    async def recall(self, name: str, shape: type[T]) -> T | None:
        """The result stored under `name`, if there is one."""

    def paying(self, stage: Stage, expected: Usage) -> AbstractAsyncContextManager[None]:
        """Surrounds one paid call, whose `expected` usage counts against the budget while it is in flight.

        Raises `Interrupted` or `GatheringClosed` if the call may not start.
        """

    async def record(self, stage: Stage, usage: Usage) -> None:
        """Adds what a call really used, whether or not its reply was any good."""

    async def usage(self) -> dict[Stage, Usage]:
        """All that was recorded, by stage."""


@dataclass(frozen=True)
class Meter:
    """The ledger's accounts as a client sees them: every call goes on one stage's bill."""

    ledger: Ledger
    stage: Stage

    def paying(self, expected: Usage) -> AbstractAsyncContextManager[None]:
        return self.ledger.paying(self.stage, expected)

    async def record(self, usage: Usage) -> None:
        await self.ledger.record(self.stage, usage)


async def keep(ledger: Ledger, name: str, shape: type[T], value: T) -> T:
    """Stores a value that took no work, unless the name has one already."""

    async def given() -> T:
        return value

    return await ledger.once(name, shape, given)
