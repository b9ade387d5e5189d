"""What calls to the model and the search engine used and cost."""

from collections.abc import Iterable
from typing import Literal

from pipeline.values.value import Value

Role = Literal["reasoning", "fast"]
Stage = Literal[
    "links", "clarify", "outline", "scout", "revise", "steer", "search", "rate", "reflect", "dig",
    "integrate", "write", "verify", "rewrite", "summarise", "follow_up", "intent", "watch", "claims",
]  # fmt: skip

GATHERING: frozenset[Stage] = frozenset({"search", "rate", "reflect", "dig"})
"""The stages that a budget stops early, to leave money for writing and checking."""


class Usage(Value):
    model_calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    """The part of `input_tokens` that the provider's prefix cache served."""
    output_tokens: int = 0
    searches: int = 0
    credits: float = 0
    cost: float = 0
    """US dollars, for the calls whose price is known."""
    unpriced_tokens: int = 0
    """Tokens of models with no known price. Where there are any, `cost` is not the whole cost."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return total([self, other])

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(**{name: getattr(self, name) - getattr(other, name) for name in Usage.model_fields})


def total(usages: Iterable[Usage]) -> Usage:
    listed = list(usages)
    return Usage(**{name: sum(getattr(usage, name) for usage in listed) for name in Usage.model_fields})


class Price(Value):
    """US dollars for a million tokens."""

    cached: float
    input: float
    output: float

    def of(self, input_tokens: int, cached_tokens: int, output_tokens: int) -> float:
        fresh = input_tokens - cached_tokens
        return (cached_tokens * self.cached + fresh * self.input + output_tokens * self.output) / 1e6
