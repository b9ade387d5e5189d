"""What a model server's error means. The same status means different things at each, so the body is read first."""

import json
import re
from typing import Literal, assert_never

from pipeline.clients.keys import without_key
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.providers import PROVIDERS, UNKNOWN, Meaning, Provider
from pipeline.clients.retries import PassingFault
from pipeline.errors import ContentRefused, ContextOverflow, RequestFailed, ServiceDown

Parameter = Literal["stream", "format", "thinking", "limit name", "limit"]

PARAMETERS: dict[Parameter, str] = {
    "stream": r"\bstream",
    "format": r"response[_ ]format|json[_ ](schema|object|mode)|structured output|output_(config\.)?format|grammar",
    "thinking": r"reasoning[_. ]effort|thinking",
    "limit name": r"max_tokens.*max_completion_tokens|max_completion_tokens.*max_tokens",
    "limit": r"max_(completion_)?tokens",
}
STATED_CONTEXT = re.compile(
    r"(?:context (?:length|size)(?: is| of)? \(?|tokens allowed \(|tokens > |length should be \[1, |token limit: )"
    r"(\d{3,9})"
)
AFFORDABLE = re.compile(r"can only afford (\d{1,9})")
UNKNOWN_MODEL = re.compile(
    r"model_not_found|\bmodel\b.{0,100}\b(not exist|not found|retired|decommissioned)"
    r"|(unknown|invalid|unsupported|not a valid|no such) model|supported (api )?model names"
)


class RequestRefused(Exception):
    """The server may accept the request with other parameters."""

    def __init__(self, detail: str, named: list[Parameter]) -> None:
        super().__init__(detail)
        self.named = named
        """The parameters that the error mentions. Some servers give no reason."""

    def final(self) -> Exception:
        """What it comes to once every plainer request has been refused too."""
        affects_every_request = "format" in self.named or "limit" in self.named
        return ServiceDown("model", "bad_setting", str(self)) if affects_every_request else RequestFailed(str(self))


class LowCredit(ServiceDown):
    """The account can pay for a reply of `affordable` tokens, which is less than the request allowed."""

    def __init__(self, detail: str, affordable: int) -> None:
        super().__init__("model", "no_credit", detail)
        self.affordable = affordable


def refusal(status: int, body: object, config: ModelConfig, retry_after: float = 0) -> Exception:
    """The exception to raise for an error, whether it came with its own status or inside an HTTP 200."""
    said = json.dumps(body, ensure_ascii=False, default=str)[:5_000].lower()
    detail = f"HTTP {status}: {without_key(_message(body), config.api_key)}".removesuffix(": ")
    match meaning := _meaning(status, said, config.provider):
        case "throttled":
            return PassingFault(detail, retry_after)
        case "no_credit":
            affordable = AFFORDABLE.search(said)
            return LowCredit(detail, int(affordable[1])) if affordable else ServiceDown("model", "no_credit", detail)
        case "bad_key":
            return ServiceDown("model", "bad_key", f"HTTP {status}: the key was not accepted.")
        case "filtered":
            return ContentRefused(detail)
        case "too_long":
            return _too_long(said, detail, config)
        case "unsupported":
            return RequestRefused(detail, [])
        case None:
            return _by_status(status, said, detail, retry_after)
        case _:
            assert_never(meaning)


def _message(body: object) -> str:
    match body:
        case {"message": message}:
            return str(message)
        case [inner, *_] | {"error": inner}:
            return _message(inner)
    return str(body or "")


def _meaning(status: int, said: str, own: Provider) -> Meaning | None:
    """A gateway passes on the errors of whoever is behind it, so every provider's wording is tried after its own."""
    for provider in PROVIDERS if own is UNKNOWN else (own, *PROVIDERS):
        if meaning := _worded(said, provider):
            return meaning
    by_status: dict[int, Meaning] = {401: "bad_key", 402: "no_credit", 413: "too_long"}
    return by_status.get(status) or _worded(said, UNKNOWN)


def _worded(said: str, provider: Provider) -> Meaning | None:
    return next((meaning for meaning, pattern in provider.errors.items() if re.search(pattern, said)), None)


def _too_long(said: str, detail: str, config: ModelConfig) -> Exception:
    """Every prompt is sized by the setting, so one that is too high would fail subtopic after subtopic."""
    if (stated := STATED_CONTEXT.search(said)) and int(stated[1]) < config.usable_context:
        detail = f"The model's context is {stated[1]} tokens, but the context size is set to {config.context_tokens}."
        return ServiceDown("model", "bad_setting", detail)
    return ContextOverflow(detail)


def _by_status(status: int, said: str, detail: str, retry_after: float) -> Exception:
    if status in (408, 409, 429) or (status >= 500 and status != 501):
        return PassingFault(detail, retry_after)
    named = [parameter for parameter, pattern in PARAMETERS.items() if re.search(pattern, said)]
    # A model's name may hold the word "thinking".
    if set(named) <= {"thinking"} and (UNKNOWN_MODEL.search(said) or status == 404):
        return ServiceDown("model", "bad_setting", detail)
    if named or status in (400, 406, 415, 422):
        return RequestRefused(detail, named)
    return ServiceDown("model", "bad_key" if status == 403 else "bad_setting", detail)
