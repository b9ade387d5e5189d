"""What is kept so that estimates can be compared with what research really took."""

from pipeline.values.usage import Usage
from pipeline.values.value import Value


class Baseline(Value):
    """An outline's estimate before its correction."""

    usage: Usage
    minutes: int
    spent: Usage
    """What the session had used by then, which is no part of the research."""


class Ratios(Value):
    """What one run took, over its baseline."""

    models: list[str]
    time: float
    tokens: float
    cost: float | None
    """None where no cost was expected."""
