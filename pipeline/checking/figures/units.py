"""The units, currencies and scales that stand around a number, under one name for all their spellings."""

import re
from decimal import Decimal
from typing import NamedTuple

from pipeline.checking.figures.numerals import any_of, han_value

POSITION = "position"
"""The unit of a list marker, an ordinal and a day of the month: none of them is an amount of anything."""
MONEY = {"USD", "HKD", "CAD", "AUD", "EUR", "GBP", "CNY", "JPY", "INR", "KRW", "CHF"}

# A spelling under several names is ambiguous. Under "none" it may be no unit at all.
# Spellings of one or two letters must match in case, as Mb is not MB. Longer ones may take a plural.
_SPELLINGS = """
    %: %, percent, per cent, per-cent, pct, prozent, pour cent, por ciento, procent, パーセント, 퍼센트
    %: بالمئة, بالمائة, في المئة, في المائة
    pp: pp, percentage point, percentage-point, point, prozentpunkte, prozentpunkten, 个百分点, 百分点, ポイント
    bp: bp, basis point, 个基点, 基点
    times: x, X, ×, times, time, fold, fach, 倍
    USD: $, US$, usd, dollar, us dollar, u.s. dollar, us-dollar, 美元, 美金, ドル, 米ドル, 달러
    HKD: $, HK$, hkd, hong kong dollar, 港元, 港币
    CAD: $, C$, CA$, cad, canadian dollar, 加元
    AUD: $, A$, AU$, aud, australian dollar, 澳元
    EUR: €, eur, euro, 欧元, ユーロ
    GBP: £, gbp, pound, pfund, 英镑
    CNY: ¥, cny, rmb, yuan, renminbi, 元, 块钱, 人民币, 人民元
    JPY: ¥, jpy, yen, 日元, 円
    INR: ₹, inr, Rs, rupee, 卢比
    KRW: ₩, krw, 韩元, 원
    CHF: chf, franc, franken, 瑞士法郎
    cent: ¢, cent, 美分
    ns: ns, nanosecond, nanosekunde, 纳秒, ナノ秒
    μs: μs, us, microsecond, mikrosekunde, 微秒, マイクロ秒
    ms: ms, msec, millisecond, millisekunde, 毫秒, ミリ秒
    s: s, sec, second, sekunde, 秒
    min: m, min, minute, 分钟, 分間, 分
    h: h, hr, hrs, hour, stunde, 小时, 个小时, 時間
    day: day, tage, 天, 日間, 日
    week: week, woche, 周, 星期, 个星期, 週間
    month: mo, month, monat, monate, 个月, か月, ヶ月, カ月
    year: yr, yrs, year, jahr, jahre, 年, 岁, 歳, 周年, 周岁
    bit: b, bit, 比特, 位
    byte: B, byte, 字节, 个字节
    kB: kB, KB, kb, kib, kilobyte, 千字节
    MB: MB, mb, M, mib, megabyte, 兆字节
    GB: GB, gb, G, gib, gigabyte
    TB: TB, tb, T, tib, terabyte
    Mbit: Mb, mbit, mbps, megabit
    Gbit: Gb, gbit, gbps, gigabit
    nm: nm, nanometer, nanometre, 纳米
    μm: μm, um, micron, micrometer, micrometre, 微米
    mm: mm, millimeter, millimetre, 毫米
    cm: cm, centimeter, centimetre, zentimeter, 厘米, 公分
    m: m, meter, metre, 米, 公尺, メートル
    km: km, KM, Km, kilometer, kilometre, kph, 公里, 千米, キロ
    m²: m², m2, ㎡, square meter, square metre, quadratmeter, 平方米
    km²: km², km2, sq km, square km, square kilometer, square kilometre, quadratkilometer, 平方公里, 平方千米
    inch: ", ″, inch, inches, zoll, 英寸, 寸, インチ
    foot: ft, foot, feet, 英尺
    mile: mi, mile, mph, meile, 英里
    acre: acre, 英亩
    hectare: ha, hectare, hektar, 公顷
    mg: mg, milligram, 毫克
    g: g, gram, gramm, 克
    kg: kg, KG, Kg, kilo, kilogram, kilogramm, 公斤, 千克, キロ
    t: t, ton, tonne, metric ton, metric tonne, 吨, トン
    lb: lb, lbs, pound, 磅
    ml: ml, mL, milliliter, millilitre, 毫升
    l: L, liter, litre, 升
    W: W, watt, 瓦
    kW: kW, kw, KW, kilowatt, 千瓦
    MW: MW, megawatt, 兆瓦
    GW: GW, gigawatt, 吉瓦
    Wh: Wh, watt-hour, watt hour, 瓦时
    kWh: kwh, kilowatt-hour, kilowatt hour, 千瓦时
    mAh: mah, 毫安时, 毫安
    V: V, volt, 伏
    Hz: Hz, hz, HZ, hertz, 赫兹
    kHz: khz, kilohertz, 千赫
    MHz: mhz, megahertz, 兆赫
    GHz: ghz, gigahertz, 吉赫
    °C: °C, ° C, ℃, C, °, 度, degree, degrees celsius, degrees c, celsius, 摄氏度
    °F: °F, ° F, ℉, F, °, 度, degree, degrees fahrenheit, degrees f, fahrenheit, 华氏度
    none: times, time, point, ポイント, us, ", G, C, F, °, 度, degree, 分, 位, 日, 升, x, X, ×
"""
_SCALES = {
    2: "hundred",
    3: "k K thousand thousands tausend",
    5: "lakh",
    6: "m M mn mln million millions mio mio. millionen millones",
    7: "crore",
    9: "b B bn billion billions mrd mrd. milliarde milliarden milliard milliards",
    12: "T tn trillion trillions billionen",
}
_EXPONENTS = {word: exponent for exponent, words in _SCALES.items() for word in words.split()}
_NAMES: dict[str, list[str]] = {}
for _line in _SPELLINGS.strip().splitlines():
    _name, _, _spellings = _line.strip().partition(": ")
    for _spelling in _spellings.split(", "):
        _NAMES.setdefault(_spelling, []).append("" if _name == "none" else _name)


