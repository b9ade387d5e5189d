"""Reads calendar dates, so that `5 March 2024`, `2024-03-05` and `2024年3月5日` are one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.checking.figures.numerals import any_of, han_value

_MONTH_NAMES = """January Jan Januar janvier enero, February Feb Februar février febrero, March Mar März mars marzo,
    April Apr avril abril, May Mai mayo, June Jun Juni juin junio, July Jul Juli juillet julio, August Aug août agosto,
    September Sep Sept septembre septiembre, October Oct Oktober Okt octobre octubre, November Nov novembre noviembre,
    December Dec Dezember Dez décembre diciembre"""
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES.split(","), 1)
    for name in names.split()
    for spelling in (name, name.upper(), *([name.lower()] if name != "May" else []))
}
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?!\d)"
_MONTH = r"(?:1[0-2]|0?[1-9])(?!\d)"
_NTH = r"(?:st|nd|rd|th|er)?"
_HAN = "[一二三四五六七八九十]{1,3}"
# Text taken from a page often runs its elements together, as in "OpinionApril 11".
_NAME = re.compile(
    r"(?=[ADEFJMNOSadefjmnos])(?:(?<![A-Za-z])|(?=[A-Z][a-z]))"
    rf"(?P<month>{any_of(_MONTHS)})(?:(?![A-Za-z])|(?=[A-Z][a-z]))"
)
_BEFORE_NAME = re.compile(
    rf"(?<![\d.,:])(?:(?P<last>{_DAY}){_NTH}\.? ?(?:-|to|and|bis) ?)?(?P<day>{_DAY}){_NTH}\.?(?: of | de |[ -])?$"
)
_DAY_AFTER_NAME = re.compile(
    rf"\.? ?(?:the )?(?P<day>{_DAY}){_NTH}(?![.:]\d|,\d{{3}}\b|[%A-Za-z])"
    rf"(?: ?(?:-|to|and) ?(?P<last>{_DAY}){_NTH}(?!\w|[.:%]\d| [A-Z]))?"
)
_YEAR_AFTER_NAME = re.compile(rf"\.? ?,?(?: of | de |[ -])?{_YEAR}")
_NUMERIC = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d)(?:{_YEAR} ?[年년] ?)?(?P<month>{_MONTH}|{_HAN}) ?[月월]"
        rf"(?: ?(?P<day>{_DAY}|{_HAN}) ?(?:[日号일]|(?=[-~至到]))(?:[-~至到](?P<last>{_DAY})[日号])?)?",
        rf"(?<![\d.]){_YEAR}([-/.])(?P<month>{_MONTH})\2(?P<day>{_DAY})(?!\.\d)",
        rf"(?<![\d.])(?P<day>{_DAY})([-/.])(?P<month>{_DAY})\2(?:{_YEAR}|(?<=/)(?P<short>\d\d)(?!\d))",
        rf"(?<![\d.]){_YEAR}[-/](?P<month>0[1-9]|1[0-2])(?![\d%])",
    )
]


class Day(NamedTuple):
    """A date of which the year or the day may be unknown, and is then 0."""

    year: int
    month: int
    day: int

    def shows(self, claimed: "Day") -> bool:
        """Pages often leave out the year, so it need only not differ here. It is also looked for on its own."""
        same_year = not self.year or not claimed.year or self.year == claimed.year
        return same_year and self.month == claimed.month and claimed.day in (0, self.day)


class WrittenDate(NamedTuple):
    start: int
    end: int
    readings: list[Day]
    """Two for `03/05/2024`."""


def dates(text: str) -> Iterator[WrittenDate]:
    """Each date, in no order. Both ends of `5-7 March` are dates, with the same extent."""
    yield from _named(text)
    for pattern in _NUMERIC:
        for found in pattern.finditer(text):
            parts = found.groupdict()
            year, month = _number(parts["year"]), _number(parts["month"])
            years = [century + int(parts["short"]) for century in (2000, 1900)] if parts.get("short") else [year]
            if _is_season(found):
                continue
            for day in _days(parts):
                orders = [(month, day), (day, month)] if pattern is _NUMERIC[2] else [(month, day)]
                if readings := [Day(year, *order) for year in years for order in orders if order[0] <= 12]:
                    yield WrittenDate(*found.span(), readings)


def _named(text: str) -> Iterator[WrittenDate]:
    for name in _NAME.finditer(text):
        before = _BEFORE_NAME.search(text, max(0, name.start() - 20), name.start())
        after = _DAY_AFTER_NAME.match(text, name.end())
        days = after or before
        end = after.end() if after else name.end()
        year = _YEAR_AFTER_NAME.match(text, end)
        start = before.start() if before and not after else name.start()
        for day in _days(days.groupdict() if days else {}):
            reading = Day(int(year["year"]) if year else 0, _MONTHS[name["month"]], day)
            yield WrittenDate(start, year.end() if year else end, [reading])


def _is_season(found: re.Match[str]) -> bool:
    """`2010-11` is two years, and `2010-03` a month."""
    return found.re is _NUMERIC[3] and int(found["month"]) == int(found["year"]) % 100 + 1


def _days(parts: dict[str, str | None]) -> list[int]:
    return [_number(parts[end]) for end in ("day", "last") if parts.get(end)] or [0]


def _number(written: str | None) -> int:
    return int(han_value(written)) if written else 0
