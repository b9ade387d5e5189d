"""What the search client needs to know. Importing this loads no SDK."""

from dataclasses import dataclass, field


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
