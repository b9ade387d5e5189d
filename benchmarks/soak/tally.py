"""What a soak did, and what went wrong."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    ended: int = 0
    """Sessions, well or badly."""
    counts: Counter[str] = field(default_factory=Counter)
    damage: list[str] = field(default_factory=list)
