"""A chat request, and where the providers that take it part ways."""

from typing import Literal

from pydantic import BaseModel, Field

from bot.sandbox.calls import Json
from bot.sandbox.stand_in import Refusal

Dialect = Literal["openai", "openai-reasoning", "deepseek"]


class _Part(BaseModel):
    text: str


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: str | list[_Part]

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else "".join(part.text for part in self.content)


class _Format(BaseModel):
    type: Literal["text", "json_object", "json_schema"] = "text"
    json_schema: Json = {}


class _Thinking(BaseModel):
    type: Literal["enabled", "disabled"]


class Chat(BaseModel):
    model: str
    messages: list[_Message] = Field(min_length=1)
    response_format: _Format = _Format()
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0, le=2)
    reasoning_effort: str | None = None
    thinking: _Thinking | None = None
    stream: bool | None = False
    stream_options: Json | None = None

    @property
    def prompt(self) -> str:
        return "".join(f"<{message.role}>{message.text}" for message in self.messages)

    def thinks(self, dialect: Dialect) -> bool:
        if self.thinking:
            return self.thinking.type == "enabled"
        return dialect != "openai" and self.reasoning_effort != "none"

    def stated_cap(self, dialect: Dialect) -> int | None:
        return self.max_tokens if dialect == "deepseek" else self.max_completion_tokens or self.max_tokens

    def default_cap(self, dialect: Dialect) -> int:
        return 8192 if dialect == "deepseek" and not self.thinks(dialect) else 65536

    def check(self, dialect: Dialect) -> None:
        if dialect == "deepseek":
            self._check_deepseek()
        else:
            self._check_openai(reasoning=dialect == "openai-reasoning")
        if self.response_format.type == "json_object" and "json" not in self.prompt.lower():
            raise Refusal(
                400, "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'."
            )

    def _check_deepseek(self) -> None:
        if self.response_format.type == "json_schema":
            raise Refusal(400, "This response_format type is unavailable now")
        if (self.max_tokens or 0) > 393216:
            raise Refusal(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 393216]")
        if self.reasoning_effort not in (None, "none", "low", "high", "max"):
            raise Refusal(422, "reasoning_effort must be one of none, low, high, max")

    def _check_openai(self, reasoning: bool) -> None:
        if self.thinking:
            raise Refusal(400, "Unknown parameter: 'thinking'.", param="thinking", code="unknown_parameter")
        if reasoning and self.max_tokens:
            raise Refusal(
                400,
                "Unsupported parameter: 'max_tokens' is not supported with this model. "
                "Use 'max_completion_tokens' instead.",
                param="max_tokens",
                code="unsupported_parameter",
            )
        if reasoning and self.temperature not in (None, 1):
            raise Refusal(
                400,
                f"Unsupported value: 'temperature' does not support {self.temperature} with this model. "
                "Only the default (1) value is supported.",
                param="temperature",
                code="unsupported_value",
            )
        wanted = self.response_format.json_schema
        if self.response_format.type == "json_schema" and "name" not in wanted:
            raise Refusal(400, "Missing required parameter: 'response_format.json_schema.name'.")
        if wanted.get("strict") and not _closed(wanted.get("schema")):
            raise Refusal(
                400,
                f"Invalid schema for response_format '{wanted.get('name')}': each object must set "
                "'additionalProperties' to false and list all its properties in 'required'.",
                param="response_format",
            )


def _closed(schema: object) -> bool:
    if isinstance(schema, list):
        return all(map(_closed, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", [])) != set(schema.get("properties", {}))
    ):
        return False
    return all(map(_closed, schema.values()))
