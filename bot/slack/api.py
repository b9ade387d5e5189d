"""Slack's Web API, within its rate limits and with its failures sorted by what to do about them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

import aiohttp
import stamina
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.settings import Settings

T = TypeVar("T")
Payload = dict[str, Any]

_TIER_3 = ("chat.update", "reactions.add", "conversations.replies", "conversations.history", "conversations.open")
_TEMPORARY = ("ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout")
BAD_TOKEN = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive")


class SlackUnavailable(Exception):
    """The call may work later. It may even have worked now."""

    def __init__(self, error: str, retry_after: float = 0) -> None:
        super().__init__(error)
        self.retry_after = retry_after


class SlackRefused(Exception):
    """Repeating the call will not help. The message is Slack's error code."""


class RateLimit:
    """So many calls in any window. A call counts from its start until a window after its end."""

    def __init__(self, calls: int, seconds: float) -> None:
        self.spare = calls
        self._places = asyncio.Semaphore(calls)
        self._seconds = seconds

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        await self._places.acquire()
        self.spare -= 1
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(self._seconds, self._give_back)

    def _give_back(self) -> None:
        self.spare += 1
        self._places.release()


class Slack:
    def __init__(self, settings: Settings, http: aiohttp.ClientSession) -> None:
        self.http = http
        self.second = 1 / settings.share_of_slack_rate
        """The length of one of the seconds that Slack's rates are given in."""
        self.patience = settings.patience
        # The SDK's own retry would post a message twice after a dropped connection.
        self.client = AsyncWebClient(
            settings.secret("slack_bot_token"), f"{settings.slack_api_url}/", session=http, retry_handlers=[]
        )
        if urlsplit(settings.slack_api_url).hostname in ("127.0.0.1", "localhost"):
            self.client.proxy = None  # The SDK reads HTTPS_PROXY and ignores NO_PROXY.
        self._rate_limits: dict[tuple[str, str], RateLimit] = {}

    def rate_limit(self, method: str, channel: str = "") -> RateLimit:
        per_channel = method == "chat.postMessage"
        key = (method, channel if per_channel else "")
        if key not in self._rate_limits:
            calls, seconds = (5, 5) if per_channel else (50, 60) if method in _TIER_3 else (100, 60)
            self._rate_limits[key] = RateLimit(calls, seconds * self.second)
        return self._rate_limits[key]

    async def call(self, method: str, **arguments: Any) -> Payload:
        """For a call that is harmless to repeat."""
        return await self.retry(lambda: self.call_once(method, **arguments))

    async def call_once(self, method: str, **arguments: Any) -> Payload:
        async with self.rate_limit(method, arguments.get("channel", "")).take():
            with sorting_failures():
                response = await getattr(self.client, method.replace(".", "_"))(**arguments)
        return {**response.data, "headers": response.headers}

    async def retry(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Runs `attempt` until Slack is available, or patience runs out."""

        def back_off(error: BaseException) -> bool | float:
            return isinstance(error, SlackUnavailable) and (error.retry_after or True)

        first, longest = self.patience / 600, self.patience / 10
        retrying = stamina.AsyncRetryingCaller(None, self.patience, first, longest, wait_jitter=first)
        return await retrying(back_off, attempt)


@contextmanager
def sorting_failures() -> Iterator[None]:
    try:
        yield
    except SlackApiError as failure:
        response = failure.response
        # Where the body was not JSON, the SDK hands over aiohttp's response instead of its own.
        status = getattr(response, "status_code", 500)
        body = getattr(response, "data", None)
        error = str(body.get("error", status) if isinstance(body, dict) else status)
        if status == 429 or status >= 500 or error in _TEMPORARY or error.isdigit():
            raise SlackUnavailable(error, _seconds(response.headers.get("Retry-After", ""))) from None
        raise SlackRefused(error) from None
    except (aiohttp.ClientError, TimeoutError) as failure:
        raise SlackUnavailable(type(failure).__name__) from None


def _seconds(retry_after: str) -> float:
    """A proxy may give a date instead, and then the usual back-off applies."""
    return float(retry_after) if retry_after.replace(".", "", 1).isdecimal() else 0
