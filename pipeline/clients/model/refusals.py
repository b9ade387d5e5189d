"""What a model server's error means. Servers agree on little but the status, so the message is read too."""

import re

from pipeline.clients.config import ModelConfig
from pipeline.clients.keys import without_key
from pipeline.clients.retries import PassingFault
from pipeline.errors import ContentRefused, ContextOverflow, RequestFailed, ServiceDown

NO_CREDIT = re.compile(r"insufficient[_ ](quota|balance|credits)|billing_hard_limit|credit balance is too low", re.I)
BAD_KEY = re.compile(r"invalid_api_key|(incorrect|invalid) api key|api key not valid", re.I)
CONTENT = re.compile(
    r"content exists risk|content[_ ](filter|policy|management)|invalid_prompt|data_inspection_failed|moderation", re.I
)
CONTEXT = re.compile(
    r"context[_ ](length|size|window)|maximum model length|max_model_len|(prompt|input) is too long"
    r"|request too large",
    re.I,
)
STATED_CONTEXT = re.compile(r"context (?:length|size)(?: is| of)? \(?(\d{3,9}) tokens", re.I)
UNKNOWN_MODEL = re.compile(
    r"model_not_found|\bmodel\b.{0,100}\b(not exist|not found|retired|decommissioned)"
    r"|(unknown|invalid|unsupported|not a valid|no such) model|supported (api )?model names",
    re.I,
)
FORMAT = re.compile(r"response[_ ]format|json[_ ](schema|object|mode)|structured output|grammar", re.I)
TOKEN_LIMIT = re.compile(r"max_(completion_)?tokens")


class FormatRefused(RequestFailed):
    """The server does not take this `response_format`."""


class LimitRefused(RequestFailed):
    """The server does not take this limit on the reply's length."""


class LimitRenamed(LimitRefused):
    """The server wants `max_completion_tokens` in place of `max_tokens`."""


def refusal(status: int, body: object, config: ModelConfig, retry_after: float = 0) -> Exception:
    """The exception to raise for an error, whether it came with its own status or inside an HTTP 200."""
    said = str(body)[:5_000]
    message = body.get("message", said) if isinstance(body, dict) else body or ""
    detail = f"HTTP {status}: {without_key(str(message), config.api_key)}".removesuffix(": ")
    if status == 402 or NO_CREDIT.search(said):
        return ServiceDown("model", "no_credit", detail)
    if status == 401 or BAD_KEY.search(said):
        return ServiceDown("model", "bad_key", f"HTTP {status}: the key was not accepted.")
    if CONTENT.search(said):
        return ContentRefused(detail)
    # Every prompt is sized by the setting, so one that is too high would fail subtopic after subtopic.
    if (stated := STATED_CONTEXT.search(said)) and int(stated[1]) < config.usable_context:
        detail = f"The model's context is {stated[1]} tokens, but the context size is set to {config.context_tokens}."
        return ServiceDown("model", "bad_setting", detail)
    if status == 413 or CONTEXT.search(said):
        return ContextOverflow(detail)
    if status in (408, 409, 429) or (status >= 500 and status != 501):
        return PassingFault(detail, retry_after)
    if FORMAT.search(said):
        return FormatRefused(detail)
    if TOKEN_LIMIT.search(said):
        renamed = "max_tokens" in said and "max_completion_tokens" in said
        return LimitRenamed(detail) if renamed else LimitRefused(detail)
    if UNKNOWN_MODEL.search(said) or status not in (400, 403, 422):
        return ServiceDown("model", "bad_setting", detail)
    return ServiceDown("model", "bad_key", detail) if status == 403 else RequestFailed(detail)
