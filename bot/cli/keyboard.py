"""Reads what a person types, or a pipe gives."""

import getpass
import signal
import sys
from contextlib import suppress
from importlib import import_module

from bot.cli.output import ERR, line


def read_line(prompt: str = "> ", *, hidden: bool = False) -> str | None:
    """None at the end of input. Ctrl-C and SIGTERM raise `KeyboardInterrupt`, whatever handles them otherwise."""
    handlers = {it: signal.signal(it, signal.default_int_handler) for it in (signal.SIGINT, signal.SIGTERM)}
    try:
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
        return input(prompt)
    ERR.print(prompt, end="", soft_wrap=True)
    if not (typed := sys.stdin.buffer.readline().decode(errors="replace")):
        raise EOFError
    if not sys.stdin.isatty():
        ERR.print("" if hidden else line(typed), soft_wrap=True)
    return typed
