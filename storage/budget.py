"""How much may be spent."""

import math
from dataclasses import dataclass
from typing import Literal

from pipeline.errors import Interrupted
from pipeline.values.usage import Usage

HELD_BACK = 0.4
"""The share of a session's cap that gathering may not touch, so that what was found can be written up and checked."""

VISIT_SHARE = 0.2
"""The cap of one visit of a watch, as a share of a session's."""

Reason = Literal["stopped", "gathering_budget", "session_budget", "daily_budget"]


class CallRefused(Interrupted):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Cap:
    dollars: float
    tokens: int
    """Counts only the tokens of models with no known price."""

    def share(self, usage: Usage) -> float:
        return max(usage.cost / self.dollars, usage.unpriced_tokens / self.tokens)


@dataclass(frozen=True)
class Budget:
    session: Cap
    day: Cap

    @property
    def visit(self) -> Cap:
        return Cap(self.session.dollars * VISIT_SHARE, math.ceil(self.session.tokens * VISIT_SHARE))


NO_BUDGET = Budget(Cap(math.ulp(0), 1), Cap(math.ulp(0), 1))
"""For a ledger that is only read."""
