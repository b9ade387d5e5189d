"""Gets one completion: paced, paid for, adapted to what the server accepts, and sent again after passing faults."""

from dataclasses import dataclass, replace
from typing import get_args

from openai.types.chat import ChatCompletionMessageParam
from pydantic import BaseModel

from pipeline.clients.model.completions import Choice, Completion, Tokens
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.dialect import Dialect
from pipeline.clients.model.endpoint import Endpoint
from pipeline.clients.model.refusals import LowCredit, RequestRefused
from pipeline.clients.pacing import Pacer
from pipeline.clients.retries import PassingFault, TimedOut, with_retries
from pipeline.ledger.once import Meter
from pipeline.values.usage import Role, Usage

EXPECTED_OUTPUT: dict[Role, int] = {"reasoning": 3_000, "fast": 500}


@dataclass(frozen=True)
class ChatRequest:
    role: Role
    messages: list[ChatCompletionMessageParam]
    shape: type[BaseModel]
    input_tokens: int
    reply_tokens: int
    allows_json_mode: bool


class Chat:
    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._pacer = Pacer(config.concurrency, config.requests_per_minute)
        self._endpoint = Endpoint(config)
        self.dialects: dict[Role, Dialect] = {
            role: Dialect.of(config.provider, config.effort_for(role)) for role in get_args(Role)
        }
        self._answered: set[Role] = set()

    async def complete(self, request: ChatRequest, meter: Meter) -> Choice:
        self._endpoint.check_settings()
        return await with_retries("model", self._config.patience, lambda: self._adapt(request, meter))

    def usage_of(self, role: Role, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> Usage:
        price = self._config.price_for(role)
        return Usage(
            model_calls=1,
            input_tokens=input_tokens,
            cached_tokens=cached_tokens,
            output_tokens=output_tokens,
            cost=price.of(input_tokens, cached_tokens, output_tokens) if price else 0,
            unpriced_tokens=0 if price else input_tokens + output_tokens,
        )

    async def close(self) -> None:
        await self._endpoint.close()

    async def _adapt(self, request: ChatRequest, meter: Meter) -> Choice:
        """Gives up, one by one, the parameters that the server objects to."""
        role, dialect = request.role, self.dialects[request.role]
        while True:
            dialect = dialect if request.allows_json_mode else dialect.without("JSON mode")
            try:
                choice = await self._send(request, dialect, meter)
            except RequestRefused as refused:
                if not (plainer := dialect.after(refused)):
                    raise refused.final() from None
                dialect = plainer
            except LowCredit as low:
                # Calls in flight spend some of what is left.
                affordable = low.affordable * 9 // 10
                if not EXPECTED_OUTPUT[role] <= affordable < request.reply_tokens:
                    raise
                request = replace(request, reply_tokens=affordable)
            else:
                self._remember(role, dialect)
                return choice

    def _remember(self, role: Role, dialect: Dialect) -> None:
        """Keeps the first dialect that works. If it is refused later, the cause lies in that one request."""
        if role not in self._answered:
            self._answered.add(role)
            self.dialects[role] = dialect

    async def _send(self, request: ChatRequest, dialect: Dialect, meter: Meter) -> Choice:
        role = request.role
        body = {"model": self._config.model_for(role), "messages": request.messages}
        expected = self.usage_of(role, request.input_tokens, min(request.reply_tokens, EXPECTED_OUTPUT[role]))
        chunks: list[Completion] = []
        async with self._pacer.turn(meter, expected):
            try:
                completion = await self._endpoint.send(
                    {**body, **dialect.parameters(request.shape, request.reply_tokens)}, chunks
                )
            except PassingFault as fault:
                # The provider bills what its model wrote, whether or not it reached us.
                if (partial := Completion.joining(chunks)).tokens_written:
                    await meter.record(self._used(request, partial))
                elif isinstance(fault, TimedOut):
                    await meter.record(expected)
                raise
            if completion.usage or completion.choices:
                await meter.record(self._used(request, completion))
            return completion.choice(self._config)

    def _used(self, request: ChatRequest, completion: Completion) -> Usage:
        tokens = completion.usage or Tokens()
        read = tokens.prompt_tokens or request.input_tokens
        return self.usage_of(request.role, read, completion.tokens_written, min(tokens.cached, read))
