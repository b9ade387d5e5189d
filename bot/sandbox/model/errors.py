"""How each provider words the faults that have a name. In a message, {key} and {context} are filled in."""

from dataclasses import dataclass, field

from bot.sandbox.calls import Json
from bot.sandbox.stand_in import Refusal


@dataclass(frozen=True)
class Error:
    status: int
    message: str
    fields: Json = field(default_factory=dict)

    def refusal(self, **values: object) -> Refusal:
        refusal = Refusal(self.status, self.message.format(**values))
        # Not as keywords, since one of Gemini's fields is named "status".
        refusal.details = self.fields
        return refusal


BY_STATUS = {
    400: Error(400, "Invalid request."),
    401: Error(401, "Incorrect API key provided.", {"type": "authentication_error"}),
    402: Error(402, "Insufficient Balance", {"type": "unknown_error"}),
    422: Error(422, "Invalid parameter."),
    429: Error(429, "Rate limit reached for requests.", {"type": "rate_limit_error"}),
    503: Error(503, "The server is overloaded.", {"type": "service_unavailable_error"}),
}
_TOO_LONG = "This model's maximum context length is {context} tokens. Please reduce the length of the messages."
_QUOTA = "You exceeded your current quota, please check your plan and billing details."

# OpenAI and DeepSeek echo the end of a wrong key, which a client must not pass on.
OPENAI = {
    "bad_key": Error(401, "Incorrect API key provided: ****{key}.", {"code": "invalid_api_key"}),
    "unknown_model": Error(404, "The model does not exist.", {"code": "model_not_found"}),
    "no_credit": Error(429, _QUOTA, {"type": "insufficient_quota", "code": "insufficient_quota"}),
    "no_credit/balance": Error(429, "No credits remain.", {"code": "credit_balance_exhausted"}),
    "no_credit/limit": Error(429, "A limit was reached.", {"code": "project_spend_limit_exceeded"}),
    "throttled": Error(429, "Rate limit reached.", {"code": "rate_limit_exceeded"}),
    "throttled/ramp": Error(429, "Slow down.", {"code": "slow_down"}),
    "too_long": Error(400, _TOO_LONG, {"code": "context_length_exceeded"}),
    "filtered": Error(400, "Your prompt was flagged.", {"code": "invalid_prompt"}),
}
AZURE = OPENAI | {
    "unknown_model": Error(404, "The API deployment does not exist.", {"code": "DeploymentNotFound"}),
    "filtered": Error(400, "The response was filtered.", {"code": "content_filter"}),
}
DEEPSEEK = {
    "bad_key": Error(401, "Authentication Fails, Your api key: ****{key} is invalid", {"type": "authentication_error"}),
    "unknown_model": Error(400, "Model Not Exist"),
    "no_credit": BY_STATUS[402],
    "throttled": BY_STATUS[429],
    "too_long": Error(400, _TOO_LONG, {"code": "invalid_request_error"}),
    "filtered": Error(400, "Content Exists Risk", {"code": "invalid_request_error"}),
}
ANTHROPIC = {
    "bad_key": Error(401, "invalid x-api-key", {"type": "authentication_error"}),
    "unknown_model": Error(404, "model: unknown", {"type": "not_found_error"}),
    "no_credit": Error(400, "Your credit balance is too low to access the Anthropic API."),
    "no_credit/limit": Error(400, "You have reached your specified API usage limits."),
    "no_credit/billing": Error(402, "There is an issue with your billing.", {"type": "billing_error"}),
    "no_credit/cap": Error(429, "A limit was reached.", {"details": {"error_code": "enforced_spend_limit_reached"}}),
    "throttled": BY_STATUS[429],
    "throttled/overloaded": Error(529, "Overloaded", {"type": "overloaded_error"}),
    "too_long": Error(400, "prompt is too long: 2000000 tokens > {context} maximum"),
}
GEMINI = {
    "bad_key": Error(400, "Please pass a valid API key.", {"details": [{"reason": "API_KEY_INVALID"}]}),
    "unknown_model": Error(404, "The model is not found.", {"status": "NOT_FOUND"}),
    "no_credit": Error(429, "Your prepayment credits are depleted.", {"status": "RESOURCE_EXHAUSTED"}),
    "no_credit/billing": Error(402, "Your prepayment credits are depleted."),
    "throttled": Error(429, _QUOTA, {"status": "RESOURCE_EXHAUSTED"}),
    "too_long": Error(400, "The input token count exceeds the maximum number of tokens allowed ({context})."),
}
OPENROUTER = {
    "bad_key": Error(401, "User not found."),
    "unknown_model": Error(400, "That is not a valid model ID"),
    "no_credit": Error(402, "This request requires more credits, or fewer max_tokens. You can only afford 12."),
    "no_credit/key": Error(403, "Key limit exceeded.", {"metadata": {"limit_source": "openrouter_key_limit"}}),
    "throttled": BY_STATUS[429],
    "throttled/in_flight": Error(402, "Insufficient credits.", {"metadata": {"reason": "in_flight_budget_exhausted"}}),
    "too_long": OPENAI["too_long"],
    "filtered": Error(403, "Your input was flagged.", {"metadata": {"reasons": ["violence"]}}),
}
DASHSCOPE = {
    "bad_key": OPENAI["bad_key"],
    "unknown_model": OPENAI["unknown_model"],
    "no_credit": Error(400, "Access denied, please make sure your account is in good standing.", {"code": "Arrearage"}),
    "no_credit/free_tier": Error(403, "The free tier is exhausted.", {"code": "AllocationQuota.FreeTierOnly"}),
    "no_credit/free_quota": Error(429, "Free allocated quota exceeded.", {"code": "insufficient_quota"}),
    "throttled": Error(429, "You have exceeded your request limit.", {"code": "limit_requests"}),
    "throttled/burst": Error(429, "Request rate increased too quickly.", {"code": "limit_burst_rate"}),
    "throttled/tokens": OPENAI["no_credit"],
    "too_long": Error(400, "Range of input length should be [1, {context}]", {"code": "invalid_parameter_error"}),
    "filtered": Error(400, "Input data may contain inappropriate content.", {"code": "data_inspection_failed"}),
}
MOONSHOT = {
    "bad_key": Error(401, "Invalid Authentication", {"type": "invalid_authentication_error"}),
    "unknown_model": Error(404, "Not found the model or Permission denied", {"type": "resource_not_found_error"}),
    "no_credit": Error(429, "Your account is suspended.", {"type": "exceeded_current_quota_error"}),
    "throttled": Error(429, "The engine is currently overloaded.", {"type": "engine_overloaded_error"}),
    "too_long": Error(400, "Your request exceeded model token limit: {context}"),
    "filtered": Error(400, "The request was considered high risk.", {"type": "content_filter"}),
}
