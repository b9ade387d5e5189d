"""The body of a chat completion, as far as it matters here. Thoughts, under either of their names, do not."""

import json

from pydantic import BaseModel, Field, JsonValue

from pipeline.clients.config import ModelConfig
from pipeline.clients.model.refusals import refusal
from pipeline.clients.retries import PassingFault
from pipeline.clients.wire import storable_json


class Part(BaseModel):
    text: str = ""


class Message(BaseModel):
    content: str | list[Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""


class Choice(BaseModel):
    message: Message = Field(default_factory=Message)
    finish_reason: str | None = None


class PromptDetails(BaseModel):
    cached_tokens: int | None = None


class Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_cache_hit_tokens: int | None = None
    prompt_tokens_details: PromptDetails | None = None

    @property
    def cached(self) -> int:
        return self.prompt_cache_hit_tokens or (self.prompt_tokens_details or PromptDetails()).cached_tokens or 0


class Completion(BaseModel):
    choices: list[Choice] | None = None
    usage: Tokens | None = None
    error: JsonValue = None

    @classmethod
    def read(cls, body: bytes) -> "Completion":
        try:
            return cls.model_validate(storable_json(json.loads(body.decode(errors="replace"))))
        except ValueError:
            raise PassingFault("The server's reply was not a chat completion.") from None

    def choice(self, config: ModelConfig) -> Choice:
        """The answer, unless the HTTP 200 hides a failure."""
        if self.error:
            code = self.error.get("code") if isinstance(self.error, dict) else None
            raise refusal(code if isinstance(code, int) and 400 <= code < 600 else 500, self.error, config)
        if not self.choices:
            raise PassingFault("The server's reply held no answer.")
        choice = self.choices[0]
        if choice.finish_reason in ("insufficient_system_resource", "aborted", "abort", "error"):
            raise PassingFault(f"The server broke off its reply ({choice.finish_reason}).")
        return choice
