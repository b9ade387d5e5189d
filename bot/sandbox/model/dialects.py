"""The providers that the stand-in can play."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from bot.sandbox.model import errors, rules
from bot.sandbox.model.request import ChatRequest


@dataclass(frozen=True)
class Dialect:
    check: Callable[[ChatRequest], None]
    errors: Mapping[str, errors.Error]
    thinks_by_default: bool = True
    thoughts_field: str | None = None
    """Where a message shows its thoughts, if it does."""
    counts_thoughts: Literal["itemised", "in_completion", "in_total"] = "itemised"
    filter_reason: str = "content_filter"
    """With no error named "filtered", a risky prompt gets HTTP 200, this finish reason and no message."""
    errors_in_list: bool = False
    invalid_status: int = 400
    blanks_out_prose: bool = False
    """In JSON mode, a reply that is not JSON is replaced by spaces."""
    reads_newer_limit: bool = True
    limit_without_thinking: int = 65_536
    usage_with_finish: bool = False
    """A stream reports its usage unasked, in the chunk that has the finish reason."""
    counts_cache_misses: bool = False
    models: tuple[str, ...] = ()


DIALECTS = {
    "openai": Dialect(rules.openai, errors.OPENAI, thinks_by_default=False),
    "openai-reasoning": Dialect(rules.openai_reasoning, errors.OPENAI),
    "azure": Dialect(rules.azure, errors.AZURE),
    "deepseek": Dialect(
        rules.deepseek,
        errors.DEEPSEEK,
        thoughts_field="reasoning_content",
        invalid_status=422,
        blanks_out_prose=True,
        reads_newer_limit=False,
        limit_without_thinking=8_192,
        usage_with_finish=True,
        counts_cache_misses=True,
        models=("deepseek-v4-pro", "deepseek-flash", "deepseek-v4-flash"),
    ),
    "anthropic": Dialect(rules.anthropic, errors.ANTHROPIC, counts_thoughts="in_completion"),
    "gemini": Dialect(
        rules.gemini,
        errors.GEMINI,
        counts_thoughts="in_total",
        filter_reason="content_filter: PROHIBITED_CONTENT",
        errors_in_list=True,
    ),
    "openrouter": Dialect(rules.openrouter, errors.OPENROUTER, thoughts_field="reasoning"),
    "dashscope": Dialect(rules.dashscope, errors.DASHSCOPE, thoughts_field="reasoning_content"),
    "dashscope-streaming": Dialect(rules.dashscope_streaming, errors.DASHSCOPE, thoughts_field="reasoning_content"),
    "moonshot": Dialect(
        rules.moonshot, errors.MOONSHOT, thoughts_field="reasoning_content", counts_thoughts="in_completion"
    ),
}
