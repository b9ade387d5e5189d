"""Real processes that skip the three seconds of loading the SDKs, by forking from one that has loaded them.

Each has its own id, signals, environment and exit. All share a hash seed and an order of imports, so a few tests start
a new interpreter instead. Unlike those of `multiprocessing`, these end as any program does, which some tests watch.
"""

import asyncio
import atexit
import json
import os
import signal
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from benchmarks.worker import Worker
from tests.logs import log_here

ROOT = Path(__file__).parents[2]
_POLL_SECONDS = 0.02


class Forked:
    """Like `subprocess.Popen`. The command is a module or a script, and its arguments. The prelude runs before it."""

    def __init__(self, command, environment, folder, output, input=os.devnull, prelude=""):
        self._status = None
        self.pid = _ask(
            command=command, environment=environment, folder=folder, output=output, input=input, prelude=prelude
        )

    @property
    def returncode(self):
        if self._status is None:
            self._status = _ask(poll=self.pid)
        return self._status

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def wait(self):
        while self.returncode is None:
            time.sleep(_POLL_SECONDS)
        return self.returncode


class AsyncForked(Forked):
    """Like `asyncio.subprocess.Process`."""

    async def wait(self):
        while self.returncode is None:  # noqa: ASYNC110 - only its parent is told when it ends
            await asyncio.sleep(_POLL_SECONDS)
        return self.returncode


class ForkedWorker(Worker):
    async def __aexit__(self, *_):
        await super().__aexit__()
        log_here(self.log.read_text())

    async def start(self, *, new_interpreter=False):
        if new_interpreter:
            await super().start()
        else:
            self.process = AsyncForked(["bot.cli", "serve"], self._settings, self.log.parent, self.log)


async def run_script(script, *arguments, environment, folder):
    """Its exit status, and all that it printed."""
    with NamedTemporaryFile("r") as output:
        process = AsyncForked([script, *arguments], environment, folder, output.name)
        try:
            return await process.wait(), output.read()
        finally:
            process.kill()


def _ask(**request):
    server = _server()
    print(json.dumps(request, default=str), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


@cache
def _server():
    command, pipe = [sys.executable, "-P", Path(__file__).with_name("server.py")], subprocess.PIPE
    server = subprocess.Popen(command, stdin=pipe, stdout=pipe, env={"PYTHONPATH": str(ROOT)}, text=True)
    atexit.register(server.communicate)
    return server
