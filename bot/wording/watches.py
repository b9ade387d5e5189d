"""A watch's schedule, times and costs, as plain text."""

import re

from bot.wording import CATALOGUE, Words
from pipeline.values.usage import Usage
from storage.budget import Cap
from storage.watch import LAST_DAY, LastRun, Schedule

_IN_EVERY_MONTH = 28


def schedule_text(schedule: Schedule, words: Words) -> str:
    period: str = schedule.every
    if period == "month" and schedule.day > _IN_EVERY_MONTH:
        period = "month_end" if schedule.day == LAST_DAY else "late_in_month"
    day = _weekday(schedule.day, words) if period == "week" else schedule.day
    return words.plain(f"watch.every.{period}", day=day, time=f"{schedule.at:%H:%M}", zone=_zone(schedule.zone))


def moment_text(moment: float, schedule: Schedule, words: Words) -> str:
    local = schedule.local(moment)
    day = _weekday(local.weekday(), words)
    return words.plain("watch.moment", day=day, date=local.date().isoformat(), time=f"{local:%H:%M}")


def cost_text(expected: Usage, cap: Cap, words: Words) -> str:
    if expected.unpriced_tokens:
        return words.plain("watch.cost_tokens", tokens=round(expected.tokens, -3), cap=cap.tokens)
    return words.plain("watch.cost", dollars=max(expected.cost, 0.01) if expected.cost else 0, cap=cap.dollars)


def last_run_text(last: LastRun, words: Words) -> str:
    if last.failure:
        return words.plain("watch.unfinished", cause=failure_text(last.failure, words))
    found = words.plain("watch.changes", count=last.changes) if last.changes else words.plain("watch.no_change")
    unread = [words.plain("watch.unreachable", unread=last.unreachable, pages=last.pages)] if last.unreachable else []
    return words.plain("separator").join([found, *unread])


def failure_text(reason: str, words: Words) -> str:
    key = f"watch.failure.{reason}"
    return words.plain(key if key in CATALOGUE else "watch.failure.error")


def _weekday(day: int, words: Words) -> str:
    return words.plain("watch.weekdays").split()[day]


def _zone(name: str) -> str:
    fixed = re.fullmatch(r"Etc/GMT([+-])(\d+)", name)
    return f"UTC{'+' if fixed[1] == '-' else '-'}{fixed[2]}" if fixed else name
