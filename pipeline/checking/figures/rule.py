"""Decides which numbers in a statement are figures that need evidence, and whether they have it."""

import re
from collections.abc import Sequence
from decimal import Decimal

from pipeline.checking.figures.arithmetic import add_result
from pipeline.checking.figures.dates import Day
from pipeline.checking.figures.examples import Example
from pipeline.checking.figures.known import KnownFigures
from pipeline.checking.figures.numerals import same_width
from pipeline.checking.figures.reading import Figure, Reading, read
from pipeline.checking.figures.units import POSITION, Measure

_MOST_ITEMS = 10
_OWN_ITEM = re.compile(
    r"option|alternative|candidate|choice|approache?|criteri(?:a|on)|finding|insight|reason|factor|risk|recommendation"
    r"|takeaway|theme|trend|subtopic|section|source|trade|caveat|thing|way|aspect|conclusion|question"
    r"|[个种项条类大](?:方案|选项|选择|方面|原因|因素|风险|建议|发现|结论|要点|趋势|维度|来源|问题|主要|关键|核心)"
)
_POINTING = re.compile(r"(?:\b(?:all|these|those|following|the|alle|diese)|这|上述|以上|以下|如下) ?$", re.IGNORECASE)
_REASON = re.compile(
    r"(?:\b(?:because|since|given|which|whose|as (?:it|its|they|their|the)|weil|denn)\b|因为|由于|鉴于|考虑到|因其)"
    r"(?:[^.,;。，]|[.,](?=\d))*+",
    re.IGNORECASE,
)
# 十分, 三星 and 一度 are words, and 两三 and 数十 are too vague to look up.
_HAN_AMOUNT = re.compile(
    r"百分之.+|(?:[一二两兩三四五六七八九][十百千万萬亿億点]|十[一二三四五六七八九万亿])[^几]*|[〇零一二三四五六七八九]{4}年"
)
_HAN_MEASURED = re.compile(r"[二两兩三四五六七八九十](?:个?小时|分钟|个月|[年天倍成岁秒米吨]|[美欧日]元|公[里斤])")


def unsupported_figures(
    text: str, evidence: list[str], *, arithmetic: Sequence[str] = (), proposal: bool = False, example: bool = False
) -> list[str]:
    """The figures in `text` that the evidence lacks, as they are written there.

    `evidence` includes the sources' titles and dates, and the brief. The result of each equation in `arithmetic`
    counts as evidence if it is right and its operands do. A `proposal` may put forward amounts and dates of its own,
    but not in the reasons that it gives. A worked `example` may also use the operands of its equations, whatever they
    are. Any of its equations that is wrong is returned whole, after the figures.
    """
    worked = Example(arithmetic if example else ())
    plain = same_width(text)
    contents = read(plain)
    claimed_dates = [date for date in contents.dates if date.readings[0].year or date.readings[0].day]
    figures = [figure for figure in contents.figures if is_claimed(figure, plain) and not worked.has(figure)]
    if not claimed_dates and not figures:
        return worked.wrong
    known = KnownFigures(evidence)
    for equation in arithmetic:
        add_result(equation, known)
    reasons = {at for reason in _REASON.finditer(plain) for at in range(*reason.span())} if proposal else set()
    missing = [
        (figure.start, figure.end)
        for figure in figures
        if not _is_shown(figure, plain, known) and (not proposal or figure.start in reasons or _names_something(figure))
    ]
    missing += [
        (date.start, date.end)
        for date in claimed_dates
        if not any(_is_dated(day, known) for day in date.readings) and (not proposal or date.start in reasons)
    ]
    return list(dict.fromkeys(text[start:end].strip() for start, end in sorted(missing))) + worked.wrong


def is_claimed(figure: Figure, text: str) -> bool:
    written, before = text[figure.start : figure.end], text[max(0, figure.start - 12) : figure.start]
    if figure.spelling == "digits" and written.strip("0") == "" and before.endswith(":"):
        return False
    # "The third" is no amount, and "one" is mostly a pronoun.
    is_one = figure.spelling == "words" and figure.numbers[0] in (0, 1) and Measure(1, "%") not in figure.measures
    if is_one or Measure(1, POSITION) in figure.measures:
        return False
    if figure.spelling == "han":
        if before.endswith(("数", "几", "双")) or text.startswith("几", figure.end):
            return False
        is_count = figure.noun and len(written) == 1 and figure.numbers[0] != 1
        if not (is_count or _HAN_AMOUNT.fullmatch(written) or _HAN_MEASURED.fullmatch(written)):
            return False
    is_own_count = _is_small_count(figure) and _POINTING.search(before)
    return not (is_own_count and (figure.spelling != "digits" or _OWN_ITEM.match(figure.noun)))


def _is_shown(figure: Figure, text: str, known: KnownFigures) -> bool:
    # A name or a small count may be spelt or arrived at in many ways, so it fails only if the evidence has another.
    if figure.in_name and not re.fullmatch(r"(?:19|20)\d\d", text[figure.start : figure.end]):
        return figure.name not in known.by_name or figure.numbers[0] in known.by_name[figure.name]
    if any(known.holds(reading, period=figure.period, counts=figure.counts) for reading in figure.readings()):
        return True
    if figure.parts and all(map(known.holds, figure.parts[:2])):
        return True
    points = _POINTING.search(text[max(0, figure.start - 12) : figure.start])
    if _is_small_count(figure) and (figure.spelling != "digits" or points or _OWN_ITEM.match(figure.noun)):
        return not figure.noun or figure.noun not in known.by_noun
    return False


def _is_dated(claimed: Day, known: KnownFigures) -> bool:
    has_year = not claimed.year or known.holds(Reading(Decimal(claimed.year)))
    return has_year and any(day.shows(claimed) for day in known.days)


def _is_small_count(figure: Figure) -> bool:
    unitless = Measure() in figure.measures
    return unitless and not figure.in_name and figure.numbers[0] in range(_MOST_ITEMS + 1)


def _names_something(figure: Figure) -> bool:
    return figure.in_name or isinstance(figure.numbers[0], str)
