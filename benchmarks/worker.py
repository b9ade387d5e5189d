"""The bot as a real process, which can be killed or kept from writing."""

import asyncio
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self


class Worker:
    """`footnote serve` in a process of its own, with these settings alone. It is killed when the block ends."""

    def __init__(self, settings: dict[str, str], folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.log = folder / "serve.log"
        # This copy of the code is run, even if another is installed.
        self._settings = {"PYTHONPATH": str(Path(__file__).resolve().parents[1]), **settings}

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.end(signal.SIGKILL)

    async def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, "-m", "bot.cli", "serve", env=self._settings, cwd=self.log.parent, stderr=log
            )

    async def end(self, how: signal.Signals) -> int:
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await self.process.wait()

    @contextmanager
    def unable_to_write(self) -> Iterator[None]:
        """The kernel fails each of its writes to a file, as on a full disk. This needs Linux."""
        pid, (soft, hard) = self.process.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, hard))
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (soft, hard))
