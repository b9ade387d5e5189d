"""Waiting for a stand-in's state to change, without polling."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 90.0
"""Seconds that a wait lasts unless told otherwise. A busy machine can take 20 s just to start the bot."""


class Changes:
    def __init__(self) -> None:
        self.version = 0
        self._changed = asyncio.Event()

    def announce(self) -> None:
        self.version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def after(self, version: int) -> int:
        """Wait until the state is newer than `version`, and return the version that it has reached."""
        while self.version <= version:
            await self._changed.wait()
        return self.version

    async def until(self, look: Callable[[], T | None], complaint: Callable[[], str], within: float | None) -> T:
        """Return the first truthy thing that `look` finds, looking again after each change."""
        try:
            async with asyncio.timeout(within):
                while not (found := look()):
                    await self.after(self.version)
        except TimeoutError:
            raise TimeoutError(f"After {within:g} s: {complaint()}") from None
        return found
