"""Tells a call that Slack keeps failing from one that failed by chance, so that the first holds up nothing for long."""

from collections.abc import Awaitable, Callable
from itertools import count
from typing import TypeVar

from bot.slack.api import Slack, SlackUnavailable

T = TypeVar("T")
TRIES = 5


class KeepsFailing(Exception):
    """Slack is down, or it cannot cope with this one call. The message is its last error."""


def is_rate_limit(error: SlackUnavailable) -> bool:
    return bool(error.retry_after) or "limited" in str(error) or str(error) == "429"


async def try_a_few_times(slack: Slack, attempt: Callable[[], Awaitable[T]], tries: int = TRIES) -> T:
    """A rate limit says nothing about the call. It is waited out, and raises `SlackUnavailable` if it lasts."""
    failures = count(1)

    async def counted() -> T:
        try:
            return await attempt()
        except SlackUnavailable as error:
            if not is_rate_limit(error) and next(failures) >= tries:
                raise KeepsFailing(str(error)) from None
            raise

    try:
        return await slack.retry(counted)
    except SlackUnavailable as error:
        if is_rate_limit(error):
            raise
        raise KeepsFailing(str(error)) from None
