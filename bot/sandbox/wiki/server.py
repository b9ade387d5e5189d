"""The wiki over streamable HTTP, behind the same faults and holds as the other stand-ins."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from aiohttp import web

from bot.sandbox.calls import Call, Json
from bot.sandbox.stand_in import Refusal, StandIn, bearer_token, json_object
from bot.sandbox.wiki.folder import SAMPLES, read_folder, wiki_page

if TYPE_CHECKING:
    from mcp.server import MCPServer


class Wiki(StandIn):
    """A call's method is the tool's name, or the protocol's method where no tool is called."""

    def __init__(self) -> None:
        super().__init__()
        self.token = "wiki-stand-in-token"
        self.url = ""
        self.pages = read_folder(SAMPLES)

    def plant(self, name: str, text: str) -> None:
        """Adds the page `https://wiki.example/NAME`, or replaces it."""
        page = wiki_page(name, text)
        self.pages[:] = [*(other for other in self.pages if other.url != page.url), page]

    def sources_file(self, folder: Path, channels: Sequence[str] = ()) -> Path:
        """Writes a file for FOOTNOTE_SOURCES that names this wiki."""
        entry = {"url": self.url, "headers": {"Authorization": f"Bearer {self.token}"}, "channels": list(channels)}
        path = folder / "sources.json"
        path.write_text(json.dumps({"mcpServers": {"wiki": entry}}), encoding="utf-8")
        return path

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/mcp", self._handle)]

    def _refusal_for(self, kind: int | str) -> Refusal:
        return Refusal(int(kind), "The wiki is not available.")

    def _error_body(self, refusal: Refusal) -> Json:
        return {"error": refusal.error}

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        message = await json_object(request)
        parameters = message.get("params") or {}

        async def perform() -> web.Response:
            if bearer_token(request) != self.token:
                raise Refusal(401, "The token is not valid.")
            return await self._pass_to_sdk(request)

        call = Call(parameters.get("name") or message.get("method", ""), parameters.get("arguments") or {})
        return await self._serve(request, call, perform)

    @cached_property
    def _server(self) -> "MCPServer":
        # The SDK takes a second to import, and most uses of the stand-ins never call the wiki.
        from bot.sandbox.wiki.tools import wiki_server

        return wiki_server(self.pages)

    async def _pass_to_sdk(self, request: web.Request) -> web.Response:
        """The SDK serves ASGI, and the stand-ins share one aiohttp port."""
        import httpx2

        app = self._server.streamable_http_app(json_response=True, stateless_http=True)
        async with self._server.session_manager.run(), httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as asgi:
            reply = await asgi.post(str(request.url), content=await request.read(), headers=request.raw_headers)
        return web.Response(status=reply.status_code, body=reply.content, content_type="application/json")
