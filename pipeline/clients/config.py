"""What the clients need to know. Importing this loads no SDK."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pipeline.values.usage import Price

DEEPSEEK_URL = "https://api.deepseek.com"
DEEPSEEK_PRICES: Mapping[str, Price] = {
    "deepseek-v4-pro": Price(cached=0.044, input=1.32, output=3.96),
    "deepseek-flash": Price(cached=0.006, input=0.30, output=1.20),
    "deepseek-v4-flash": Price(cached=0.006, input=0.30, output=1.20),
}
"""Peak prices. Off-peak hours cost half, so a cost worked out from these is an upper bound."""


@dataclass(frozen=True)
class ModelConfig:
    base_url: str
    api_key: str = field(repr=False)
    """Empty for a server that needs none."""
    reasoning_model: str
    fast_model: str
    deepseek: bool = False
    context_tokens: int = 64_000
    concurrency: int = 64
    requests_per_minute: int = 3_000
    deadline: float = 600
    """Seconds that one request may take, from first byte to last."""
    patience: float = 300
    """Seconds for which passing faults are retried before they count as an outage."""
    prices: Mapping[str, Price] = field(default_factory=dict)
    """By model name. A model that is not here has its tokens counted and no price."""

    @property
    def usable_context(self) -> int:
        """Token counts are estimates, so a little of the context stays unused."""
        return self.context_tokens * 19 // 20


@dataclass(frozen=True)
class SearchConfig:
    api_key: str = field(repr=False)
    base_url: str | None = None
    requests_per_minute: int = 100
    concurrency: int = 20
    deadline: float = 60
    patience: float = 300
    credit_price: float = 0.008
    """US dollars."""
