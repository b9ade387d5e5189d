"""The parts of a chat completion that Footnote reads, whether it comes whole or as a stream."""

import json

from pydantic import BaseModel, JsonValue, field_validator

from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.refusals import refusal
from pipeline.clients.retries import PassingFault
from pipeline.clients.wire import storable_json
from pipeline.sources.tokens import count_tokens

NO_COMPLETION = "The server's reply was not a chat completion."


class TextPart(BaseModel):
    text: str = ""


class Message(BaseModel):
    content: str | list[TextPart] | None = None
    refusal: str | None = None
    reasoning: JsonValue = None
    reasoning_content: JsonValue = None

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""

    @property
    def thoughts(self) -> str:
        """Read only to count their tokens."""
        return str(self.reasoning_content or self.reasoning or "")


class Choice(BaseModel):
    message: Message = Message()
    delta: Message = Message()
    """In a stream, the next piece of the message."""
    finish_reason: str | None = None

    @field_validator("message", "delta", mode="before")
    @classmethod
    def _empty_if_null(cls, given: object) -> object:
        return given or {}

    @property
    def withheld(self) -> bool:
        """Gemini adds the filter's name to the finish reason."""
        return (self.finish_reason or "").startswith(("content_filter", "refusal")) or bool(self.message.refusal)

    @property
    def hit_limit(self) -> bool:
        return self.finish_reason in ("length", "model_length")


class TokenDetails(BaseModel):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_cache_hit_tokens: int | None = None
    prompt_tokens_details: TokenDetails | None = None
    completion_tokens_details: TokenDetails | None = None

    @property
    def cached(self) -> int:
        return self.prompt_cache_hit_tokens or (self.prompt_tokens_details or TokenDetails()).cached_tokens or 0

    @property
    def written(self) -> int:
        """Thoughts are billed, but some providers count them only in the total, or apart from the completion."""
        stated = self.completion_tokens or 0
        thoughts = (self.completion_tokens_details or TokenDetails()).reasoning_tokens or 0
        beyond_prompt = self.total_tokens - self.prompt_tokens if self.total_tokens and self.prompt_tokens else 0
        return max(stated + thoughts if thoughts > stated else stated, beyond_prompt)


class Completion(BaseModel):
    choices: list[Choice] | None = None
    usage: Tokens | None = None
    error: JsonValue = None

    @classmethod
    def read(cls, body: bytes) -> "Completion":
        try:
            value = storable_json(json.loads(body.decode(errors="replace")))
            # Gemini may wrap an error in a list.
            return cls.model_validate(value[0] if isinstance(value, list) and value else value)
        except ValueError:
            raise PassingFault(NO_COMPLETION) from None

    @classmethod
    def joining(cls, chunks: list["Completion"]) -> "Completion":
        """What a stream has said so far."""
        choices = [chunk.choices[0] for chunk in chunks if chunk.choices]
        # An emoji may arrive as two halves of a surrogate pair, in two chunks.
        content = "".join(choice.delta.text for choice in choices).encode("utf-16", "surrogatepass")
        message = Message(
            content=content.decode("utf-16", "ignore"),
            refusal="".join(choice.delta.refusal or "" for choice in choices),
            reasoning="".join(choice.delta.thoughts for choice in choices),
        )
        reason = next((choice.finish_reason for choice in reversed(choices) if choice.finish_reason), "aborted")
        return cls(
            choices=[Choice(message=message, finish_reason=reason)] if choices else None,
            usage=next((chunk.usage for chunk in reversed(chunks) if chunk.usage), None),
            error=next((chunk.error for chunk in chunks if chunk.error), None),
        )

    @property
    def tokens_written(self) -> int:
        """Estimated where the server reports no usage, so that budgets still hold."""
        texts = (each.message.thoughts + each.message.text for each in self.choices or [])
        return (self.usage or Tokens()).written or sum(map(count_tokens, texts))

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
