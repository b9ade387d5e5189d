"""/v1/chat/completions and /v1/models."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable

from aiohttp import web
from pydantic import ValidationError

from bot.sandbox import scripted
from bot.sandbox.calls import Call, Json
from bot.sandbox.model.completion import Completion
from bot.sandbox.model.dialects import Chat, Dialect
from bot.sandbox.model.tokens import PrefixCache, count_tokens, first_tokens
from bot.sandbox.stand_in import Refusal, StandIn, bearer_token, json_object

REASONING_MODEL = "scripted-stand-in"
FAST_MODEL = "scripted-stand-in-fast"

_DEEPSEEK_MODELS = ["deepseek-v4-pro", "deepseek-flash", "deepseek-v4-flash"]
_THOUGHTS = "A stand-in does not think. These words only use up tokens, as a real model's reasoning would. " * 2
_INTERRUPTIONS = ("length", "content_filter", "insufficient_system_resource", "aborted")
_ODD_REPLIES = ("keep_alive", "blank_lines", "error_body", "spaces", "empty")
_ERRORS = {
    400: ("Invalid request.", "invalid_request_error"),
    401: ("Incorrect API key provided.", "authentication_error"),
    402: ("Insufficient Balance", "unknown_error"),
    422: ("Invalid parameter.", "invalid_request_error"),
    429: ("Rate limit reached for requests.", "rate_limit_error"),
    503: ("The server is overloaded.", "service_unavailable_error"),
}


class Model(StandIn):
    """Its calls are named "chat" and "models".

    Its own kinds of fault all come with HTTP 200: "keep_alive" (blank lines for ever), "blank_lines" (and no more),
    "error_body", "spaces" or "empty" for content, and half a reply that ends with the finish reason "length",
    "content_filter", "insufficient_system_resource" or "aborted". "insufficient_quota" is OpenAI's 429 for no credit.
    """

    def __init__(self) -> None:
        super().__init__()
        self.api_key = "sk-stand-in-key"
        self.reply: Callable[[list[dict[str, str]]], str | Awaitable[str]] = scripted.reply
        self.dialect: Dialect = "openai"
        self.models = [REASONING_MODEL, FAST_MODEL]
        self.context_tokens = 1_000_000
        self.delay_per_token = 0.0
        self.keep_alive_interval = 0.05
        self.risky_word: str | None = None
        """A prompt that holds it gets DeepSeek's "Content Exists Risk"."""
        self._cache = PrefixCache()

    def tokens(self, kind: str = "total_tokens") -> int:
        """One field of `usage`, summed over every reply."""
        return sum(call.result["usage"][kind] for call in self.calls if call.result)

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/v1/chat/completions", self._handle_chat), web.get("/v1/models", self._handle_models)]

    def _refusal_for(self, kind: int | str) -> Refusal | None:
        if kind in _INTERRUPTIONS + _ODD_REPLIES:
            return None
        if kind == "insufficient_quota":
            return Refusal(429, "You exceeded your current quota.", type=kind, code=kind)
        message, category = _ERRORS.get(int(kind), ("The server had an error.", "server_error"))
        return Refusal(int(kind), message, type=category)

    def _error_body(self, refusal: Refusal) -> Json:
        code = "invalid_request_error" if self.dialect == "deepseek" else None
        error = {"message": refusal.error, "type": "invalid_request_error", "param": None, "code": code}
        return {"error": error | refusal.details}

    def _served_models(self) -> list[str]:
        return self.models + (_DEEPSEEK_MODELS if self.dialect == "deepseek" else [])

    def _check_key(self, request: web.Request) -> None:
        key = bearer_token(request)
        if key == self.api_key:
            return
        # Both providers echo the end of the key, which a client must not pass on.
        if self.dialect == "deepseek":
            message = f"Authentication Fails, Your api key: ****{key[-4:]} is invalid"
            raise Refusal(401, message, type="authentication_error")
        raise Refusal(401, f"Incorrect API key provided: ****{key[-4:]}.", code="invalid_api_key")

    async def _handle_models(self, request: web.Request) -> web.StreamResponse:
        async def perform() -> web.Response:
            self._check_key(request)
            models = [{"id": name, "object": "model", "owned_by": "stand-in"} for name in self._served_models()]
            return web.json_response({"object": "list", "data": models})

        return await self._serve(request, Call("models", {}), perform)

    async def _handle_chat(self, request: web.Request) -> web.StreamResponse:
        call = Call("chat", await json_object(request))
        return await self._serve(request, call, lambda: self._chat(request, call))

    async def _chat(self, request: web.Request, call: Call) -> web.StreamResponse:
        self._check_key(request)
        chat = self._accept(call.arguments)
        match call.fault:
            case "keep_alive":
                return await self._keep_alive(request, chat)
            case "blank_lines":
                return web.Response(text="\n\n\n", content_type="application/json")
            case "error_body":
                return web.json_response(self._error_body(Refusal(200, "Upstream error.", type="server_error")))
        completion = await self._write(chat, call.fault)
        await asyncio.sleep(self.delay_per_token * completion.tokens_written)
        self._cache.remember(chat.model, chat.prompt)
        call.result = completion.whole()
        if chat.stream:
            include_usage = bool((chat.stream_options or {}).get("include_usage"))
            return web.Response(text=completion.stream(include_usage), content_type="text/event-stream")
        return web.json_response(call.result)

    def _accept(self, arguments: Json) -> Chat:
        deepseek = self.dialect == "deepseek"
        try:
            chat = Chat.model_validate(arguments)
        except ValidationError as error:
            problem = error.errors()[0]
            raise Refusal(422 if deepseek else 400, f"Invalid '{problem['loc'][0]}': {problem['msg']}") from error
        if chat.model not in self._served_models():
            if deepseek:
                raise Refusal(400, "Model Not Exist")
            raise Refusal(404, f"The model `{chat.model}` does not exist.", code="model_not_found")
        chat.check(self.dialect)
        read, cap = count_tokens(chat.prompt), chat.stated_cap(self.dialect) or 0
        if read + cap > self.context_tokens:
            raise Refusal(
                400,
                f"This model's maximum context length is {self.context_tokens} tokens. However, you requested "
                f"{read + cap} tokens ({read} in the messages, {cap} in the completion). "
                "Please reduce the length of the messages or completion.",
                code="invalid_request_error" if deepseek else "context_length_exceeded",
            )
        if self.risky_word and self.risky_word in chat.prompt:
            raise Refusal(400, "Content Exists Risk")
        return chat

    async def _write(self, chat: Chat, fault: int | str | None) -> Completion:
        reply = self.reply([{"role": message.role, "content": message.text} for message in chat.messages])
        text = await reply if inspect.isawaitable(reply) else reply
        if self.dialect == "deepseek" and chat.response_format.type == "json_object" and text.lstrip()[:1] != "{":
            fault = fault or "spaces"
        read = count_tokens(chat.prompt)
        room = min(chat.stated_cap(self.dialect) or chat.default_cap(self.dialect), self.context_tokens - read)
        thoughts = first_tokens(_THOUGHTS, room) if chat.thinks(self.dialect) else ""
        content = first_tokens(text, room - count_tokens(thoughts))
        finish_reason = "stop" if content == text else "length"
        if fault in _INTERRUPTIONS:
            content, finish_reason = content[: len(content) // 2], str(fault)
        elif fault in ("spaces", "empty"):
            content = " " * len(content) if fault == "spaces" else ""
        cached = self._cache.hit_tokens(chat.model, chat.prompt)
        return Completion(chat.model, self.dialect, thoughts, content, finish_reason, read, cached)

    async def _keep_alive(self, request: web.Request, chat: Chat) -> web.StreamResponse:
        """Ends only when the client leaves, which makes the write raise."""
        response = web.StreamResponse()
        response.content_type = "text/event-stream" if chat.stream else "application/json"
        await response.prepare(request)
        while True:
            await response.write(b": keep-alive\n\n" if chat.stream else b"\n")
            await asyncio.sleep(self.keep_alive_interval)
