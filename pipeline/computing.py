"""Runs work on text off the event loop, in the order in which it was asked for."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Under the GIL more threads would finish nothing sooner, and each is a rival to the event loop. The second is there
# so that one huge page holds up nobody else.
_THREADS = ThreadPoolExecutor(max_workers=2, thread_name_prefix="compute")


async def compute(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work, *arguments)
