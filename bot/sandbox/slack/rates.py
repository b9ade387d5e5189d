"""Slack's rate limits, at the least that each tier promises."""

import math
from collections import defaultdict

from bot.sandbox.slack.errors import Arguments
from bot.sandbox.stand_in import Refusal
from bot.sandbox.window import Window

Rate = tuple[int, float]
"""So many calls in so many seconds."""

TIER_3: Rate = (50, 60)
TIER_4: Rate = (100, 60)
ONE_A_SECOND_PER_CHANNEL: Rate = (10, 10)
"""Slack allows "short bursts" without saying how short. Ten is a guess."""


class Rates:
    def __init__(self) -> None:
        self.time_scale = 1.0
        """At 0.1 a minute's calls are allowed every six seconds. At 0 there are no limits."""
        self.refused = 0
        """How many 429s the limits have given. Injected ones do not count."""
        self._windows: defaultdict[tuple[str, str], Window] = defaultdict(Window)

    def admit(self, method: str, rate: Rate, arguments: Arguments) -> None:
        channel = arguments["channel"] if rate is ONE_A_SECOND_PER_CHANNEL else ""
        calls, seconds = rate
        if wait := self._windows[method, channel].admit(calls, seconds * self.time_scale):
            self.refused += 1
            raise Refusal(429, "ratelimited", retry_after=math.ceil(wait))
