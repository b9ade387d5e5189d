"""Dates as people write them."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from pipeline.sources.documents.sheets.rows import Cell, Formatted, plain

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: at for at, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_TIME = re.compile(
    r"(?:,? |T|(?<=日))(?P<before>[上下]午)? ?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)? ?"
    r"(?P<after>[AaPp][Mm])? ?(?:Z|UTC|[A-Z]{1,3}T)? ?(?:[-+]\d\d?(?::?\d\d)?)?$"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_CERTAIN = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
        r"(?P<year>\d{4}|\d\d) ?年 ?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号]?)?(?: ?(?:星期|周).)?",
        rf"(?:[A-Za-z]+, )?{_DAY}[-./ ]*(?P<month>[A-Za-z]+)[-.,/ ]*(?P<year>\d{{4}}|\d\d)",
        rf"(?:[A-Za-z]+, )?(?P<month>[A-Za-z]+)[-. ]+{_DAY}[-, ]+(?P<year>\d{{4}}|\d\d)",
        r"(?P<month>[A-Za-z]+)[-., ]+(?P<year>\d{4})",
    )
]
# 1.2.10 is a version.
_EITHER_ORDER = re.compile(r"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_DOTTED_MONTH = re.compile(r"(\d{4})\.(\d\d?)")
_SERIAL = re.compile(r"[2-6]\d{4}")
_EXCEL_EPOCH = date(1899, 12, 30)
_LONGEST = 45


class Day(NamedTuple):
    """As ISO 8601 writes it. `03/04/2026` has two readings, and `23/04/2026` has one."""

    day_first: str | None
    month_first: str | None
    separator: str = ""
    """Set only where the order of day and month is a matter of custom."""

    def value(self, day_first: bool) -> str:
        return (self.day_first if day_first else self.month_first) or self.day_first or self.month_first or ""

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.day_first and self.month_first) and self.day_first != self.month_first


def date_in(cell: Cell) -> Day | None:
    if isinstance(cell, Formatted):
        if not isinstance(cell.value, date):
            return None
        written = cell.value.isoformat(" ", "seconds") if isinstance(cell.value, datetime) else cell.value.isoformat()
        return Day(written := written.removesuffix(" 00:00:00"), written)
    if len(cell) > _LONGEST:
        return None
    text, time = plain(cell), ""
    if ":" in text and (clock := _TIME.search(text)):
        text, time = text[: clock.start()], _time(clock)
    for pattern in _CERTAIN:
        if found := pattern.fullmatch(text):
            iso = _iso(found["year"], found["month"], found.groupdict().get("day"), time)
            return Day(iso, iso) if iso else None
    if found := _EITHER_ORDER.fullmatch(text):
        first, separator, second, year = found.groups()
        day = Day(_iso(year, second, first, time), _iso(year, first, second, time), separator)
        return day if day.day_first or day.month_first else None
    return None


def date_in_number(cell: Cell) -> Day | None:
    """20260131, the month 2026.10, or the count of days that Excel shows once a date has lost its format."""
    text, iso = str(cell.value).removesuffix(".0") if isinstance(cell, Formatted) else plain(cell), None
    if found := _COMPACT.fullmatch(text):
        iso = _iso(found[1], found[2], found[3], "")
    # In a workbook, October has become 2026.1, which is also January.
    elif isinstance(cell, str) and (found := _DOTTED_MONTH.fullmatch(text)):
        iso = _iso(found[1], found[2], None, "")
    elif _SERIAL.fullmatch(text):
        iso = (_EXCEL_EPOCH + timedelta(int(text))).isoformat()
    return Day(iso, iso) if iso else None


def _iso(year: str, month: str, day: str | None, time: str) -> str | None:
    full_year = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 69 else 1900)
    try:
        found = date(full_year, int(month) if month.isdecimal() else _MONTHS.get(month.lower(), 0), int(day or 1))
    except ValueError:
        return None
    if not 1800 <= full_year <= 2200:
        return None
    return found.isoformat() + time if day else found.isoformat()[:7]


def _time(clock: re.Match[str]) -> str:
    """As written, whatever its zone."""
    hour, half = int(clock["hour"]), (clock["before"] or clock["after"] or "").lower()
    if half:
        hour = hour % 12 + 12 * (half in ("pm", "下午"))
    return f" {hour:02}:{clock['minute']}:{clock['second'] or '00'}".removesuffix(" 00:00:00")
