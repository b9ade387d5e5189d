"""/v1/chat/completions and /v1/models."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable

from aiohttp import web
from pydantic import ValidationError

from bot.sandbox import scripted
from bot.sandbox.calls import Call, Json
from bot.sandbox.model.completion import Completion
from bot.sandbox.model.dialects import DIALECTS, Dialect
from bot.sandbox.model.errors import BY_STATUS, Error
from bot.sandbox.model.request import ChatRequest
from bot.sandbox.model.tokens import PrefixCache, count_tokens, first_tokens
from bot.sandbox.stand_in import Refusal, StandIn, bearer_token, json_object

REASONING_MODEL = "scripted-stand-in"
FAST_MODEL = "scripted-stand-in-fast"

_DEFAULT_LIMIT = 65_536
_THOUGHTS = "A stand-in does not think. These words only use up tokens, as a real model's reasoning would. " * 2
_INTERRUPTIONS = ("length", "content_filter", "insufficient_system_resource", "aborted")
_ODD_REPLIES = ("keep_alive", "blank_lines", "error_body", "spaces", "empty", "stall")


class Model(StandIn):
    """Its calls are named "chat" and "models".

    Its own kinds of fault all come with HTTP 200: "keep_alive" (blank lines for ever), "blank_lines" (and no more),
    "error_body", "spaces" or "empty" for content, and half a reply that ends with the finish reason "length",
    "content_filter", "insufficient_system_resource" or "aborted". "stall" writes half a reply and never ends it.
    Each dialect adds its provider's errors by name, such as "no_credit": see `errors.py`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.api_key = "sk-stand-in-key"
        self.reply: Callable[[list[dict[str, str]]], str | Awaitable[str]] = scripted.reply
        self.dialect = "openai"
        """A key of `DIALECTS`."""
        self.models = [REASONING_MODEL, FAST_MODEL]
        self.context_tokens = 1_000_000
        self.delay_per_token = 0.0
        self.thinking_tokens: dict[str, int] = {}
        """By model: the tokens for which it thinks before every reply, whether or not it is asked to."""
        self.keep_alive_interval = 0.05
        self.risky_word: str | None = None
        """A prompt that holds it is stopped by the provider's content filter."""
        self._cache = PrefixCache()

    def tokens(self, kind: str = "total_tokens") -> int:
        """One field of `usage`, summed over every reply."""
        return sum(call.result["usage"][kind] for call in self.calls if call.result)

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/v1/chat/completions", self._handle_chat), web.get("/v1/models", self._handle_models)]

    @property
    def _played(self) -> Dialect:
        return DIALECTS[self.dialect]

    def _refusal_for(self, kind: int | str) -> Refusal | None:
        if kind in _INTERRUPTIONS + _ODD_REPLIES:
            return None
        if kind in self._played.errors:
            return self._named_error(str(kind))
        return BY_STATUS.get(
            int(kind), Error(int(kind), "The server had an error.", {"type": "server_error"})
        ).refusal()

    def _named_error(self, name: str, key: str = "") -> Refusal:
        return self._played.errors[name].refusal(key=key[-4:], context=self.context_tokens)

    def _error_body(self, refusal: Refusal) -> Json | list[Json]:
        error = {"message": refusal.error, "type": "invalid_request_error", "param": None, "code": None}
        body = {"error": error | refusal.details}
        return [body] if self._played.errors_in_list else body

    def _served_models(self) -> list[str]:
        return [*self.models, *self._played.models]

    def _check_key(self, request: web.Request) -> None:
        if (key := bearer_token(request)) != self.api_key:
            raise self._named_error("bad_key", key)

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
        if call.fault == "stall":
            return await self._keep_alive(
                request, chat, b"".join(completion.unfinished_events() if chat.stream else [])
            )
        if chat.stream:
            include_usage = bool((chat.stream_options or {}).get("include_usage"))
            return web.Response(body=b"".join(completion.events(include_usage)), content_type="text/event-stream")
        return web.json_response(call.result)

    def _accept(self, arguments: Json) -> ChatRequest:
        try:
            chat = ChatRequest.model_validate(arguments)
        except ValidationError as error:
            problem = error.errors()[0]
            raise Refusal(self._played.invalid_status, f"Invalid '{problem['loc'][0]}': {problem['msg']}") from error
        if chat.model not in self._served_models():
            raise self._named_error("unknown_model")
        self._played.check(chat)
        if chat.response_format.type == "json_object" and "json" not in chat.prompt.lower():
            raise Refusal(
                400, "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'."
            )
        if count_tokens(chat.prompt) + (self._stated_limit(chat) or 0) > self.context_tokens:
            raise self._named_error("too_long")
        if self._is_risky(chat) and "filtered" in self._played.errors:
            raise self._named_error("filtered")
        return chat

    def _stated_limit(self, chat: ChatRequest) -> int | None:
        return (chat.max_completion_tokens if self._played.reads_newer_limit else None) or chat.max_tokens

    def _is_risky(self, chat: ChatRequest) -> bool:
        return bool(self.risky_word and self.risky_word in chat.prompt)

    async def _write(self, chat: ChatRequest, fault: int | str | None) -> Completion:
        dialect, read = self._played, count_tokens(chat.prompt)
        if self._is_risky(chat):
            return Completion(chat.model, dialect, "", "", dialect.filter_reason, read, 0)
        reply = self.reply([{"role": message.role, "content": message.text} for message in chat.messages])
        text = await reply if inspect.isawaitable(reply) else reply
        if dialect.blanks_out_prose and chat.response_format.type == "json_object" and text.lstrip()[:1] != "{":
            fault = fault or "spaces"
        thinks = dialect.thinks_by_default if chat.asks_to_think is None else chat.asks_to_think
        limit = self._stated_limit(chat) or (_DEFAULT_LIMIT if thinks else dialect.limit_without_thinking)
        room = min(limit, self.context_tokens - read)
        thoughts = first_tokens("Hmm." * self.thinking_tokens.get(chat.model, 0) or _THOUGHTS * thinks, room)
        content = first_tokens(text, room - count_tokens(thoughts))
        finish_reason = "stop" if content == text else "length"
        if fault in (*_INTERRUPTIONS, "stall"):
            content, finish_reason = content[: len(content) // 2], str(fault)
        elif fault in ("spaces", "empty"):
            content = " " * len(content) if fault == "spaces" else ""
        cached = self._cache.hit_tokens(chat.model, chat.prompt)
        return Completion(chat.model, dialect, thoughts, content, finish_reason, read, cached)

    async def _keep_alive(self, request: web.Request, chat: ChatRequest, first: bytes = b"") -> web.StreamResponse:
        """Ends only when the client leaves, which makes the write raise."""
        response = web.StreamResponse()
        response.content_type = "text/event-stream" if chat.stream else "application/json"
        await response.prepare(request)
        await response.write(first)
        while True:
            await response.write(b": keep-alive\n\n" if chat.stream else b"\n")
            await asyncio.sleep(self.keep_alive_interval)
