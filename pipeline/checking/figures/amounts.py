"""Reads the one exact amount that a short text gives, such as a table's cell."""

import re
from decimal import Decimal
from typing import NamedTuple

from pipeline.checking.figures.numerals import same_width
from pipeline.checking.figures.reading import Figure, read
from pipeline.checking.figures.rule import is_claimed

# With a bound, a denial or a fall in words, the number alone would say something else than the text does.
_NOT_EXACT = re.compile(
    r"[<>≤≥±]|[\d%kKMB万亿]\+|(?i:\b(?:up to|at (?:least|most)|(?:more|less|fewer) than|or (?:more|less|fewer|higher)"
    r"|over|under|above|below|from|start(?:s|ing)|max(?:imum)?|min(?:imum|\.)|within|exceed\w*|upwards?|plus|minus"
    r"|not|never|negative|down|fell|fall\w*|drop\w*|declin\w*|decreas\w*|reduc\w*|shr[aiu]nk\w*|loss|lost"
    r"|less|fewer|lower|slower|cheaper|smaller)\b|n't\b)"
    r"|以[上下内]|至[少多]|最[多少高低大小长短]|[高多低长]达|[超不]过|不[到足是]|[大小高低多少]于|[上下]限|起(?:步|价|\b)|\d[万亿]?[多余]"
    r"|下降|降[低幅]|下[跌滑]|减少|缩[减小]|亏损|负增长|负 ?\d"
)
_DIGITS = re.compile(r"\d(?:[\d.,' ]*\d)?")
_CAPITALISED_UNIT = re.compile(r" ?([a-z]?[A-Z][A-Za-z]*+)")
_MINUS = re.compile(r"(?:^|[^A-Za-z\d ])-$|\s-$")
_RATE = re.compile(
    r"(?:\bper |/ ?|每个?)(?:[\d.,]+ ?)?(?:(?:[kKMB]|million|thousand) )?"
    r"(?:[A-Za-z]+|用户|席位|小时|分钟|(?:百万|千) ?[A-Za-z]*|[\u4e00-\u9fff])"
    r"|\ban? (?:second|minute|hour|day|week|month|year|user|seat)\b|(?<!billed )\b(?:monthly|yearly|annually)\b"
)
_RATE_WORD = re.compile(r"^(?:per |/ ?|每个?|an? )|(?<=[a-z]{3})s$")
_SAME_RATES = {
    spelling: names.split()[0]
    for names in (
        "user seat member person 人 用户 席位", "second s sec 秒", "minute min 分钟", "hour h hr 小时", "day 天 日",
        "week 周", "month mo monthly 月", "year yr yearly annually 年",
    )
    for spelling in names.split()
}  # fmt: skip


class Amount(NamedTuple):
    number: Decimal
    """As written, with its sign: 3.5 for `$3.5 million`."""
    scale: int
    unit: str
    """The unit's one name for all its spellings, or else the thing counted."""
    per: frozenset[str]
    """What it is a rate for, such as a user and a month."""
    written_unit: str
    """The unit and scale in the text's own words: `$ million`."""
    written_per: str


def sole_amount(text: str) -> Amount | None:
    """None unless the text gives exactly one amount, and no range or bound. A date or a name is no amount."""
    text = same_width(text)
    rates = [rate for rate in _RATE.finditer(text) if not re.match(r"/ ?[\d.]+(?![\d.]| ?[kKMB])", rate[0])]
    figures = [
        figure
        for figure in read(text).figures
        if is_claimed(figure, text)
        and not (figure.in_name or _is_year(figure, text))
        and not any(rate.start() < figure.start < rate.end() for rate in rates)
    ]
    if len(figures) != 1 or _NOT_EXACT.search(text):
        return None
    [figure] = figures
    number, (scale, unit) = figure.numbers[0], figure.measures[0]
    if isinstance(number, str) or figure.spelling != "digits" or _is_version(figure, text):
        return None
    around = _DIGITS.sub(" ", text[figure.start : figure.end]).strip(" -.").split()
    noun = "" if unit else _unknown_unit(figure, text)
    rates = [rate for rate in rates if rate[0][0] != "/" or _follows(rate, figure, text)]
    return Amount(
        number=-number if _MINUS.search(text, 0, figure.start) else number,
        scale=scale,
        unit=unit or noun,
        per=frozenset(_SAME_RATES.get(word := _RATE_WORD.sub("", rate[0].lower()), word) for rate in rates),
        written_unit=" ".join([*around, noun]).strip(),
        written_per="".join(f" {rate[0]}" if rate[0][0].isascii() and rate[0][0] != "/" else rate[0] for rate in rates),
    )


def _unknown_unit(figure: Figure, text: str) -> str:
    """The word after a number, as written: `stars`, `TPS`, `个节点`."""
    if not figure.noun:
        return found[1] if (found := _CAPITALISED_UNIT.match(text, figure.end)) else ""
    return f"{figure.noun}s" if figure.counts and f"{figure.noun}s" in text else figure.noun


def _follows(rate: re.Match[str], figure: Figure, text: str) -> bool:
    """The slash of `41 req/s` makes a rate, and that of `$5 with CI/CD` does not."""
    between = _RATE.sub("", text[figure.end : rate.start()])
    return rate.start() >= figure.end and bool(re.fullmatch(r" ?\w{0,12} ?", between))


def _is_year(figure: Figure, text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d ?年?", text[figure.start : figure.end])) and not figure.counts


def _is_version(figure: Figure, text: str) -> bool:
    """`v2`, and a bare number after a name, as in `Python 3.12`."""
    name = text[: figure.start].rstrip(" -")[-len(figure.name) :] if figure.name else ""
    is_after_name = bool(name) and not name.islower() and figure.name not in ("about", "around", "roughly")
    return figure.name in ("v", "version") or (is_after_name and figure.bare and not figure.counts)
