"""How a command ends: with one line for a fault that a person can mend, and promptly on a signal."""

import asyncio
import signal
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import typer

from bot.cli.output import note

T = TypeVar("T")
SIGNALS = (signal.SIGINT, signal.SIGTERM)


def fail(message: str) -> NoReturn:
    note(message, "red")
    raise typer.Exit(1)


@contextmanager
def reporting() -> Iterator[None]:
    from bot.settings import SettingError
    from storage.session import SessionDeleted

    try:
        yield
    except (SettingError, SessionDeleted) as error:
        fail(str(error))


def run(command: Coroutine[Any, Any, T]) -> T:
    with reporting():
        return asyncio.run(command)


def on_signal(handler: Callable[[], object]) -> None:
    """From now on, Ctrl-C and SIGTERM call this in the running loop."""
    for number in SIGNALS:
        asyncio.get_running_loop().add_signal_handler(number, handler)


async def until_signal(work: Coroutine[Any, Any, object], also: Callable[[], object] = lambda: None) -> bool:
    """Whether the work came to its end, uncancelled by Ctrl-C or SIGTERM. They call `also` even after that."""
    task = asyncio.create_task(work)
    on_signal(lambda: (task.cancel(), also()))
    await asyncio.wait([task])
    if task.cancelled():
        return False
    task.result()
    return True
