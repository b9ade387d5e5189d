"""A product in a process of its own, and what it has used, from Linux's /proc."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

_LOG_LINES = 20


class Process:
    def __init__(self, child: asyncio.subprocess.Process) -> None:
        self.child = child
        self._proc = Path("/proc", str(child.pid))

    @property
    def cpu_seconds(self) -> float:
        fields = (self._proc / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    @property
    def peak_megabytes(self) -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", (self._proc / "status").read_text())[0]) * 1024 / 1e6


@asynccontextmanager
async def started(command: list[str], environment: dict[str, str]) -> AsyncIterator[Process]:
    """It gets an empty folder and no other variables, so it finds no real key or proxy. On failure its log is shown."""
    with TemporaryDirectory() as folder, TemporaryFile("a+", errors="replace") as log:
        pipe = asyncio.subprocess.PIPE
        child = await asyncio.create_subprocess_exec(
            *command, env={"HOME": folder, **environment}, cwd=folder, stdin=pipe, stdout=pipe, stderr=log
        )
        try:
            yield Process(child)
        except Exception as error:
            log.seek(0)
            error.add_note("\n".join(["Its log ends:", *log.read().splitlines()[-_LOG_LINES:]]))
            raise
        finally:
            if child.returncode is None:
                child.terminate()
            await child.wait()