def _is_word(spelling: str) -> bool:
    return len(spelling) > 2 and spelling.isascii() and spelling.islower()


_END = r"(?:(?<![A-Za-z])|(?![A-Za-zäöüéè&]|'[a-z]))"
_UNIT = (
    rf"(?:(?ai:(?P<word>{any_of(filter(_is_word, _NAMES))})[sn]?)"
    rf"|(?P<sign>{any_of(spelling for spelling in _NAMES if not _is_word(spelling))})){_END}"
)
_SCALE = rf"(?P<scale>(?ai:{any_of(filter(_is_word, _EXPONENTS))})|[mbt]n){_END}"
_AFTER = re.compile(rf"\+?(?:[- ]?{_SCALE})?(?:[*_]{{0,2}}[- ]?[多余]?{_UNIT})?")
_LETTER_SCALE = re.compile(rf"(?:([kKmMbBT])| ([KMB])){_END}")
_BEFORE = re.compile(
    r"(?:(?<![A-Za-z])(?:(?:US|HK|CA?|AU?)\$|USD|EUR|GBP|CNY|RMB|JPY|HKD|CAD|AUD|CHF|INR|Rs)|[$€£¥₹₩]|人民币|百分之) ?$"
)
_PERIOD = re.compile(
    r"(?: [a-z]{2,12})? ?(?:/ ?|per |a |pro |每)(?:(s|sec|second|秒)|(min|minute|分钟)|(h|hr|hour|小时)|(day|天)"
    r"|(mo|month|Monat|月)|(yr|year|Jahr|年))(?![A-Za-z])"
)
_PERIOD_BEFORE = re.compile(r"每(?:(秒)|(分钟)|(小时)|([天日])|个?(月)|(年)) ?$")
_DECLARED = re.compile(rf"(?<![A-Za-z])(?:{_SCALE}|(?P<han>[百千]?[万亿]|千(?=[美元]))|{_UNIT})")
_ANY_MEASURE = re.sub(r"\?P<\w+>", "?:", _DECLARED.pattern)
_DECLARATION = re.compile(
    r"[(（\[]([^()（）\[\]\n\d]{1,30})[)）\]]|(?<![\d ]) ?(%|\$(?! ?\d)|\b[A-Z]{3}\b(?! ?\d))"
    rf"|(?:\b[Ii]n |单位[:：为]? ?|[Uu]nits?: ?|(?<=[a-z])_)((?:{_ANY_MEASURE}(?: of | )?){{1,3}})"
)
_PERCENTAGE = r"(?:\bpercentages?\b(?![- ]points?)|百分[比率数])"
_IN_PERCENT = re.compile(
    rf"(?:\b(?:are|as|as a|in) |[(（以为]){_PERCENTAGE}|的百分[比率数](?:如下)?[:：。]?$"
    r"|^(?:table \d+[.:]? )?(?:the )?(?:percent(?:ages?)? of|%) ",
    re.IGNORECASE,
)


