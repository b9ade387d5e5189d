"""Runs `footnote` as a person would: to its end, or as a process on a pseudo-terminal."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

from typer.testing import CliRunner

from bot.cli import app
from tests.logs import log_here
from tests.processes import ROOT, Forked

PATIENCE = 90
COMPARISON = "Compare PostgreSQL and SQLite for a job queue in two parts"
QUICK = "quick: How many jobs per second can a SQLite job queue handle?"


class Shell:
    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch
        self._terminals = []

    def set(self, **variables):
        """None unsets."""
        for name, value in variables.items():
            if value is None:
                self._monkeypatch.delenv(name, raising=False)
            else:
                self._monkeypatch.setenv(name, value)

    def run(self, *arguments, typing=(), status=0):
        result = CliRunner().invoke(app, arguments, "".join(f"{line}\n" for line in typing), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def start(self, *arguments, prelude="", new_interpreter=False):
        """The prelude is Python that the process runs first."""
        self._terminals.append(Terminal(arguments, prelude, new_interpreter))
        return self._terminals[-1]

    def sessions(self):
        """The state of each by id, the newest first."""
        return {row.split()[0]: row.split()[4] for row in self.run("list").stdout.splitlines()[1:]}

    @property
    def session(self):
        return next(iter(self.sessions()))

    def record(self):
        return json.loads(self.run("export", self.session, "--format", "json", "--out", "-").stdout)

    def close(self):
        for terminal in self._terminals:
            terminal.close()


class Terminal:
    def __init__(self, arguments, prelude, new_interpreter):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 200, 0, 0))
        environment = os.environ | {"PYTHONPATH": str(ROOT), "TERM": "xterm"}
        if new_interpreter:
            command = [sys.executable, "-c", f"{prelude}\nimport bot.cli.__main__", *arguments]
            self.process = subprocess.Popen(
                command, stdin=slave, stdout=slave, stderr=slave, env=environment, start_new_session=True
            )
        else:
            device = os.ttyname(slave)
            self.process = Forked(["bot.cli", *arguments], environment, Path.cwd(), device, device, prelude)
        os.close(slave)
        self.raw = b""
        self._seen = 0

    @property
    def text(self):
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", self.raw.decode(errors="ignore"))

    def expect(self, pattern):
        """The first match after the one before."""
        deadline = time.monotonic() + PATIENCE
        while not (found := re.compile(pattern).search(self.text, self._seen)):
            assert self._read(deadline), f"No {pattern!r} in:\n{self.text}"
        self._seen = found.end()
        return found

    def type(self, line, at="> "):
        self.expect(at)
        os.write(self._master, f"{line}\n".encode())

    def end(self):
        deadline = time.monotonic() + PATIENCE
        while self._read(deadline):
            pass
        assert time.monotonic() < deadline, f"It never ended:\n{self.text}"
        status = self.process.wait()
        assert "Traceback" not in self.text, self.text
        return status

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        log_here(self.text)

    def _read(self, deadline):
        left = deadline - time.monotonic()
        if left <= 0 or not select.select([self._master], [], [], left)[0]:
            return False
        try:
            chunk = os.read(self._master, 65_536)
        except OSError:
            return False
        self.raw += chunk
        return bool(chunk)


def only_line(result):
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    return line
