"""The page's routes: its own files, a stream of what the workspace shows, and what the visitor does."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from bot.sandbox.calls import Json
from bot.sandbox.page.chat import Chat
from bot.sandbox.page.files import file_response
from bot.sandbox.page.guard import own_origin_only
from bot.sandbox.services import Services
from bot.sandbox.stand_in import json_object

_STATIC = Path(__file__).with_name("static")
_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"


def add_page(services: Services, banner: str, examples: Sequence[str]) -> None:
    page = _Page(services, {"banner": banner, "examples": examples})
    services.app.middlewares.append(own_origin_only)
    services.app.add_routes(
        [
            web.get("/", page.index),
            web.static("/static", _STATIC),
            web.get("/page/socket", page.socket),
            web.get("/page/stream", page.stream),
            web.get("/page/files/{id}/{name}", page.file),
            web.get("/page/sources/{address:.+}", page.source),
            web.post("/page/send", page.send),
            web.post("/page/act", page.act),
        ]
    )


class _Page:
    def __init__(self, services: Services, about: Json) -> None:
        self._slack = services.slack
        self._tavily = services.tavily
        self._chat = Chat(services.slack)
        self._about = about

    async def index(self, _: web.Request) -> web.StreamResponse:
        return web.FileResponse(_STATIC / "index.html", headers={"Content-Security-Policy": _POLICY})

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)

        async def send_snapshots() -> None:
            with suppress(ConnectionError):
                async for snapshot in self._snapshots():
                    await socket.send_str(snapshot)

        sending = asyncio.create_task(send_snapshots())
        try:
            # The page sends nothing, so this returns when the tab closes.
            await socket.receive()
        finally:
            sending.cancel()
        return socket

    async def stream(self, request: web.Request) -> web.StreamResponse:
        """The same snapshots as server-sent events, for programs."""
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "Cache-Control": "no-store"})
        await response.prepare(request)
        async for snapshot in self._snapshots():
            await response.write(f"data: {snapshot}\n\n".encode())
        return response

    async def _snapshots(self) -> AsyncIterator[str]:
        version, sent = -1, ""
        while True:
            version = await self._slack.changes.after(version)
            if (snapshot := json.dumps(self._about | self._chat.snapshot())) != sent:
                yield snapshot
                sent = snapshot

    async def file(self, request: web.Request) -> web.Response:
        if (file := self._slack.workspace.files.get(request.match_info["id"])) is None:
            raise web.HTTPNotFound(text="There is no such file. The sandbox forgets its files when it stops.")
        return file_response(file.name, file.content)

    async def source(self, request: web.Request) -> web.Response:
        address = request.match_info["address"].rstrip("/")
        for page in self._tavily.pages:
            if page.url.partition("://")[2].rstrip("/") == address:
                return file_response("page.md", f"{page.title}\n{page.url}\n\n{page.text}".encode())
        raise web.HTTPNotFound(text="That page is not among those that the sandbox searches.")

    async def send(self, request: web.Request) -> web.Response:
        form = await request.post()
        files = {part.filename: part.file.read() for part in form.values() if isinstance(part, web.FileField)}
        # A browser sends a form's line breaks as CRLF.
        text = str(form.get("text", "")).replace("\r\n", "\n")
        try:
            thread = await self._chat.send(str(form.get("thread", "")), text, "mention" in form, files)
        except LookupError:
            raise web.HTTPConflict(text="That thread is gone. The sandbox forgets its threads when it stops.") from None
        return web.json_response({"thread": thread.ts})

    async def act(self, request: web.Request) -> web.Response:
        try:
            return web.json_response({"errors": {}} | await self._act(await json_object(request)))
        except LookupError:
            raise web.HTTPConflict(text="That control is no longer there.") from None

    async def _act(self, action: Json) -> Json:
        match action["type"], self._chat.modal:
            case "click", _:
                click = await self._chat.message(action["ts"]).click(action["action_id"], value=action.get("value"))
                return {"trigger": click.payload["trigger_id"]}
            case "pick", _:
                await self._chat.message(action["ts"]).pick(action["value"], action_id=action["action_id"])
            case "shortcut", _:
                await self._chat.message(action["ts"]).use_shortcut(action["value"])
            case "home", _:
                await self._slack.open_home()
            case "submit", modal if modal:
                for action_id, text in action["texts"].items():
                    modal.fill(text, action_id=action_id)
                await modal.submit()
                return {"errors": modal.errors}
            case "close", modal if modal:
                modal.close()
        return {}
