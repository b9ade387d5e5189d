"""What the three stand-ins share: a log of calls, a delay, faults and holds."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.sandbox.calls import Call, Fault, Hold, Json, Match, matches
from bot.sandbox.changes import PATIENCE, Changes


class Refusal(Exception):
    """A stand-in turns a call down. Each words it in its own service's format."""

    def __init__(self, status: int, error: str, *, retry_after: int | None = None, **details: object) -> None:
        super().__init__(error)
        self.status = status
        self.error = error
        self.retry_after = retry_after
        self.details = details


class StandIn(ABC):
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.delay = 0.0
        """Seconds that each call takes."""
        self.changes = Changes()
        self._faults: list[Fault] = []
        self._holds: list[Hold] = []

    def calls_to(self, on: Match) -> list[Call]:
        return [call for call in self.calls if matches(on, call)]

    async def wait_for_calls(self, on: Match = None, count: int = 1, within: float = PATIENCE) -> list[Call]:
        """Wait until `count` matching calls have ended, well or badly."""

        def ended() -> list[Call]:
            return [call for call in self.calls_to(on) if call.ended]

        return await self.changes.until(
            lambda: calls if len(calls := ended()) >= count else None,
            lambda: f"{len(ended())} of {count} calls to {on or 'the service'} have ended",
            within,
        )

    def fail(
        self,
        *kinds: int | str,
        on: Match = None,
        times: int | None = None,
        share: float = 1.0,
        seed: int = 0,
        retry_after: int = 1,
    ) -> Fault:
        """Make a `share` of the matching calls fail, `times` times or until cleared, each in one of `kinds`.

        A kind is an HTTP status, "drop" (the connection closes and nothing has happened), "drop_after" (it closes
        once the call has had its effect), "hang" (silence until cleared), or a name that the one service knows.
        """
        if not kinds:
            raise ValueError("Say how the calls should fail, such as 503 or 'drop'.")
        self._faults.append(Fault(kinds, on, times, share, seed, retry_after))
        return self._faults[-1]

    def hold(self, on: Match = None, *, times: int | None = None, after_effect: bool = False) -> Hold:
        """Keep matching calls waiting until released: before they do anything, or with only the answer left to send."""
        self._holds.append(Hold(on, times, after_effect, self.changes))
        return self._holds[-1]

    def clear_faults(self) -> None:
        """End every fault and release every hold."""
        for rule in (*self._faults, *self._holds):
            rule.clear()

    @abstractmethod
    def _refusal_for(self, kind: int | str) -> Refusal | None:
        """How the service refuses under this fault, or None if the call goes ahead and reads `call.fault` itself."""

    @abstractmethod
    def _error_body(self, refusal: Refusal) -> Json | list[Json]: ...

    async def _serve(
        self, request: web.Request, call: Call, perform: Callable[[], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        self.calls.append(call)
        self.changes.announce()
        try:
            await self._wait_at_holds(call, after_effect=False)
            fault = next((fault for fault in self._faults if fault.strikes(call)), None)
            await asyncio.sleep(self.delay)
            if fault and call.fault == "hang":
                await fault.cleared.wait()
            if call.fault in ("drop", "hang"):
                return _hang_up(request)
            response = await self._answer(call, fault, perform)
            await self._wait_at_holds(call, after_effect=True)
            if call.fault == "drop_after":
                return _hang_up(request)
            call.status = response.status
            return response
        finally:
            call.ended = time.monotonic()
            self.changes.announce()

    async def _answer(
        self, call: Call, fault: Fault | None, perform: Callable[[], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        try:
            if fault and call.fault and call.fault != "drop_after" and (injected := self._refusal_for(call.fault)):
                injected.retry_after = fault.retry_after if injected.status == 429 else None
                raise injected
            return await perform()
        except Refusal as refusal:
            call.error = refusal.error
            headers = {} if refusal.retry_after is None else {"Retry-After": str(refusal.retry_after)}
            return web.json_response(self._error_body(refusal), status=refusal.status, headers=headers)

    async def _wait_at_holds(self, call: Call, after_effect: bool) -> None:
        # A copy, or a call that one hold releases would be caught by a hold that was made while it waited.
        for hold in list(self._holds):
            if hold.after_effect == after_effect and hold.applies_to(call):
                await hold.keep(call)


@web.middleware
async def letting_clients_leave(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A bot that is stopped or killed may be halfway through sending a request, or receiving its answer."""
    try:
        return await handler(request)
    except ConnectionError:
        return _hang_up(request)


def _hang_up(request: web.Request) -> web.Response:
    if request.transport:
        request.transport.abort()
    return web.Response()


def bearer_token(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer").strip()


async def json_object(request: web.Request) -> Json:
    try:
        body = await request.json()
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise web.HTTPBadRequest(text="The body is not a JSON object.")
    return body
