"""How hard a model should think, in each provider's own terms.

Each function takes the effort, where None leaves it to the provider, and the limit on the reply's tokens.
"""

from collections.abc import Mapping
from typing import Literal

Effort = Literal["none", "low", "medium", "high", "max"]
Parameters = dict[str, object]

THINKING_TOKENS: Mapping[Effort | None, int] = {"low": 2_048, "medium": 8_192, "high": 16_384, "max": 32_768}
"""Added to the limit on a reply, which thoughts count against, and sent to providers that want a number."""
_ANTHROPIC_MINIMUM = 1_024


def openai(effort: Effort | None, _limit: int) -> Parameters:
    return {"reasoning_effort": effort} if effort else {}


def deepseek(effort: Effort | None, limit: int) -> Parameters:
    if effort == "none":
        return {"thinking": {"type": "disabled"}}
    return {"thinking": {"type": "enabled"}} | openai("high" if effort == "medium" else effort, limit)


def anthropic(effort: Effort | None, limit: int) -> Parameters:
    if effort is None:
        return {}
    # The budget must leave room for the answer within the limit.
    budget = min(THINKING_TOKENS.get(effort, 0), limit * 2 // 3)
    enabled = budget >= _ANTHROPIC_MINIMUM
    return {"thinking": {"type": "enabled", "budget_tokens": budget} if enabled else {"type": "disabled"}}


def gemini(effort: Effort | None, limit: int) -> Parameters:
    """Its thinking cannot be turned off, and it has no level above high."""
    return openai("low" if effort == "none" else "high" if effort == "max" else effort, limit)


def openrouter(effort: Effort | None, _limit: int) -> Parameters:
    return {"reasoning": {"effort": effort}} if effort else {}


def dashscope(effort: Effort | None, _limit: int) -> Parameters:
    budget = {"thinking_budget": THINKING_TOKENS[effort]} if effort in THINKING_TOKENS else {}
    return {"enable_thinking": effort != "none", **budget}


def moonshot(effort: Effort | None, _limit: int) -> Parameters:
    """It has a switch and no levels."""
    return {"thinking": {"type": "disabled"}} if effort == "none" else {}
