"""The parameters that one model is asked with. They start from its provider's profile, and give way to refusals."""

import re
from dataclasses import dataclass, replace
from typing import assert_never

from pydantic import BaseModel

from pipeline.clients.model.providers import Format, LimitName, Provider
from pipeline.clients.model.refusals import Parameter, RequestRefused
from pipeline.clients.model.schemas import loose_schema, strict_schema
from pipeline.clients.model.thinking import Effort, Parameters

NEAREST_EFFORT: dict[Effort | None, Effort] = {"none": "low", "max": "high"}
"""Many models that think lack the two ends of the scale."""


@dataclass(frozen=True)
class Dialect:
    provider: Provider
    formats: tuple[Format, ...]
    """The one in use, and then those to fall back on."""
    limit_name: LimitName | None
    streams: bool
    effort: Effort | None
    sets_thinking: bool = True

    @classmethod
    def of(cls, provider: Provider, effort: Effort | None) -> "Dialect":
        return cls(provider, provider.formats, provider.limit_name, provider.streams, effort)

    @property
    def format(self) -> Format:
        return self.formats[0]

    def without(self, unwanted: Format) -> "Dialect":
        return replace(self, formats=tuple(each for each in self.formats if each != unwanted))

    def parameters(self, shape: type[BaseModel], reply_tokens: int) -> Parameters:
        parameters: Parameters = {"stream": self.streams, **self._thinking(reply_tokens)}
        if self.streams:
            parameters["stream_options"] = {"include_usage": True}
        if self.limit_name:
            parameters[self.limit_name] = reply_tokens
        if response_format := self._response_format(shape):
            parameters |= {"response_format": response_format, **self.provider.with_format}
        return parameters

    def after(self, refused: RequestRefused) -> "Dialect | None":
        """The dialect to try next, or None if there is nothing left to give up."""
        for parameter in refused.named:
            if (changed := self._changing(parameter)) != self:
                return changed
        if (plainer := self._changing("format")) != self:
            return plainer
        if self._thinking(0):
            # The format was not to blame, so it gets another try.
            return replace(self._changing("thinking"), formats=self.provider.formats)
        return None

    def _changing(self, parameter: Parameter) -> "Dialect":
        match parameter:
            case "stream":
                return replace(self, streams=True)
            case "format":
                return replace(self, formats=self.formats[1:] or self.formats)
            case "thinking":
                nearest = NEAREST_EFFORT.get(self.effort)
                return replace(self, effort=nearest, sets_thinking=bool(nearest)) if self._thinking(0) else self
            case "limit name":
                return replace(self, limit_name="max_completion_tokens") if self.limit_name == "max_tokens" else self
            case "limit":
                return replace(self, limit_name=None)
            case _:
                assert_never(parameter)

    def _thinking(self, reply_tokens: int) -> Parameters:
        return self.provider.thinking_parameters(self.effort, reply_tokens) if self.sets_thinking else {}

    def _response_format(self, shape: type[BaseModel]) -> Parameters | None:
        name = re.sub(r"\W", "_", shape.__name__)
        match self.format:
            case "strict schema":
                schema = strict_schema(shape)
                strict = {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}}
                return {**strict} if schema else self.without("strict schema")._response_format(shape)
            case "schema":
                return {"type": "json_schema", "json_schema": {"name": name, "schema": loose_schema(shape)}}
            case "JSON mode":
                return {"type": "json_object"}
            case "prompt only":
                return None
            case _:
                assert_never(self.format)
