"""Getting events and clicks to the app, over Socket Mode or signed HTTP, and again if it does not answer."""

import asyncio
import hashlib
import hmac
import json
import random
import time
import uuid
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from bot.sandbox.calls import Json
from bot.sandbox.changes import Changes
from bot.sandbox.slack.installation import APP, Installation

_MOST_CONNECTIONS = 10


@dataclass(eq=False)
class Delivery:
    type: Literal["events_api", "interactive"]
    payload: Json
    attempts: int = 0
    ack_seconds: float | None = None
    """How long the app took over the last attempt that it acknowledged in time."""
    response: Json = field(default_factory=dict)
    failure: str = ""

    @property
    def acked(self) -> bool:
        return self.ack_seconds is not None


class Deliverer:
    def __init__(self, app: Installation, changes: Changes) -> None:
        self.deliveries: list[Delivery] = []
        self.connections: list[web.WebSocketResponse] = []
        self.request_url: str | None = None
        """Set it to deliver over HTTP instead of Socket Mode."""
        self.ack_deadline = 3.0
        self.retry_delays: tuple[float, ...] = (0.1, 60, 300)
        self.dead_addresses = 0
        """So many of the next Socket Mode addresses refuse every handshake."""
        self._app = app
        self._changes = changes
        self._tickets: set[str] = set()
        self._awaited: dict[str, asyncio.Future[Json]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._random = random.Random(0)

    def send(self, delivery: Delivery) -> asyncio.Event:
        """Deliver in the background. The event is set once the first attempt has ended, well or badly."""
        if not delivery.attempts:
            self.deliveries.append(delivery)
        tried = asyncio.Event()
        task = asyncio.create_task(self._deliver(delivery, tried))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return tried

    async def deliver(self, *deliveries: Delivery) -> None:
        for tried in [self.send(delivery) for delivery in deliveries]:
            await tried.wait()

    def issue_ticket(self) -> str:
        ticket = str(uuid.uuid4())
        if self.dead_addresses:
            self.dead_addresses -= 1
        else:
            self._tickets.add(ticket)
        return ticket

    async def accept(self, request: web.Request) -> web.StreamResponse:
        ticket = request.query.get("ticket", "")
        if ticket not in self._tickets or len(self.connections) >= _MOST_CONNECTIONS:
            raise web.HTTPForbidden
        self._tickets.remove(ticket)
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        self.connections.append(socket)
        try:
            await socket.send_json(_hello(len(self.connections)))
            self._changes.announce()
            async for frame in socket:
                ack = frame.json() if frame.type is aiohttp.WSMsgType.TEXT else {}
                if (awaited := self._awaited.get(ack.get("envelope_id", ""))) and not awaited.done():
                    awaited.set_result(ack.get("payload") or {})
        finally:
            if socket in self.connections:
                self.connections.remove(socket)
            self._changes.announce()
        return socket

    async def disconnect(self, reason: str | None) -> None:
        """Ask each connection to leave for `reason`, or with None close it without a word."""
        leaving, self.connections = self.connections, []
        for socket in leaving:
            await (socket.send_json({"type": "disconnect", "reason": reason}) if reason else socket.close())

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.disconnect(None)

    async def _deliver(self, delivery: Delivery, tried: asyncio.Event) -> None:
        for delay in (0, *(self.retry_delays if delivery.type == "events_api" else ())):
            await asyncio.sleep(delay)
            settled = await self._attempt(delivery)
            tried.set()
            self._changes.announce()
            if settled:
                return

    async def _attempt(self, delivery: Delivery) -> bool:
        retry, started = delivery.attempts, time.monotonic()
        delivery.attempts += 1
        try:
            async with asyncio.timeout(self.ack_deadline):
                if self.request_url:
                    delivery.response = await self._post(self.request_url, delivery, retry)
                else:
                    delivery.response = await self._push(delivery, retry)
        except TimeoutError:
            delivery.failure = "http_timeout"
        except aiohttp.ClientResponseError as error:
            delivery.failure = "http_error"
            return bool(error.headers and error.headers.get("x-slack-no-retry") == "1")
        except (ConnectionError, aiohttp.ClientError):
            delivery.failure = "connection_failed"
        else:
            delivery.ack_seconds = time.monotonic() - started
            return True
        return False

    async def _push(self, delivery: Delivery, retry: int) -> Json:
        if not self.connections:
            raise ConnectionError
        envelope_id = str(uuid.uuid4())
        envelope = {
            "envelope_id": envelope_id,
            "type": delivery.type,
            "payload": delivery.payload,
            "accepts_response_payload": delivery.payload["type"] == "view_submission",
        }
        if delivery.type == "events_api":
            envelope |= {"retry_attempt": retry, "retry_reason": "timeout" if retry else ""}
        self._awaited[envelope_id] = asyncio.get_running_loop().create_future()
        try:
            await self._random.choice(self.connections).send_json(envelope)
            return await self._awaited[envelope_id]
        finally:
            del self._awaited[envelope_id]

    async def _post(self, url: str, delivery: Delivery, retry: int) -> Json:
        body, content_type = json.dumps(delivery.payload), "application/json"
        if delivery.type == "interactive":
            body, content_type = urlencode({"payload": body}), "application/x-www-form-urlencoded"
        now = str(int(time.time()))
        digest = hmac.new(self._app.signing_secret.encode(), f"v0:{now}:{body}".encode(), hashlib.sha256).hexdigest()
        headers = {"Content-Type": content_type, "X-Slack-Request-Timestamp": now, "X-Slack-Signature": f"v0={digest}"}
        if retry:
            headers |= {"X-Slack-Retry-Num": str(retry), "X-Slack-Retry-Reason": delivery.failure or "http_timeout"}
        async with aiohttp.request("POST", url, data=body, headers=headers, raise_for_status=True) as response:
            return dict(await response.json()) if response.content_type == "application/json" else {}


def _hello(connections: int) -> Json:
    return {
        "type": "hello",
        "num_connections": connections,
        "debug_info": {"host": "stand-in", "approximate_connection_time": 18060},
        "connection_info": {"app_id": APP},
    }
