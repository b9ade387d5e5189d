"""How a command ends: with one line for a fault that a person can mend, and promptly on a signal."""

import asyncio
import signal
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import typer

from bot.cli.output import note

T = TypeVar("T")


def fail(message: str) -> NoReturn:
    note(message, "red")
    raise typer.Exit(1)


@contextmanager
def reporting() -> Iterator[None]:
    from bot.settings import SettingError

    try:
        yield
    except SettingError as error:
        fail(str(error))


def run(command: Coroutine[Any, Any, T]) -> T:
    with reporting():
        return asyncio.run(command)


def on_signal(handler: Callable[[], object]) -> None:
    """From now on, Ctrl-C and SIGTERM call this in the running loop."""
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, handler)


async def until_signal(work: Coroutine[Any, Any, object]) -> bool:
    """Whether the work came to its end, and was not cancelled by Ctrl-C or SIGTERM."""
    task = asyncio.create_task(work)
    on_signal(task.cancel)
    await asyncio.wait([task])
    if task.cancelled():
        return False
    task.result()
    return True
