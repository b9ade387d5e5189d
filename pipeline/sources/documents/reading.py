"""Reads each file in a process of its own, which a hostile file can exhaust without harm to the bot."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from pipeline.sources.documents import limits
from pipeline.sources.documents.limits import Cause, UnreadableFile
from pipeline.values.source import Page


async def read_document(name: str, data: bytes) -> Page:
    """The file's text, titled `name`, with a mark for each page, sheet or slide. Raises `UnreadableFile`."""
    reader = limits.reader_of(name)
    if not data or len(data) > limits.MAX_BYTES:
        raise UnreadableFile(name, "too_large" if data else "empty")
    async with _places(asyncio.get_running_loop()):
        outcome = await _read_apart(reader, data)
    if not isinstance(outcome, Page):
        raise UnreadableFile(name, outcome)
    return outcome.model_copy(update={"title": name.encode(errors="replace").decode().replace("\0", "")})


@lru_cache(maxsize=1)
def _places(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    """A semaphore serves one event loop only."""
    return asyncio.Semaphore(limits.MAX_AT_ONCE)


def _environment() -> dict[str, str]:
    """What Python needs to start and find this package. The rest of our own environment holds the keys."""
    inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PYTHONHOME") if name in os.environ}
    return inherited | {"PYTHONPATH": os.pathsep.join([*filter(None, sys.path), str(Path(__file__).parents[3])])}


async def _read_apart(reader: str, data: bytes) -> Page | Cause:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "pipeline.sources.documents.worker", reader, str(limits.MAX_MEMORY)),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=_environment(),
        # Ctrl-C is for the bot, and must not look like a fault of the file.
        start_new_session=True,
    )
    try:
        output, errors = await asyncio.wait_for(process.communicate(data), limits.MAX_SECONDS)
    except TimeoutError:
        return "too_slow"
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
        status = await process.wait()
    if status > 0:
        raise RuntimeError(f"The {reader} reader did not run: {errors.decode(errors='replace')[-1_000:]}")
    if status < 0:
        # Native code that is refused memory aborts.
        return "damaged" if -status == signal.SIGSEGV else "too_complex"
    outcome: TypeAdapter[Page | Cause] = TypeAdapter(Page | Cause)
    return outcome.validate_json(output)
