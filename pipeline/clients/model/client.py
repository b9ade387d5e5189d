"""Asks a model for a typed value, and asks again until the value is valid."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from openai.types.chat import ChatCompletionMessageParam
from pydantic import BaseModel

from pipeline.clients.model.chat import Chat, ChatRequest
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.dialect import Dialect
from pipeline.clients.model.mending import Reply
from pipeline.clients.model.replies import is_whole, read_reply
from pipeline.clients.model.shapes import describe, example
from pipeline.clients.model.thinking import THINKING_TOKENS
from pipeline.clients.wire import storable
from pipeline.errors import ContentRefused, ContextOverflow, MalformedReply
from pipeline.ledger.once import Meter
from pipeline.sources.tokens import count_tokens
from pipeline.values.usage import Role, Usage

ATTEMPTS = 3
PROBLEM_CHARACTERS = 500
SHORTEST_REPLY = 256
LONGEST_REPLY = 16_384

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str


@dataclass(frozen=True)
class Rejection:
    reply: str
    problem: str
    cut_off: bool = False


class Model:
    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self._chat = Chat(config)
        self._context = config.usable_context
        self._reply_room = min(config.context_tokens // 4, LONGEST_REPLY)

    @property
    def input_budget(self) -> int:
        """The tokens that a prompt may have. The rest is for the shape, the reply and a note on what was wrong."""
        return self._context - self._reply_room - min(self._config.context_tokens // 8, 2_000)

    @property
    def names(self) -> list[str]:
        """The reasoning model, then the fast one if it is another."""
        return list(dict.fromkeys([self._config.reasoning_model, self._config.fast_model]))

    def usage_of(self, role: Role, input_tokens: int, output_tokens: int) -> Usage:
        """One call of this size, with nothing served from the provider's cache."""
        return self._chat.usage_of(role, input_tokens, output_tokens)

    def dialect_of(self, role: Role) -> Dialect:
        """How the role's model is asked. After its first answer, this is what the server was found to accept."""
        return self._chat.dialects[role]

    async def ask(
        self, role: Role, prompt: Prompt, shape: type[Reply], meter: Meter, check: Callable[[Reply], None] | None = None
    ) -> Reply:
        """A reply that fits `shape` and passes `check`, whose `ValueError` tells the model what to mend."""
        rejection, allows_json_mode = None, True
        for attempt in range(1, ATTEMPTS + 1):
            choice = await self._chat.complete(self._request(role, prompt, shape, rejection, allows_json_mode), meter)
            if choice.withheld:
                raise ContentRefused("The provider withheld the reply.")
            # DeepSeek's JSON mode can answer one prompt with spaces however often it is asked.
            allows_json_mode = allows_json_mode and bool(choice.message.text.strip())
            if choice.hit_limit and not is_whole(choice.message.text):
                rejection = Rejection("", "It was cut off at the token limit. Be more concise.", cut_off=True)
                continue
            try:
                return read_reply(choice.message.text, shape, check, last_attempt=attempt == ATTEMPTS)
            except ValueError as error:
                rejection = Rejection(choice.message.text.strip(), storable(str(error))[:PROBLEM_CHARACTERS])
                log.info("A reply of the %s model was no valid %s", role, shape.__name__)
        assert rejection
        raise MalformedReply(f"No valid reply in {ATTEMPTS} attempts. The last: {rejection.problem}")

    async def close(self) -> None:
        await self._chat.close()

    def _request(
        self, role: Role, prompt: Prompt, shape: type[BaseModel], rejection: Rejection | None, allows_json_mode: bool
    ) -> ChatRequest:
        system = f"{prompt.system}\n\n{describe(shape)}"
        if self.dialect_of(role).format in ("JSON mode", "prompt only") or not allows_json_mode:
            system += f"\n{example(shape)}"
        messages = self._messages(storable(system), storable(prompt.user), rejection)
        tokens = sum(count_tokens(str(message.get("content"))) for message in messages)
        if self._context - tokens < SHORTEST_REPLY:
            raise ContextOverflow(f"A prompt of {tokens} tokens does not fit {self._config.context_tokens}.")
        limit = self._reply_limit(role, tokens, was_cut_off=bool(rejection and rejection.cut_off))
        return ChatRequest(role, messages, shape, tokens, limit, allows_json_mode)

    def _reply_limit(self, role: Role, input_tokens: int, was_cut_off: bool) -> int:
        wanted = self._reply_room * (2 if was_cut_off else 1)
        thoughts = THINKING_TOKENS.get(self._config.effort_for(role), 0)
        if reasoning_limit := self._config.provider.reasoning_limit:
            return reasoning_limit + thoughts if role == "reasoning" else wanted
        return min(wanted + thoughts, self._context - input_tokens)

    def _messages(self, system: str, user: str, rejection: Rejection | None) -> list[ChatCompletionMessageParam]:
        """A rejected reply is shown to the model only where that leaves room for a better one."""
        if rejection:
            note = f"Your last reply could not be used. {rejection.problem}\nSend the whole json object again, mended."
            size = sum(map(count_tokens, (system, user, rejection.reply, note)))
            if rejection.reply and size + self._reply_room <= self._context:
                return [
                    *self._messages(system, user, None),
                    {"role": "assistant", "content": rejection.reply},
                    {"role": "user", "content": note},
                ]
            user = f"{user}\n\n{note}"
        return [{"role": "system", "content": system}, {"role": "user", "content": user}]
