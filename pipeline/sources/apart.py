"""Runs a module in a process of its own, which a hostile file or query can exhaust without harm to the bot."""

import asyncio
import atexit
import gc
import os
import resource
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path


class Ended(Exception):
    """The process was ended by a signal, as native code is when it is refused memory."""

    def __init__(self, signal: int) -> None:
        super().__init__(signal)
        self.signal = signal


async def run_apart(module: str, arguments: Iterable[object], data: bytes, seconds: float) -> bytes:
    """Its output for `data` as its input. Raises `TimeoutError` or `Ended`."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", module, *map(str, arguments)),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=_environment(),
        # Ctrl-C is for the bot, and must not look like a fault of the file.
        start_new_session=True,
    )
    try:
        output, errors = await asyncio.wait_for(process.communicate(data), seconds)
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
        status = await process.wait()
    if status > 0:
        raise RuntimeError(f"{module} did not run: {errors.decode(errors='replace')[-1_000:]}")
    if status < 0:
        raise Ended(-status)
    return output


def places(purpose: str, count: int) -> asyncio.Semaphore:
    """Lets so many processes run for one purpose at a time."""
    return _places(asyncio.get_running_loop(), purpose, count)


def confine(memory: int, seconds: int) -> None:
    """For the process to call. The limit on processor time ends one whose bot was killed before it could."""
    for limit, value in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
        # macOS refuses to limit memory, and any system refuses to raise a limit that is lower already.
        with suppress(ValueError):
            resource.setrlimit(limit, (value, value))
    # The bot waits for the process to end, which a last collection of garbage would only delay.
    atexit.register(gc.freeze)


@lru_cache(maxsize=2)
def _places(loop: asyncio.AbstractEventLoop, purpose: str, count: int) -> asyncio.Semaphore:
    """A semaphore serves one event loop only."""
    return asyncio.Semaphore(count)


def _environment() -> dict[str, str]:
    """What Python needs to start and find this package. The rest of our own environment holds the keys."""
    inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PYTHONHOME") if name in os.environ}
    return inherited | {"PYTHONPATH": os.pathsep.join([*filter(None, sys.path), str(Path(__file__).parents[2])])}
