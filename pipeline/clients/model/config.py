"""What the model client needs to know. Importing this loads no SDK."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pipeline.clients.model.providers import UNKNOWN, Provider
from pipeline.clients.model.thinking import Effort
from pipeline.values.usage import Price, Role


@dataclass(frozen=True)
class ModelConfig:
    base_url: str
    api_key: str = field(repr=False)
    """Empty for a server that needs none."""
    reasoning_model: str
    fast_model: str
    provider: Provider = field(default=UNKNOWN, repr=False)
    reasoning_effort: Effort | None = None
    """None leaves it to the provider."""
    context_tokens: int = 64_000
    concurrency: int = 64
    requests_per_minute: int = 3_000
    deadline: float = 600
    """Seconds that one request may take, from first byte to last."""
    patience: float = 300
    """Seconds for which passing faults are retried before they count as an outage."""
    prices: Mapping[str, Price] = field(default_factory=dict)
    """By model name, in place of the provider's. A model that is in neither has its tokens counted and no price."""

    @property
    def usable_context(self) -> int:
        """Token counts are estimates, so a little of the context stays unused."""
        return self.context_tokens * 19 // 20

    def model_for(self, role: Role) -> str:
        return self.reasoning_model if role == "reasoning" else self.fast_model

    def effort_for(self, role: Role) -> Effort | None:
        return self.reasoning_effort if role == "reasoning" else self.provider.fast_effort

    def price_for(self, role: Role) -> Price | None:
        return {**self.provider.prices, **self.prices}.get(self.model_for(role))
