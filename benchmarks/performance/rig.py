"""The loopback services with their simulated delays, and what can be read from their logs."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from bot.sandbox.calls import Call
from bot.sandbox.services import Services
from performance import script


@dataclass(frozen=True)
class Pace:
    """In seconds."""

    call: float = 0
    token: float = 0
    search: float = 0


@dataclass(frozen=True)
class Run:
    """One question, from being asked to its report."""

    seconds: float
    model: list[Call]
    searches: list[Call]
    review: tuple[float, float] = (0, 0)
    """From when until when the outline was being read. It is no part of `seconds`."""

    @property
    def calls_in_a_row(self) -> int:
        return _in_a_row(self.model)

    @property
    def calls_waited_for(self) -> int:
        """Those in a row, without any that were answered while the outline was being read."""
        shown, approved = self.review
        return _in_a_row(call for call in self.model if not shown < (call.ended or 0) < approved)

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

    def take_run(self, seconds: float, review: tuple[float, float] = (0, 0)) -> Run:
        """The calls since the last run was taken."""
        run = Run(seconds, self.model.calls, self.tavily.calls, review)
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


def _in_a_row(calls: Iterable[Call]) -> int:
    """The most calls of which no two overlap. The chain that really waited on each other is never longer."""
    count, free = 0, 0.0
    for ended, started in sorted((call.ended or 0, call.started) for call in calls):
        if started >= free:
            count, free = count + 1, ended
    return count


def _usages(calls: Iterable[Call]) -> list[dict]:
    return [call.result["usage"] for call in calls if call.result]
