"""A profile for each provider: where it is, what it accepts, and how it words its errors.

The profiles follow each provider's documentation and its users' reports. None was run against the live service.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from typing import Literal
from urllib.parse import urlsplit

from pipeline.clients.model import thinking
from pipeline.clients.model.thinking import Effort, Parameters
from pipeline.values.usage import Price, Role

Format = Literal["strict schema", "schema", "JSON mode", "prompt only"]
LimitName = Literal["max_tokens", "max_completion_tokens"]
Meaning = Literal["throttled", "no_credit", "bad_key", "filtered", "too_long", "unsupported"]


@dataclass(frozen=True)
class Provider:
    name: str
    addresses: tuple[str, ...] = ()
    """One for each region. NAME stands for a part that each customer has their own of."""
    other_hosts: tuple[str, ...] = ()
    """Patterns for further host names that it answers at."""
    formats: tuple[Format, ...] = ("strict schema", "JSON mode", "prompt only")
    """The ways to ask for a reply's shape, best first."""
    with_format: Parameters = field(default_factory=dict)
    """Sent along with any `response_format`."""
    limit_name: LimitName = "max_tokens"
    streams: bool = False
    thinking_parameters: Callable[[Effort | None, int], Parameters] = thinking.openai
    fast_effort: Effort | None = "none"
    reasoning_limit: int | None = None
    """The limit on a reasoning reply, for a provider whose context has room for it beside any prompt of ours."""
    errors: Mapping[Meaning, str] = field(default_factory=dict)
    """Patterns that give an error's body a meaning, whatever its status. The first that matches holds."""
    models: Mapping[Role, str] = field(default_factory=dict)
    prices: Mapping[str, Price] = field(default_factory=dict)

    def serves(self, url: str) -> bool:
        hosts = [urlsplit(address.replace("NAME", "*")).netloc for address in self.addresses]
        return any(fnmatch(urlsplit(url).hostname or "", host) for host in (*hosts, *self.other_hosts))


DEEPSEEK = Provider(
    "DeepSeek",
    ("https://api.deepseek.com",),
    formats=("JSON mode", "prompt only"),
    thinking_parameters=thinking.deepseek,
    reasoning_limit=65_536,
    errors={"filtered": "content exists risk"},
    models={"reasoning": "deepseek-v4-pro", "fast": "deepseek-flash"},
    # Peak prices. Off-peak hours cost half, so a cost worked out from these is an upper bound.
    prices={
        "deepseek-v4-pro": Price(cached=0.044, input=1.32, output=3.96),
        "deepseek-flash": Price(cached=0.006, input=0.30, output=1.20),
        "deepseek-v4-flash": Price(cached=0.006, input=0.30, output=1.20),
    },
)
OPENAI = Provider(
    "OpenAI",
    ("https://api.openai.com/v1",),
    other_hosts=("*.api.openai.com",),
    limit_name="max_completion_tokens",
    errors={
        "no_credit": "insufficient_quota|credit_balance_exhausted|_spend_limit_exceeded|billing_hard_limit",
        "filtered": "invalid_prompt",
        "too_long": "request too large",
    },
)
AZURE = replace(
    OPENAI,
    name="Azure",
    addresses=("https://NAME.openai.azure.com/openai/v1",),
    other_hosts=("*.services.ai.azure.com", "*.cognitiveservices.azure.com"),
)
OPENROUTER = Provider(
    "OpenRouter",
    ("https://openrouter.ai/api/v1",),
    # Without this, it may pass the request to a host that ignores the format.
    with_format={"provider": {"require_parameters": True}},
    thinking_parameters=thinking.openrouter,
    # A model that cannot think has no host that takes an effort, even of "none".
    fast_effort=None,
    errors={
        "filtered": '"metadata": .*"reasons":',
        "throttled": "in_flight_budget_exhausted",
        "no_credit": '"limit_source": "openrouter_',
        "unsupported": "no endpoints found that (can handle|support)",
    },
)
ANTHROPIC = Provider(
    "Anthropic",
    ("https://api.anthropic.com/v1",),
    formats=("strict schema", "prompt only"),
    thinking_parameters=thinking.anthropic,
    errors={
        "no_credit": "reached your specified|credit balance is too low|enforced_spend_limit_reached",
        "too_long": "prompt is too long",
    },
)
GEMINI = Provider(
    "Gemini",
    ("https://generativelanguage.googleapis.com/v1beta/openai",),
    thinking_parameters=thinking.gemini,
    errors={
        "bad_key": "api_key_invalid|api key not valid",
        "no_credit": "prepayment credits are depleted",
        "too_long": "exceeds the maximum number of tokens",
    },
)
DASHSCOPE = Provider(
    "DashScope",
    ("https://dashscope.aliyuncs.com/compatible-mode/v1", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
    other_hosts=("dashscope-*.aliyuncs.com",),
    # Some of its models think only in a stream, and some answer only in one.
    streams=True,
    thinking_parameters=thinking.dashscope,
    errors={
        "no_credit": "arrearage|freetieronly|free allocated quota exceeded",
        # OpenAI's code for an empty account here means too many tokens a minute.
        "throttled": "insufficient_quota",
        "filtered": "data_inspection_failed",
        "too_long": "range of input length",
    },
)
MOONSHOT = Provider(
    "Moonshot",
    ("https://api.moonshot.ai/v1", "https://api.moonshot.cn/v1"),
    formats=("JSON mode", "prompt only"),
    thinking_parameters=thinking.moonshot,
    errors={"no_credit": "exceeded_current_quota_error", "too_long": "exceeded model token limit"},
)
PROVIDERS = (DEEPSEEK, OPENAI, OPENROUTER, AZURE, ANTHROPIC, GEMINI, DASHSCOPE, MOONSHOT)

# Ollama silently ignores `max_completion_tokens`, so an unknown server gets the older name until it objects.
UNKNOWN = Provider(
    "an unlisted server",
    formats=("schema", "JSON mode", "prompt only"),
    fast_effort=None,
    errors={
        "no_credit": "insufficient[_ ](quota|balance|credits)",
        "bad_key": "invalid_api_key|(incorrect|invalid) api key",
        "filtered": "content[_ ](filter|policy|management)|moderation",
        "too_long": "context[_ ](length|size|window)|maximum model length|max_model_len|input is too long",
    },
)


def provider_at(url: str) -> Provider:
    return next((provider for provider in PROVIDERS if provider.serves(url)), UNKNOWN)
