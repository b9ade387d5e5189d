"""A request to a stand-in, and the rules that pick requests out to fail or to hold."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from bot.sandbox.changes import PATIENCE, Changes

Json = dict[str, Any]
"""An object as it travels on the wire."""


@dataclass(eq=False)
class Call:
    method: str
    arguments: Json
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None
    status: int | None = None
    """None while the call is in flight, and for good if its connection was dropped."""
    error: str | None = None
    fault: int | str | None = None
    result: Json | None = None
    """What the call produced, even if a fault kept it from the client."""

    @property
    def prompt(self) -> str:
        """For a call to the model, all its messages as one text."""
        return "\n".join(str(message.get("content")) for message in self.arguments.get("messages", []))


Match = str | Callable[[Call], object] | None
"""A method's name, a predicate, or None for every call."""


def matches(on: Match, call: Call) -> bool:
    return on is None or (call.method == on if isinstance(on, str) else bool(on(call)))


class Rule:
    """In force until `clear()`, or for the length of a `with` block."""

    def __init__(self, on: Match, times: int | None) -> None:
        self.calls: list[Call] = []
        self.cleared = asyncio.Event()
        self._on = on
        self._times = times

    def applies_to(self, call: Call) -> bool:
        return not self.cleared.is_set() and len(self.calls) != self._times and matches(self._on, call)

    def clear(self) -> None:
        self.cleared.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()


class Fault(Rule):
    def __init__(
        self, kinds: Sequence[int | str], on: Match, times: int | None, share: float, seed: int, retry_after: int
    ) -> None:
        super().__init__(on, times)
        self.retry_after = retry_after
        self._kinds = kinds
        self._share = share
        self._random = random.Random(seed)

    def strikes(self, call: Call) -> bool:
        if not self.applies_to(call) or self._random.random() >= self._share:
            return False
        call.fault = self._random.choice(self._kinds)
        self.calls.append(call)
        return True


class Hold(Rule):
    def __init__(self, on: Match, times: int | None, after_effect: bool, changes: Changes) -> None:
        super().__init__(on, times)
        self.after_effect = after_effect
        self._changes = changes

    async def keep(self, call: Call) -> None:
        self.calls.append(call)
        self._changes.announce()
        await self.cleared.wait()

    async def reached(self, count: int = 1, within: float = PATIENCE) -> list[Call]:
        """Wait until `count` calls are being held."""
        return await self._changes.until(
            lambda: self.calls if len(self.calls) >= count else None,
            lambda: f"{len(self.calls)} of {count} calls have reached the hold",
            within,
        )

    def release(self) -> None:
        self.clear()
