"""Reads what a person types, or a pipe gives."""

import getpass
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from bot.cli.exits import SIGNALS
from bot.cli.output import ERR, line

WAKE_SECONDS = 0.25


def read_line(prompt: str = "> ", *, hidden: bool = False, signalled: Callable[[], bool] = lambda: False) -> str | None:
    """None at the end of input. Ctrl-C and SIGTERM raise `KeyboardInterrupt`, whatever handles them otherwise.

    So does one that their usual handler took just before, which `signalled` tells.
    """
    handlers = {it: signal.signal(it, signal.default_int_handler) for it in SIGNALS}
    try:
        if signalled():
            raise KeyboardInterrupt
        return _read(prompt, hidden).strip().removeprefix("\ufeff")
    except EOFError:
        ERR.print()
        return None
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _read(prompt: str, hidden: bool) -> str:
    if not sys.stdin:
        raise EOFError
    if hidden and sys.stdin.isatty():
        return getpass.getpass(prompt)
    if sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):
            import_module("readline")  # It gives `input` line editing that knows how wide Chinese is.
        with _waking():
            return input(prompt)
    ERR.print(prompt, end="", soft_wrap=True)
    if not (typed := sys.stdin.buffer.readline().decode(errors="replace")):
        raise EOFError
    if not sys.stdin.isatty():
        ERR.print("" if hidden else line(typed), soft_wrap=True)
    return typed


@contextmanager
def _waking() -> Iterator[None]:
    """`readline` looks for signals only when its wait is interrupted, so it misses one that comes as it prompts."""
    handler = signal.signal(signal.SIGALRM, lambda *_: None)
    timer = signal.setitimer(signal.ITIMER_REAL, WAKE_SECONDS, WAKE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
