"""Gets one completion from an OpenAI-compatible server: paced, paid for, and sent again after passing faults."""

import os
from dataclasses import dataclass

import openai
from openai.types.chat import ChatCompletionMessageParam
from pydantic import BaseModel

from pipeline.clients.config import ModelConfig
from pipeline.clients.keys import check_key
from pipeline.clients.model.completions import Choice, Completion, Tokens
from pipeline.clients.model.dialect import Dialect
from pipeline.clients.model.refusals import FormatRefused, LimitRefused, refusal
from pipeline.clients.pacing import Pacer
from pipeline.clients.retries import PassingFault, persevere, retry_after, within
from pipeline.clients.wire import check_address
from pipeline.errors import ServiceDown
from pipeline.ledger.once import Meter
from pipeline.sources.tokens import count_tokens
from pipeline.values.usage import Role, Usage

EXPECTED_OUTPUT: dict[Role, int] = {"reasoning": 3_000, "fast": 500}
ESSENTIAL_HEADERS = ("authorization", "content-type")
UNPARSED = "Failed to parse input at pos"
"""How llama.cpp reports a reply of its model that is off the schema. That is a malformed reply, not an outage."""


@dataclass(frozen=True)
class Call:
    role: Role
    messages: list[ChatCompletionMessageParam]
    shape: type[BaseModel]
    input_tokens: int
    reply_tokens: int


class Chat:
    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self.models: dict[Role, str] = {"reasoning": config.reasoning_model, "fast": config.fast_model}
        self._pacer = Pacer(config.concurrency, config.requests_per_minute)
        first = Dialect(format="json_object") if config.deepseek else Dialect()
        self._dialects = dict.fromkeys(self.models.values(), first)
        """By model: one server may serve models that take different parameters."""
        self._client = openai.AsyncOpenAI(
            base_url=config.base_url,
            # Given no key, the SDK would send this server the one in OPENAI_API_KEY.
            api_key=config.api_key or "none",
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
        )
        self._headers: dict[str, str | openai.Omit] = dict.fromkeys(_ambient_headers(), openai.omit)
        self._headers["Authorization"] = f"Bearer {self._client.api_key}"

    async def complete(self, call: Call, meter: Meter) -> Choice:
        check_address("model", self._config.base_url)
        check_key("model", self._client.api_key)
        return await persevere("model", self._config.patience, lambda: self._negotiate(call, meter))

    def usage_of(self, role: Role, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> Usage:
        price = self._config.prices.get(self.models[role])
        return Usage(
            model_calls=1,
            input_tokens=input_tokens,
            cached_tokens=cached_tokens,
            output_tokens=output_tokens,
            cost=price.of(input_tokens, cached_tokens, output_tokens) if price else 0,
            unpriced_tokens=0 if price else input_tokens + output_tokens,
        )

    async def close(self) -> None:
        await self._client.close()

    async def _negotiate(self, call: Call, meter: Meter) -> Choice:
        """Gives up, one by one, the parameters that the server objects to."""
        model = self.models[call.role]
        expected = self.usage_of(call.role, call.input_tokens, min(call.reply_tokens, EXPECTED_OUTPUT[call.role]))
        while True:
            async with self._pacer.turn(meter, expected):
                dialect = self._dialects[model]
                try:
                    completion = await self._send(call, dialect)
                    if completion.usage or completion.choices:
                        await meter.record(self._used(call, completion))
                    return completion.choice(self._config)
                except (FormatRefused, LimitRefused) as refused:
                    if dialect.after(refused) == dialect:
                        raise ServiceDown("model", "bad_setting", str(refused)) from None
                    # Another call may have learned from the same refusal already.
                    if self._dialects[model] == dialect:
                        self._dialects[model] = dialect.after(refused)

    async def _send(self, call: Call, dialect: Dialect) -> Completion:
        body: dict[str, object] = {"model": self.models[call.role], "messages": call.messages, "stream": False}
        body |= dialect.parameters(call.shape, call.reply_tokens)
        if self._config.deepseek:
            body["thinking"] = {"type": "enabled" if call.role == "reasoning" else "disabled"}
        async with within(self._config.deadline):
            try:
                # `chat.completions.create` would add little but the import of hundreds of types, in mid-session.
                reply = await self._client.post(
                    "/chat/completions", cast_to=bytes, body=body, options={"headers": self._headers}
                )
            except openai.APIStatusError as error:
                if error.status_code == 500 and UNPARSED in str(error.body):
                    return Completion(choices=[Choice()])
                wait = retry_after(error.response.headers)
                raise refusal(error.status_code, error.body, self._config, wait) from None
            except openai.APIConnectionError:
                raise PassingFault(f"The connection to {self._client.base_url.host} failed.") from None
            return Completion.read(reply)

    def _used(self, call: Call, completion: Completion) -> Usage:
        """Where the server reports no usage it is estimated, so that budgets still hold."""
        tokens = completion.usage or Tokens()
        read = tokens.prompt_tokens or call.input_tokens
        written = tokens.completion_tokens or sum(count_tokens(each.message.text) for each in completion.choices or [])
        return self.usage_of(call.role, read, written, min(tokens.cached, read))


def _ambient_headers() -> list[str]:
    """The headers that the SDK fills from its own variables, which may be meant for another provider."""
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    return [
        "OpenAI-Organization",
        "OpenAI-Project",
        *(name for name in custom if name.lower() not in ESSENTIAL_HEADERS),
    ]
