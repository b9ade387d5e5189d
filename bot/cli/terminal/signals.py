"""Ctrl-C and SIGTERM as the Stop button."""

import asyncio
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from bot.cli.exits import SIGNALS, on_signal
from bot.cli.output import note
from bot.wording import Words
from bot.work.driver import Driver


class Signals:
    def __init__(self) -> None:
        self.received = False
        """True from the moment of the first. The event loop hears of it later, since reading a line blocks the loop."""
        self._first = asyncio.Event()
        self._second = asyncio.Event()
        on_signal(lambda: (self._second if self._first.is_set() else self._first).set())
        for number in SIGNALS:
            # This replaces only asyncio's empty handler. The loop learns of signals through a pipe.
            signal.signal(number, self._receive)

    @contextmanager
    def stopping(self, driver: Driver) -> Iterator[None]:
        """Within the block, a first signal ends the job's spending and a second abandons the job."""

        async def listen() -> None:
            await self._first.wait()
            await driver.stop_spending()
            note(Words(driver.session.language).plain("terminal.stopping"), "yellow")
            await self._second.wait()
            driver.abandon()

        listening = asyncio.create_task(listen())
        try:
            yield
        finally:
            listening.cancel()

    def _receive(self, *_: object) -> None:
        self.received = True
