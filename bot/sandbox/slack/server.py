"""Slack as an app meets it over HTTP: the Web API, the Socket Mode address and the file host."""

import json

from aiohttp import web

from bot.sandbox.calls import Call, Json
from bot.sandbox.slack.errors import Arguments, SlackError
from bot.sandbox.slack.methods import METHODS
from bot.sandbox.slack.rates import Rates
from bot.sandbox.slack.responses import respond
from bot.sandbox.slack.workspace import Workspace
from bot.sandbox.stand_in import Refusal, StandIn, bearer_token, json_object

_JSON_ARGUMENTS = ("blocks", "files", "metadata", "view")
_SIGN_IN_PAGE = "<!DOCTYPE html><html><head><title>Slack</title></head><body>Sign in to your workspace</body></html>"


class Server(StandIn):
    """Its calls are named after their methods, and "upload", "download" and "respond" for what is no method.

    Its own kinds of fault are Slack's error codes, such as "not_in_channel".
    """

    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace(self.changes)
        self.app = self.workspace.app
        self.deliverer = self.workspace.deliverer
        self.rates = Rates()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.route("*", "/api/{method}", self._handle_method),
            web.get("/link/", self.deliverer.accept),
            web.post("/actions/{trigger}", self._handle_response),
            web.post("/upload/v1/{file}", self._handle_upload),
            web.get(r"/files-pri/{team:\w+}-{file:\w+}/{name:.+}", self._handle_download),
        ]

    def _refusal_for(self, kind: int | str) -> Refusal:
        if isinstance(kind, str):
            return SlackError(kind)
        return Refusal(kind, "ratelimited" if kind == 429 else "internal_error")

    def _error_body(self, refusal: Refusal) -> Json:
        return {"ok": False, "error": refusal.error} | refusal.details

    async def _handle_method(self, request: web.Request) -> web.StreamResponse:
        arguments = await _read_arguments(request)
        token = arguments.pop("token", None) or bearer_token(request)
        call = Call(request.match_info["method"], dict(arguments))

        async def perform() -> web.Response:
            call.result = {"ok": True} | self._run(call.method, token, arguments)
            self.changes.announce()
            return web.json_response(call.result, headers={"x-oauth-scopes": self.app.scope_list})

        return await self._serve(request, call, perform)

    def _run(self, name: str, token: str, arguments: Arguments) -> Json:
        if (method := METHODS.get(name)) is None:
            raise SlackError("unknown_method")
        self.app.check_token(token, app_level=name == "apps.connections.open")
        if method.scope:
            self.app.require(method.scope)
        if method.rate:
            self.rates.admit(name, method.rate, arguments)
        return method.run(self.workspace, arguments)

    async def _handle_response(self, request: web.Request) -> web.StreamResponse:
        message = await json_object(request)

        async def perform() -> web.Response:
            respond(self.workspace, request.match_info["trigger"], message)
            return web.Response(text="ok")

        return await self._serve(request, Call("respond", message), perform)

    async def _handle_upload(self, request: web.Request) -> web.StreamResponse:
        content = await request.read()

        async def perform() -> web.Response:
            upload = self.workspace.uploads.get(request.match_info["file"])
            if upload is None or upload.length != len(content):
                raise Refusal(400, "upload_failed")
            upload.content = content
            return web.Response(text=f"OK - {len(content)}")

        return await self._serve(request, Call("upload", dict(request.match_info)), perform)

    async def _handle_download(self, request: web.Request) -> web.StreamResponse:
        async def perform() -> web.Response:
            if bearer_token(request) != self.app.bot_token or "files:read" not in self.app.scopes:
                return web.Response(text=_SIGN_IN_PAGE, content_type="text/html")
            if (file := self.workspace.files.get(request.match_info["file"])) is None:
                raise Refusal(404, "file_not_found")
            return web.Response(body=file.content, content_type="application/force-download")

        return await self._serve(request, Call("download", dict(request.match_info)), perform)


async def _read_arguments(request: web.Request) -> Arguments:
    """The SDK puts arguments in the query, in a form or in a JSON body, depending on the method."""
    given: Json = dict(request.query)
    if request.content_type == "application/json" and request.can_read_body:
        given |= await json_object(request)
    else:
        given |= await request.post()
    for name in _JSON_ARGUMENTS:
        if isinstance(given.get(name), str):
            try:
                given[name] = json.loads(given[name])
            except ValueError:
                raise web.HTTPBadRequest(text=f"`{name}` is not JSON.") from None
    return Arguments({name: value for name, value in given.items() if value is not None})
