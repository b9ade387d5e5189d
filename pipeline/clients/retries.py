"""Sends a request again after a passing fault, until patience runs out."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

import stamina
from stamina.exceptions import TryAgain

from pipeline.errors import Service, ServiceDown

T = TypeVar("T")

log = logging.getLogger(__name__)


class PassingFault(Exception):
    """A fault that may be gone when the request is sent again."""

    def __init__(self, detail: str, retry_after: float = 0) -> None:
        super().__init__(detail)
        self.retry_after = retry_after
        self.took = 0.0


class TimedOut(PassingFault):
    """The deadline passed. The service may have done the work, and may bill it."""


async def with_retries(service: Service, patience: float, send: Callable[[], Awaitable[T]]) -> T:
    """The result of the first attempt that raises no `PassingFault`.

    Stamina's own time-out is not used, because it would count the time that a request waits for its turn.
    """
    left, first = patience, patience / 600
    async for attempt in stamina.retry_context((), None, None, first, patience / 10, wait_jitter=first):
        with attempt:
            try:
                return await send()
            except PassingFault as fault:
                if left <= 0:
                    raise ServiceDown(service, "outage", str(fault)) from None
                pause = max(attempt.next_wait, min(fault.retry_after, patience))
                # One attempt uses up at most a fifth, so that one or two slow failures are not taken for an outage.
                left -= min(fault.took + pause, patience / 5)
                log.info("The %s request is sent again in %.1f s: %s", service, pause, fault)
                raise TryAgain(after=pause) from None
    raise AssertionError("Stamina was given no limit.")


@asynccontextmanager
async def within(deadline: float) -> AsyncIterator[None]:
    """Bounds a whole request. The SDKs time each read, so a server that sends keep-alives would never time out."""
    started = time.monotonic()
    try:
        try:
            async with asyncio.timeout(deadline):
                yield
        except TimeoutError:
            raise TimedOut(f"No reply within {deadline:g} s.") from None
    except PassingFault as fault:
        fault.took = time.monotonic() - started
        raise


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that the server asks us to wait, which it may give as a number or a date."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0
