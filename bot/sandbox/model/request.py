"""A chat request, with the parameters of every provider."""

from typing import Literal

from pydantic import BaseModel, Field

from bot.sandbox.calls import Json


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
    budget_tokens: int | None = None


class ChatRequest(BaseModel):
    model: str
    messages: list[_Message] = Field(min_length=1)
    response_format: _Format = _Format()
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0, le=2)
    reasoning_effort: str | None = None
    thinking: _Thinking | None = None
    enable_thinking: bool | None = None
    thinking_budget: int | None = Field(default=None, ge=1)
    reasoning: Json | None = None
    provider: Json | None = None
    stream: bool | None = False
    stream_options: Json | None = None

    @property
    def prompt(self) -> str:
        return "".join(f"<{message.role}>{message.text}" for message in self.messages)

    @property
    def asks_to_think(self) -> bool | None:
        """None where the request leaves it to the model."""
        if self.thinking:
            return self.thinking.type == "enabled"
        effort = (self.reasoning or {}).get("effort", self.reasoning_effort)
        return effort != "none" if effort else self.enable_thinking
