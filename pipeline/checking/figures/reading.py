"""Reads the figures of a text, each with every meaning that its spelling allows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import Literal, NamedTuple

from pipeline.checking.figures import numerals
from pipeline.checking.figures.dates import WrittenDate, dates
from pipeline.checking.figures.units import POSITION, Measure, measures, period
from pipeline.checking.links import urls_in

_NUMBER = re.compile(
    rf"(?=[\d.])(?P<digits>{numerals.DIGITS})(?P<myriads>{numerals.MYRIADS})?"
    rf"|(?<![A-Za-z])(?=[ADEFHNOSTVZadefhnostvz])(?P<words>{numerals.WORDS})|(?P<han>{numerals.HAN})"
)
_NAME_BEFORE = re.compile(r"(?<![A-Za-z])([A-Za-z]{1,20})([- ]?)$|(版本) ?$")
# A short word or a plural after digits may be a unit, as in "100Kbps", so it makes no name.
_NAME_AFTER = re.compile(r"(?:[A-Z][a-z]{4,20}+(?<!s)|[a-z]{2,20}+[A-Z][a-z]++|(?<=\b[23])(?:D|FA))(?![a-z\dA-Z])")
_NUMBER_TYPES = ("int", "uint", "float", "fp", "bf")
_CLASSIFIERS = "个种名位家款项条类大台次人件篇座只张本份枚列层部场支所辆颗根册套轮届门块片处组艘架间首集步核"
_NOUN = re.compile(
    r"[- ](?:(?:main|key|major|other|more|different|broad|leading) )?"
    r"(?!(?:and|or|to|in|on|of|at|for|by|with|from|vs|versus|as|is|was|the|while|but|against|compared|und|bis|im)\b)"
    r"([a-z]{3,20})\b"
    rf"| ?([{_CLASSIFIERS}][\u4e00-\u9fff]{{0,2}})"
)
_RANGE = re.compile(r" ?(?:--?|~|to|bis|至|到|から)[ -]?|-to-")
_SERIES = re.compile(r",? (?:and|or|und|oder|vs\.?|versus) |, | ?[/、和或与x×] ?")
_MARKER = re.compile(
    r"(?:^|(?<=[\s:;,，。(]))(?:\((\d\d?)\)|(\d\d?)(?:\)|、(?!\d)|\.(?=\s|[^\x00-\x7f])))|\[\^?\d{1,3}\]", re.MULTILINE
)
_COMPARATIVE = re.compile(r" (?:[a-z]{3,12}er|more|less|as|speed-?up)\b")
_AFTERNOON = re.compile(r"(?::\d\d)? ?[pP]\.?[mM]\b")
_HAN_AFTERNOON = ("下午", "下午 ", "晚上", "晚上 ", "晚", "晚 ")


class Reading(NamedTuple):
    value: Decimal | str
    """A version is its text, so that 3.10 is not 3.1."""
    unit: str = ""


@dataclass
class Figure:
    start: int
    end: int
    spelling: Literal["digits", "words", "han"]
    numbers: list[Decimal | str]
    measures: list[Measure]
    name: str = ""
    """The word before it, in lower case. For `1Password` it is `#password`."""
    in_name: bool = False
    """It is a part of that word, as in `GPT-4`."""
    noun: str = ""
    """What it counts."""
    counts: bool = False
    """The noun is plainly the thing counted, as in `30 nodes`, and not just the next word."""
    period: int = 0
    aliases: list[Reading] = field(default_factory=list)
    """What else it may mean: 2019 for the end of `2018-19`."""
    parts: list[Reading] = field(default_factory=list)
    """The two figures that it may really be."""

    def readings(self, among: list[Measure] | None = None) -> set[Reading]:
        return {
            Reading(number if isinstance(number, str) else number * scale, unit)
            for number in self.numbers
            for scale, unit in among or self.measures
        }.union(self.aliases)

    @property
    def bare(self) -> bool:
        return self.measures == [Measure()]


class Contents(NamedTuple):
    figures: list[Figure]
    dates: list[WrittenDate]
    markers: list[int]


def read(text: str) -> Contents:
    """The figures, dates and list markers of a text that `same_width` has been through. A URL has only its port."""
    text = _blanked(text, [span for start, url in urls_in(text) for span in _around_port(start, url)])
    found_dates = list(dates(text))
    text = _blanked(text, [(date.start, date.end) for date in found_dates])
    markers = list(_markers(text))
    text = _blanked(text, [marker.span() for marker in markers])
    return Contents(
        figures_in(text), found_dates, [int(marker[marker.lastindex]) for marker in markers if marker.lastindex]
    )


def figures_in(text: str) -> list[Figure]:
    marks = numerals.decimal_marks(text) if re.search(r"\d[.,]\d{3}", text) else "."
    figures: list[Figure] = []
    at = 0
    while found := _NUMBER.search(text, at):
        figures.append(_figure(text, found, marks))
        at = figures[-1].end
    for first, second in reversed(list(pairwise(figures))):
        _share(first, second, text[first.end : second.start])
    return figures


def _figure(text: str, found: re.Match[str], marks: str) -> Figure:
    around, start, end = measures(text, *found.span())
    figure = Figure(start, end, "digits", [], around, period=period(text, start, end))
    if noun := _NOUN.match(text, end):
        figure.noun = (noun[1] or noun[2]).removesuffix("s")
        figure.counts = bool(noun[2]) or noun[1] == "people" or noun[1].endswith("s")
    if found["words"]:
        figure.spelling, figure.numbers = "words", [numerals.word_value(found["words"])]
        if re.split("[- ]", found["words"].lower())[-1] in numerals.ORDINALS:
            figure.measures = [Measure(1, POSITION)]
    elif found["han"]:
        figure.spelling, figure.numbers = "han", [numerals.han_value(found["han"])]
        if text.endswith("第", 0, found.start()):
            figure.measures = [Measure(1, POSITION)]
    else:
        values = numerals.digit_values(found["digits"], marks)
        figure.numbers = [*values] or [found["digits"]]
        if (myriads := found["myriads"]) and any(map(str.isdecimal, myriads)):
            figure.numbers = [numerals.han_value(myriads, value) for value in values] or figure.numbers
        elif myriads:
            scale = int(numerals.han_value(myriads, Decimal(1)))
            figure.measures = [Measure(scale, unit) for _, unit in around]
        _read_name(figure, text, found)
    _read_idioms(figure, text, found)
    return figure


def _read_name(figure: Figure, text: str, found: re.Match[str]) -> None:
    if figure.bare and re.fullmatch(r"\d{1,3}", found["digits"]) and (after := _NAME_AFTER.match(text, figure.end)):
        figure.name, figure.in_name = f"#{after[0].lower()}", True
        return
    before = _NAME_BEFORE.search(text, max(0, figure.start - 22), figure.start)
    if not before or figure.start < found.start():
        return
    word, joint, digits = before[1] or "version", before[2], found["digits"]
    figure.name = word.lower()
    is_proper = not word.islower() or figure.name in ("v", "version") or joint != " "
    if is_proper and figure.bare and re.fullmatch(r"\d+\.[1-9]0", digits):
        figure.numbers = [digits]
    joined = joint == "" or (joint == "-" and not word.islower())
    # The s of "H100s" makes a plural, and a quotation mark after H100 closes a string.
    if joined and word.isupper() and (figure.measures == [Measure(1, "s")] or text[figure.end - 1] == '"'):
        figure.measures = [Measure()]
    figure.in_name = joined and figure.bare and figure.name not in ("v", "x") and digits.isdecimal()
    if figure.in_name and figure.name in _NUMBER_TYPES:
        figure.aliases.append(Reading(figure.numbers[0], "bit"))
    if joined and Measure(1, "year") in figure.measures:
        figure.measures = [Measure()]


def _read_idioms(figure: Figure, text: str, found: re.Match[str]) -> None:
    number, after = figure.numbers[0], text[found.end() : found.end() + 2]
    if isinstance(number, str):
        return
    # Chinese is often set with a space on either side of digits.
    if after in (" 年", " 点", " 时"):
        after = text[found.end() + 1 : found.end() + 3]
    if after.startswith(("s", "'s", "年代")) and number % 10 == 0 and 20 <= number < 100:
        figure.aliases += [Reading(1900 + number), Reading(2000 + number)]
    if after.startswith(("s", "年")) and 1000 <= number < 2200:
        figure.measures = [Measure()]
    if after.startswith(("成", "割")) and number < 10 and after not in ("成员", "成本", "成功", "成为", "成绩", "成立"):
        figure.numbers, figure.measures, figure.end = [10 * number], [Measure(1, "%")], found.end() + 1
    if Measure(1, "times") in figure.measures and _COMPARATIVE.match(text, figure.end):
        figure.measures = [Measure(1, "times")]
    if _AFTERNOON.match(text, found.end()) or text.endswith(_HAN_AFTERNOON, 0, found.start()):
        figure.aliases.append(Reading(f"{number + 12}:00"))
    elif after.startswith((":", "点", "时")):
        figure.aliases.append(Reading(f"{number}:00"))
    # "On day 3 200 people left" and "items 1,2" may hold two numbers each.
    if found["digits"] and re.fullmatch(r"\d+[ ，]\d{3}|\d\d?,\d\d?", found["digits"]):
        first, second = re.split("[ ，,]", found["digits"])
        figure.parts = [Reading(Decimal(first)), *(Reading(Decimal(second) * s, u) for s, u in figure.measures)]


def _share(first: Figure, second: Figure, between: str) -> None:
    """In `$5-10 million` each end has what the other states."""
    low, high = first.numbers[0], second.numbers[0]
    is_range = _RANGE.fullmatch(between)
    if isinstance(low, str) or isinstance(high, str) or not (is_range or _SERIES.fullmatch(between)):
        return
    is_year = first.bare and 1500 <= low < 2200 and low % 1 == 0
    if is_year and between.strip() in ("-", "/") and second.end - second.start >= 2 and high < 100:
        year = low - low % 100 + high
        second.aliases.append(Reading(year if year > low else year + 100))
    if first.in_name or Measure(1, POSITION) in first.measures + second.measures:
        return
    shared = [
        Measure(own.scale if own.scale > 1 or low > high else other.scale, own.unit or other.unit)
        for own in first.measures
        for other in second.measures
    ]
    first.measures = list(dict.fromkeys(shared if is_range and not is_year else first.measures + shared))
    if is_range and not any(unit for _, unit in second.measures):
        second.measures = list({Measure(scale, unit) for scale, _ in second.measures for _, unit in first.measures})


def _markers(text: str) -> Iterator[re.Match[str]]:
    """A number is a list marker if it opens a line, or is one of a series that counts up from 1."""
    found = [(marker, int(marker[1] or marker[2] or 0)) for marker in _MARKER.finditer(text)]
    has_second = any(number == 2 for _, number in found)
    last = 0
    for marker, number in found:
        lead = text[max(0, marker.start() - 5) : marker.start()]
        opens_line = not lead.rpartition("\n")[2].strip(" *-#") and text[marker.end() : marker.end() + 2].strip()
        if not number or opens_line or (number == 1 and has_second) or (last and number == last + 1):
            last = number or last
            yield marker


def _around_port(start: int, url: str) -> list[tuple[int, int]]:
    port = re.match(r"\w+://[^/:]+:(\d+)", url)
    first, last = port.span(1) if port else (0, 0)
    return [(start, start + first), (start + last, start + len(url))]


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    characters = list(text) if spans else []
    for start, end in spans:
        characters[start:end] = "\0" * (end - start)
    return "".join(characters) or text
