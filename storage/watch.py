"""A watch as it is stored in its session. Times are seconds since the epoch."""

from calendar import monthrange
from datetime import date, datetime, time, timedelta
from itertools import count
from typing import Literal
from zoneinfo import ZoneInfo

from pipeline.values.usage import Usage
from pipeline.values.value import Value

RUNS = 12
"""A watch ends after so many unless it is renewed."""
LAST_DAY = 31


class Schedule(Value):
    every: Literal["day", "week", "month"]
    day: int = 0
    """Of the week, from 0 for Monday, or of the month. A month that is too short has its run on its last day."""
    at: time = time(9)
    zone: str = "UTC"

    def next_after(self, moment: float) -> float:
        """A time that the clocks skip comes as much later as they jump. One that they repeat comes once."""
        today = self.local(moment).date()
        days = filter(self._falls_on, (today + timedelta(days) for days in count()))
        times = (datetime.combine(day, self.at, ZoneInfo(self.zone)).timestamp() for day in days)
        return next(each for each in times if each > moment)

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, ZoneInfo(self.zone))

    def _falls_on(self, day: date) -> bool:
        if self.every == "month":
            return day.day == min(self.day, monthrange(day.year, day.month)[1])
        return self.every == "day" or day.weekday() == self.day


class Terms(Value):
    """What a person is asked to confirm."""

    user: str
    """Who asked, and is told of changes."""
    schedule: Schedule
    web: bool = True
    cost: Usage
    """What a run is expected to use."""


class LastRun(Value):
    at: float
    changes: int = 0
    pages: int = 0
    unreachable: int = 0
    failure: str = ""
    """Why it did not finish, as the reason of a pause or "no_sources"."""


class Watch(Value):
    terms: Terms
    card: str
    """The key of the message that shows it."""
    due: float | None
    """When its next run is, which stays in the past until that run has ended. None once it has had its runs."""
    runs: int = 0
    """Since it began, or was last renewed."""
    last: LastRun | None = None