class Measure(NamedTuple):
    """One reading of what stands around a number. With no unit, `unit` is empty."""

    scale: int = 1
    unit: str = ""


def measures(text: str, start: int, end: int) -> tuple[list[Measure], int, int]:
    """The readings of what stands around the number `text[start:end]`, and the extent of the whole figure."""
    before = _BEFORE.search(text, max(0, start - 5), start)
    currencies = _NAMES.get(sign := before[0].strip(), _NAMES.get(sign.lower(), ["%"])) if before else []
    start = before.start() if before else start
    letter = _LETTER_SCALE.match(text, end)
    after = _AFTER.match(text, letter.end() if letter else end)
    assert after, "every part of the pattern is optional"
    units = _units(after)
    # In "2023 $5" the sign belongs to the next number.
    if after["sign"] in ("$", "€", "£", "¥") and text[after.end() : after.end() + 1].isdigit():
        return [Measure(1, unit) for unit in currencies or [""]], start, end
    scale_name = letter[0].strip() if letter else (after["scale"] or "").lower()
    scale = 10 ** _EXPONENTS.get(scale_name, 0)
    both = [unit for unit in currencies if unit in units]
    found = [Measure(scale, unit) for unit in both or currencies or units or [""]]
    if letter and not currencies and not units:
        found += [Measure(1, unit) for unit in _NAMES.get(scale_name, [])]
    return found, start, after.end()


def period(text: str, start: int, end: int) -> int:
    """Which period the figure is a rate for, as in `$20 a month`, from 1 for a second to 6 for a year. Else 0."""
    found = _PERIOD.match(text, end) or _PERIOD_BEFORE.search(text, max(0, start - 4), start)
    return (found.lastindex or 0) if found else 0


def declared(text: str, *, label: bool = False) -> set[Measure]:
    """What a text says of numbers that stand elsewhere: `(ms)`, `in USD millions`. A table's `label` needs no cue."""
    found = {Measure(1, "%")} if label and re.search(_PERCENTAGE, text, re.IGNORECASE) else set()
    for phrase in [text] if label else ("".join(groups) for groups in _DECLARATION.findall(text)):
        scale, units = 1, []
        for part in _DECLARED.finditer(phrase):
            if part["han"]:
                scale = int(han_value(part["han"], lead=Decimal(1)))
            elif word := (part["scale"] or "").lower() or (part["sign"] in ("M", "B") and part["sign"]):
                scale = 10 ** _EXPONENTS[word]
            units += _units(part)
        found |= {Measure(scale, unit) for unit in units} | {Measure(scale)}
    return found - {Measure()}


def announces_percentages(lead_in: str) -> bool:
    """Whether a table's caption or lead-in says so in words. "A large percentage of teams" does not."""
    return bool(_IN_PERCENT.search(lead_in.strip(" *_#")))


def _units(found: re.Match[str]) -> list[str]:
    return _NAMES.get(found["sign"] or (found["word"] or "").lower(), [])
