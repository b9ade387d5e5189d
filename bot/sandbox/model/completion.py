"""What the model wrote, and its two forms on the wire: whole, and as a stream."""

import json
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.sandbox.calls import Json
from bot.sandbox.model.dialects import Dialect
from bot.sandbox.model.tokens import count_tokens

_CHUNK = 200


@dataclass
class Completion:
    model: str
    dialect: Dialect
    thoughts: str
    content: str
    finish_reason: str
    prompt_tokens: int
    cached_tokens: int
    id: str = field(default_factory=lambda: f"chatcmpl-{uuid.uuid4().hex}")

    @property
    def tokens_written(self) -> int:
        return count_tokens(self.thoughts) + count_tokens(self.content)

    def whole(self) -> Json:
        message = {"role": "assistant", "content": self.content, **self._shown_thoughts()}
        choice: Json = {"index": 0, "message": message, "logprobs": None, "finish_reason": self.finish_reason}
        if self.finish_reason == self.dialect.filter_reason and not self.content:
            del choice["message"]
        return self._head("chat.completion") | {"choices": [choice], "usage": self._usage()}

    def events(self, include_usage: bool) -> list[bytes]:
        data = [*map(json.dumps, self._chunks(include_usage)), "[DONE]"]
        return [f"data: {each}\n\n".encode() for each in data]

    def unfinished_events(self) -> list[bytes]:
        """All that comes before the finish reason."""
        return self.events(include_usage=False)[:-2]

    def _chunks(self, include_usage: bool) -> Iterator[Json]:
        head = self._head("chat.completion.chunk")

        def chunk(delta: Json, finish_reason: str | None = None) -> Json:
            return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

        yield chunk({"role": "assistant", "content": "", **self._shown_thoughts()})
        for start in range(0, len(self.content), _CHUNK):
            yield chunk({"content": self.content[start : start + _CHUNK]})
        if self.dialect.usage_with_finish:
            yield chunk({}, self.finish_reason) | {"usage": self._usage()}
            return
        yield chunk({}, self.finish_reason)
        if include_usage:
            yield head | {"choices": [], "usage": self._usage()}

    def _head(self, kind: str) -> Json:
        return {"id": self.id, "object": kind, "created": int(time.time()), "model": self.model}

    def _shown_thoughts(self) -> Json:
        return {self.dialect.thoughts_field: self.thoughts} if self.thoughts and self.dialect.thoughts_field else {}

    def _usage(self) -> Json:
        in_total_only = self.dialect.counts_thoughts == "in_total"
        usage: Json = {
            "prompt_tokens": self.prompt_tokens,
            "completion_tokens": count_tokens(self.content) if in_total_only else self.tokens_written,
            "total_tokens": self.prompt_tokens + self.tokens_written,
            "prompt_tokens_details": {"cached_tokens": self.cached_tokens},
        }
        if self.thoughts and self.dialect.counts_thoughts == "itemised":
            usage["completion_tokens_details"] = {"reasoning_tokens": count_tokens(self.thoughts)}
        if self.dialect.counts_cache_misses:
            usage["prompt_cache_hit_tokens"] = self.cached_tokens
            usage["prompt_cache_miss_tokens"] = self.prompt_tokens - self.cached_tokens
        return usage
