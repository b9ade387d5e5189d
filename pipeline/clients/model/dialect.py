"""The parameters that compatible servers disagree on, and what a refusal teaches about them."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from pipeline.clients.model.refusals import FormatRefused, LimitRefused, LimitRenamed
from pipeline.clients.model.shapes import schema_of


@dataclass(frozen=True)
class Dialect:
    format: Literal["json_schema", "json_object"] | None = "json_schema"
    limit: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    """Ollama ignores the newer name without a word, while OpenAI objects to the older: so the older goes first."""

    def parameters(self, shape: type[BaseModel], reply_tokens: int) -> dict[str, object]:
        parameters: dict[str, object] = {self.limit: reply_tokens} if self.limit else {}
        if self.format == "json_schema":
            schema = {"name": re.sub(r"\W", "_", shape.__name__), "schema": schema_of(shape)}
            parameters["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif self.format:
            parameters["response_format"] = {"type": self.format}
        return parameters

    def after(self, refused: FormatRefused | LimitRefused) -> "Dialect":
        """The dialect to try next, or this one if there is nothing left to give up."""
        if isinstance(refused, FormatRefused):
            return replace(self, format="json_object" if self.format == "json_schema" else None)
        renamed = isinstance(refused, LimitRenamed) and self.limit == "max_tokens"
        return replace(self, limit="max_completion_tokens" if renamed else None)
