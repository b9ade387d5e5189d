"""All the figures that a statement's evidence holds, ready to be looked up."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import filterfalse, pairwise

from pipeline.checking.figures.dates import Day
from pipeline.checking.figures.numerals import same_width
from pipeline.checking.figures.reading import Contents, Figure, Reading, read
from pipeline.checking.figures.units import MONEY, POSITION, Measure, announces_percentages, declared

_TABLE = re.compile(r"^[^\n|]*+\|.*+(?:\n[^\n|]*+\|.*+)*+", re.MULTILINE)
_LEAD_IN = 500
_UP_TO_100 = re.compile(r"[\s*]*(?:100|\d\d?)(?:\.\d+)?[\s*]*")
_OPERATOR = re.compile(r"[ )]*[-+*×/÷][ (]*")
_EQUALS = re.compile(r"[ )]*[=≈] *")
_IMPLIED = {
    re.compile(r"\b[Hh]alf\b|一半|半数"): [Reading(Decimal(50), "%")],
    re.compile(r"\b(?:[Tt]wice|[Dd]oubl(?:e[sd]?|ing))\b|翻倍|翻一?番"): [Reading(Decimal(2), "times")],
    re.compile(r"\b[Tt]ripl(?:e[sd]?|ing)\b"): [Reading(Decimal(3), "times")],
    re.compile(r"\b(?:per|a) million\b|每百万"): [Reading(Decimal(10**6))],
    re.compile(r"\b(?:per|a) thousand\b|每千"): [Reading(Decimal(1000))],
    re.compile(r"\b(?:an|per) hour\b"): [Reading(Decimal(1), "h")],
    re.compile(r"\bhalf an hour\b|半个?小时"): [Reading(Decimal(30), "min")],
    re.compile(r"\ba decade\b"): [Reading(Decimal(10), "year")],
    re.compile(r"半年"): [Reading(Decimal(6), "month")],
    re.compile(r"\b[Ff]ree\b|免费"): [Reading(Decimal(0), unit) for unit in ("USD", "EUR", "CNY")],
    **{re.compile(rf"\ba {unit}\b"): [Reading(Decimal(1), unit)] for unit in ("day", "week", "month", "year")},
}


class KnownFigures:
    def __init__(self, evidence: list[str]) -> None:
        self.units: dict[Decimal | str, set[tuple[str, int]]] = defaultdict(set)
        """For each value, the units and periods that it occurs with."""
        self.unscaled: dict[Decimal | str, set[Measure]] = defaultdict(set)
        """The same by the number as written: 3.5 for `3.5 million`."""
        self.by_name: dict[str, set[Decimal | str]] = defaultdict(set)
        self.by_noun: dict[str, set[Decimal | str]] = defaultdict(set)
        self.days: set[Day] = set()
        self._uncounted: set[Decimal | str] = set()
        pieces = [same_width(piece) for piece in dict.fromkeys(evidence)]
        everywhere = {measure for piece in pieces for measure in declared(_TABLE.sub(_unless_whole_table, piece))}
        for piece in pieces:
            self._take(piece, everywhere)

    def holds(self, reading: Reading, *, period: int = 0, counts: bool = False) -> bool:
        """A figure with no unit matches one with any, unless it `counts` things and the other cannot."""
        for unit, other_period in self.units.get(reading.value, ()):
            if period and other_period and period != other_period:
                continue
            # An age is often given bare.
            if unit == reading.unit or (reading.unit == "year" and not unit and reading.value in self._uncounted):
                return True
            if not reading.unit and not (counts and unit in ("%", POSITION)):
                return True
        return False

    def add(self, reading: Reading, period: int = 0) -> None:
        self.units[reading.value].add((reading.unit, period))

    def _take(self, piece: str, everywhere: set[Measure]) -> None:
        contents, implied = _read(piece)
        cells = list(_cells(piece))
        for figure in filterfalse(_is_syllable, contents.figures):
            at = bisect(cells, figure.start, key=lambda cell: cell[0]) - 1
            in_cell = cells[at][2] if at >= 0 and figure.start < cells[at][1] else set()
            self._take_figure(figure, in_cell or everywhere)
        for reading in _sums_of_money(piece, contents.figures):
            self.add(reading)
        for day in (day for date in contents.dates for day in date.readings):
            self.days.add(day)
            self.add(Reading(Decimal(day.year), "" if day.year else POSITION))
            self.add(Reading(Decimal(day.day), POSITION))
        for marker in contents.markers:
            self.add(Reading(Decimal(marker), POSITION))
        for reading in implied:
            self.add(reading)

    def _take_figure(self, figure: Figure, around: set[Measure]) -> None:
        measures = list(figure.measures)
        if not figure.in_name and not any(unit for _, unit in measures):
            measures += [Measure(own if own > 1 else scale, unit) for own, _ in measures for scale, unit in around]
        for reading in (*figure.readings(measures), *figure.parts):
            self.add(reading, figure.period)
        if not figure.counts:
            self._uncounted.update(figure.numbers)
        for number in figure.numbers:
            self.unscaled[number].update(measures)
            self.by_name[figure.name].add(number)
            self.by_noun[figure.noun].add(number)
            if isinstance(number, str):
                for release in _releases(number):
                    self.add(Reading(release))


@lru_cache(maxsize=256)
def _read(piece: str) -> tuple[Contents, list[Reading]]:
    """Its figures, and those that its words imply. Statements share their passages, titles and brief."""
    return read(piece), [each for phrase, readings in _IMPLIED.items() if phrase.search(piece) for each in readings]


def _is_syllable(figure: Figure) -> bool:
    """The numerals in 一些 and 三星 count nothing."""
    return figure.spelling == "han" and figure.end - figure.start == 1 and figure.bare and not figure.noun


def _sums_of_money(text: str, figures: list[Figure]) -> Iterator[Reading]:
    """The 55 of `5,000 * $0.011 = 55` is in dollars. That of `$110 / $2 = 55` is not."""
    first = 0
    for at, (figure, result) in enumerate(pairwise(figures)):
        if _OPERATOR.fullmatch(text, figure.end, result.start):
            continue
        operands, first = figures[first : at + 1], at + 1
        amounts = [each for each in operands if not each.bare]
        if len(operands) < 2 or not amounts or not _EQUALS.fullmatch(text, figure.end, result.start):
            continue
        is_divisor = re.search("[/÷]", text[operands[0].start : amounts[-1].start])
        if result.bare and not (is_divisor or result.counts or _OPERATOR.match(text, result.end)):
            currencies = MONEY.intersection(*({unit for _, unit in each.measures} for each in amounts))
            yield from (Reading(number, currency) for number in result.numbers for currency in currencies)


def _releases(version: str) -> Iterator[Decimal | str]:
    """3.11.4 is a release of 3.11, and of 3."""
    parts = version.replace(",", ".").split(".")
    yield from (".".join(parts[:length]) for length in range(2, len(parts)))
    if parts[0].isdecimal() and parts[1].isdecimal():
        yield Decimal(parts[0])
        if not re.fullmatch("[1-9]0", parts[1]):
            yield Decimal(f"{parts[0]}.{parts[1]}")


def _unless_whole_table(table: re.Match[str]) -> str:
    """A header speaks for its own columns, or for all numbers if it comes without its rows."""
    return "" if "\n" in table[0] else table[0]


def _cells(text: str) -> Iterator[tuple[int, int, set[Measure]]]:
    """The extent of each table cell, with what its column's header or else its row's label declares.

    Percentages that only the line before the table announces are those of its numbers that nothing else explains.
    """
    for table in _TABLE.finditer(text):
        header = table[0].partition("\n")[0]
        columns = [declared(cell, label=True) for cell in header.strip().removeprefix("|").split("|")]
        lead_in = text[max(0, table.start() - _LEAD_IN) : table.start()].rstrip().rpartition("\n")[2]
        says_itself = "%" in table[0] or any(Measure(1, "%") in column for column in columns)
        in_percent = {Measure(1, "%")} if announces_percentages(lead_in) and not says_itself else set()
        at = table.start() + len(header) + 1
        for row in table[0].split("\n")[1:]:
            cells = row.lstrip().removeprefix("|").split("|")
            in_label = declared(cells[0])
            start = at + len(row) - len("|".join(cells))
            for column, cell in zip(columns, cells, strict=False):
                yield (
                    start,
                    start + len(cell),
                    column | in_label or (in_percent if _UP_TO_100.fullmatch(cell) else set()),
                )
                start += len(cell) + 1
            at += len(row) + 1
