"""The loopback services with their simulated delays, and what can be read from their logs."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf
from operator import itemgetter
from pathlib import Path

from bot.sandbox.calls import Call
from bot.sandbox.model import REASONING_MODEL
from bot.sandbox.services import Services
from performance import script


@dataclass(frozen=True)
class Pace:
    """The seconds that each takes."""

    call: float = 0
    token: float = 0
    search: float = 0
    thoughts: int = 0
    """The tokens for which the reasoning model thinks before each reply."""


@dataclass(frozen=True)
class Run:
    """One question, from being asked to its report."""

    seconds: float
    model: list[Call]
    searches: list[Call]

    @property
    def calls_in_a_row(self) -> int:
        return len(_chain(self.model, lambda _: 1))

    @property
    def longest_chain(self) -> list[tuple[Call, int]]:
        """The calls in a row that wrote the most tokens, each with its number."""
        return [(call, _written(call)) for call in _chain(self.model, _written)]

    def tokens(self, kind: str) -> int:
        return sum(usage[kind] for usage in _usages(self.model))

    @property
    def cached_tokens(self) -> int:
        return sum(usage["prompt_tokens_details"]["cached_tokens"] for usage in _usages(self.model))

    @property
    def credits(self) -> int:
        return sum(usage["credits"] for usage in _usages(self.searches))


class Rig(Services):
    def __init__(self, corpus: Path | None, pace: Pace) -> None:
        super().__init__(corpus)
        self.script: Callable[[script.Messages], str] = script.reply
        self.model.reply = self._reply
        self.set_pace(pace)

    def set_pace(self, pace: Pace) -> None:
        self._call_seconds = pace.call
        self.model.delay_per_token, self.tavily.delay = pace.token, pace.search
        self.model.thinking_tokens = {REASONING_MODEL: pace.thoughts}

    def take_run(self, seconds: float) -> Run:
        """The calls since the last run was taken."""
        run = Run(seconds, self.model.calls, self.tavily.calls)
        self.model.calls, self.tavily.calls = [], []
        return run

    def lift_slack_limits(self) -> dict[str, str]:
        """For sessions that follow each other faster than people ask. Gives the setting that tells Footnote."""
        self.slack.rates.time_scale = 0
        return {"FOOTNOTE_SHARE_OF_SLACK_RATE": "1000"}

    async def _reply(self, messages: script.Messages) -> str:
        """The script runs in the middle of the delay, where its own time holds up no request and no reply."""
        due = time.monotonic() + self._call_seconds
        await asyncio.sleep(self._call_seconds / 3)
        text = self.script(messages)
        await asyncio.sleep(due - time.monotonic())
        return text


def _chain(calls: list[Call], weight: Callable[[Call], int]) -> list[Call]:
    """The weightiest calls of which no two overlap. Those that really waited on each other never weigh more."""
    chains: list[tuple[int, list[Call]]] = []
    for call in sorted(calls, key=lambda call: call.started):
        earlier = (each for each in chains if (each[1][-1].ended or inf) <= call.started)
        total, chain = max(earlier, key=itemgetter(0), default=(0, []))
        chains.append((total + weight(call), [*chain, call]))
    return max(chains, key=itemgetter(0))[1]


def _written(call: Call) -> int:
    return call.result["usage"]["completion_tokens"] if call.result else 0


def _usages(calls: Iterable[Call]) -> list[dict]:
    return [call.result["usage"] for call in calls if call.result]
