"""Numbers as people write and format them."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from pipeline.sources.documents.cells import as_shown
from pipeline.sources.documents.sheets.rows import Cell, Formatted, plain

_SCALES = {
    "k": 1e3, "K": 1e3, "千": 1e3, "万": 1e4, "萬": 1e4, "百万": 1e6, "千万": 1e7, "亿": 1e8, "億": 1e8, "万亿": 1e12,
    "M": 1e6, "mn": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9,
}  # fmt: skip
_SCALES_OF_MONEY = {"m": 1e6, "B": 1e9, "b": 1e9}
"""Without a currency these are metres and bytes."""
_CURRENCY = r"(?:US|HK|NT|[ACSR])?\$|[€£¥₹₩]|USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|HKD|SGD|INR|人民币|[美欧日港]?元|英镑"
_MEASURE = (
    r"%|k?g|t|lbs?|km|[cm]?m|m?[lL]|[kM]Wh?|[kKMGT]B|m?s|min|h|hours?|days?|pcs|units?|公斤|小时|[件个台人次天吨箱套]"
)
_SAME_UNIT = {"USD": "$", "US$": "$", "美元": "$", "EUR": "€", "欧元": "€", "GBP": "£", "英镑": "£"} | dict.fromkeys(
    ["元", "CNY", "RMB", "人民币"], "¥"
)
_WRITTEN = re.compile(
    rf"(?P<before>['(+\- ]*(?P<currency>{_CURRENCY})?[(+\- ]*)"
    r"(?P<digits>\d(?:[\d.,'’ ]*\d)?|[.,]\d+)(?:[.,]-|\.)?(?P<exponent>[eE][-+]?\d{1,3})? ?"
    rf"(?P<scale>{'|'.join(sorted(_SCALES, key=len, reverse=True))})?? ?"
    rf"(?P<after>\)? ?(?P<unit>{_CURRENCY}|{_MEASURE}|[Bb])?\)?-?)"
)
_ACCOUNTING_ZERO = re.compile(rf"^({_CURRENCY}) *-$")
_SPACED = re.compile(r"\d{1,3}(?:['’ ]\d{3})+(?:[.,]\d+)?")
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?")
_WITH_COMMA = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?")
_PLAIN = re.compile(r"-?\d{1,15}(?:\.\d\d?)?")
_LONGEST = 40


class Number(NamedTuple):
    """`1.234` has two readings, and `1.234,50` has one."""

    with_point: float | None
    with_comma: float | None
    unit: str = ""

    def value(self, decimal_comma: bool) -> float:
        first, second = (self.with_comma, self.with_point) if decimal_comma else (self.with_point, self.with_comma)
        return first if first is not None else second or 0.0

    @property
    def is_ambiguous(self) -> bool:
        return self.with_point is not None and self.with_comma is not None and self.with_point != self.with_comma


def number_in(cell: Cell) -> Number | None:
    if isinstance(cell, Formatted):
        return _formatted(cell)
    if _PLAIN.fullmatch(cell):
        return Number(value := float(cell), None if "." in cell else value)
    if len(cell) > _LONGEST or not (found := _WRITTEN.fullmatch(_ACCOUNTING_ZERO.sub(r"\g<1>0", plain(cell)))):
        return None
    signs, digits, unit = found["before"] + found["after"], found["digits"], found["unit"] or ""
    scale = _SCALES.get(found["scale"], 1.0)
    if found["currency"] and unit in _SCALES_OF_MONEY:
        scale, unit = _SCALES_OF_MONEY[unit], ""
    if signs.count("(") != signs.count(")") or unit in ("B", "b"):
        return None
    if _SPACED.fullmatch(digits):
        digits = re.sub("['’ ]", "", digits)
    scale *= -1 if "(" in signs or "-" in signs else 1
    exponent = found["exponent"] or ""
    point = _scaled(digits.replace(",", "") + exponent, scale) if _WITH_POINT.fullmatch(digits) else None
    as_comma = digits.replace(".", "").replace(",", ".") + exponent
    comma = _scaled(as_comma, scale) if _WITH_COMMA.fullmatch(digits) else None
    unit = unit or found["currency"] or ""
    return None if point is None and comma is None else Number(point, comma, _SAME_UNIT.get(unit, unit))


def _scaled(digits: str, scale: float) -> float | None:
    """15 digits are kept, or 1.1万 would be 11000.000000000002."""
    value = float(digits) * scale
    return None if not math.isfinite(value) else value if abs(scale) == 1 else float(f"{value:.15g}")


def _formatted(cell: Formatted) -> Number | None:
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return None
    scale, unit = _meaning_of(cell.number_format)
    value = _scaled(str(cell.value), scale)
    return None if value is None else Number(value, value, unit)


@lru_cache(maxsize=1_000)
def _meaning_of(number_format: str) -> tuple[float, str]:
    """The factor and the unit that a format shows: 0.125 as 12.5%, 35 as 35万元, but 2500000 as 2.5M."""
    probe = 10**12
    number = number_in(as_shown(probe, number_format))
    if number is None:
        return 1, ""
    return max(round(number.value(decimal_comma=False) / probe), 1), number.unit
