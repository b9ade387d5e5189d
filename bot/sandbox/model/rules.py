"""The requests that each provider refuses. Written from their documentation, apart from the client's own profiles."""

from collections.abc import Iterator

from bot.sandbox.calls import Json
from bot.sandbox.model.request import ChatRequest
from bot.sandbox.stand_in import Refusal

_EXTENSIONS = {"thinking", "enable_thinking", "thinking_budget", "reasoning", "provider", "reasoning_effort"}
_LIMITS = {"minLength", "maxLength", "maxItems", "minimum", "maximum"}


def openai(request: ChatRequest) -> None:
    _only(request)
    _schema(request)


def openai_reasoning(request: ChatRequest) -> None:
    _only(request, "reasoning_effort")
    _schema(request)
    _effort(request.reasoning_effort, "none", "low", "medium", "high")
    if request.max_tokens:
        raise Refusal(
            400,
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead.",
            param="max_tokens",
            code="unsupported_parameter",
        )
    if request.temperature not in (None, 1):
        message = f"Unsupported value: 'temperature' does not support {request.temperature} with this model."
        raise Refusal(400, message, param="temperature", code="unsupported_value")


def azure(request: ChatRequest) -> None:
    """A deployment of a model that is not OpenAI's."""
    _only(request, "reasoning_effort")
    if request.response_format.type == "json_schema":
        raise Refusal(422, "invalid input error", code="Invalid input")


def deepseek(request: ChatRequest) -> None:
    _only(request, "thinking", "reasoning_effort")
    if request.response_format.type == "json_schema":
        raise Refusal(400, "This response_format type is unavailable now")
    if (request.max_tokens or 0) > 393216:
        raise Refusal(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 393216]")
    _effort(request.reasoning_effort, "none", "low", "high", "max", status=422)


def anthropic(request: ChatRequest) -> None:
    _only(request, "thinking", "reasoning_effort")
    wanted = request.response_format
    if wanted.type == "json_object":
        raise Refusal(400, "response_format.type: Input should be 'json_schema'")
    if wanted.type == "json_schema" and not wanted.json_schema.get("strict"):
        raise Refusal(400, "response_format.json_schema.strict: Input should be True")
    _schema(request)
    if any(part.keys() & _LIMITS or part.get("minItems", 0) > 1 for part in _parts(wanted.json_schema.get("schema"))):
        raise Refusal(400, "output_format.schema: limits on lengths and numbers are not supported")
    if request.thinking and request.thinking.type == "enabled":
        budget = request.thinking.budget_tokens or 0
        if budget < 1024:
            raise Refusal(400, "thinking.enabled.budget_tokens: Input should be greater than or equal to 1024")
        if budget >= (request.max_completion_tokens or request.max_tokens or budget + 1):
            raise Refusal(400, "`max_tokens` must be greater than `thinking.budget_tokens`.")


def gemini(request: ChatRequest) -> None:
    _only(request, "reasoning_effort")
    if request.reasoning_effort == "none":
        raise Refusal(400, "Budget 0 is invalid. This model only works in thinking mode.")
    _effort(request.reasoning_effort, "low", "medium", "high")


def openrouter(request: ChatRequest) -> None:
    _only(request, "reasoning", "reasoning_effort", "provider")
    _schema(request)
    _effort((request.reasoning or {}).get("effort"), "none", "low", "medium", "high", "max")


def dashscope(request: ChatRequest) -> None:
    """A model that thinks only in a stream, and takes no schema."""
    _only(request, "enable_thinking", "thinking_budget")
    if not request.stream and request.enable_thinking is not False:
        message = "parameter.enable_thinking must be set to false for non-streaming calls"
        raise Refusal(400, message, code="invalid_parameter_error")
    if request.response_format.type == "json_schema":
        raise Refusal(400, "response_format.type json_schema is not supported", code="invalid_parameter_error")


def dashscope_streaming(request: ChatRequest) -> None:
    """A model that only streams, always thinks, and has no JSON mode."""
    _only(request, "enable_thinking", "thinking_budget")
    if not request.stream:
        raise Refusal(400, "This model only support stream mode, please enable the stream parameter to access it.")
    if request.enable_thinking is False:
        raise Refusal(400, "The value of the enable_thinking parameter is restricted to True.")
    if request.response_format.type != "text":
        raise Refusal(400, "Json mode response is not supported when enable_thinking is true")


def moonshot(request: ChatRequest) -> None:
    _only(request, "thinking")
    if request.response_format.type == "json_schema":
        raise Refusal(400, "Invalid request: response_format must be text or json_object")


def _only(request: ChatRequest, *known: str) -> None:
    """Some providers ignore what they do not know. Refusing it shows a parameter that went to the wrong one."""
    for name in sorted(request.model_fields_set & _EXTENSIONS - set(known)):
        raise Refusal(400, f"Unknown parameter: '{name}'.", param=name, code="unknown_parameter")


def _effort(effort: str | None, *known: str, status: int = 400) -> None:
    if effort is not None and effort not in known:
        raise Refusal(status, f"reasoning_effort must be one of {', '.join(known)}", code="unsupported_value")


def _schema(request: ChatRequest) -> None:
    wanted = request.response_format.json_schema
    if request.response_format.type == "json_schema" and "name" not in wanted:
        raise Refusal(400, "Missing required parameter: 'response_format.json_schema.name'.")
    for part in _parts(wanted.get("schema")) if wanted.get("strict") else ():
        if problem := _not_strict(part):
            message = f"Invalid schema for response_format '{wanted['name']}': {problem}."
            raise Refusal(400, message, param="response_format")


def _not_strict(part: Json) -> str:
    if part.get("type") == "object" and (
        part.get("additionalProperties") is not False
        or set(part.get("required", [])) != set(part.get("properties", {}))
    ):
        return "each object must set 'additionalProperties' to false and list all its properties in 'required'"
    if "$ref" in part and len(part) > 1:
        return "$ref cannot have other keywords"
    if refused := part.keys() & {"default", "oneOf", "allOf", "prefixItems"}:
        return f"'{min(refused)}' is not permitted"
    return "" if part.keys() & {"type", "anyOf", "$ref"} else "each schema must have a 'type'"


def _parts(schema: object) -> Iterator[Json]:
    """A schema, and every schema within it."""
    if isinstance(schema, dict):
        yield schema
        named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
        for part in (*named, *schema.get("anyOf", []), schema.get("items")):
            yield from _parts(part)
