"""Sends a request again after a passing fault, until patience runs out."""

import asyncio
import logging
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

from pipeline.errors import Service, ServiceDown

T = TypeVar("T")

log = logging.getLogger(__name__)


class PassingFault(Exception):
    """A fault that may be gone when the request is sent again."""

    def __init__(self, detail: str, retry_after: float = 0, took: float = 0) -> None:
        super().__init__(detail)
        self.retry_after = retry_after
        self.took = took


async def persevere(service: Service, patience: float, attempt: Callable[[], Awaitable[T]]) -> T:
    """The result of the first attempt that raises no `PassingFault`. Time spent queueing costs no patience."""
    left, back_off = patience, patience / 600
    while True:
        try:
            return await attempt()
        except PassingFault as fault:
            if left <= 0:
                raise ServiceDown(service, "outage", str(fault)) from None
            pause = max(back_off * random.uniform(0.5, 1), min(fault.retry_after, patience))
            # However slow, one or two failures are no outage.
            left -= min(fault.took + pause, patience / 5)
            log.info("The %s request is sent again in %.1f s: %s", service, pause, fault)
        await asyncio.sleep(pause)
        back_off = min(back_off * 2, patience / 10)


@asynccontextmanager
async def within(deadline: float) -> AsyncIterator[None]:
    """Bounds a whole request. The SDKs time each read, so a server that sends keep-alives would never time out."""
    started = time.monotonic()
    try:
        async with asyncio.timeout(deadline):
            yield
    except TimeoutError:
        raise PassingFault(f"No reply within {deadline:g} s.", took=deadline) from None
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
