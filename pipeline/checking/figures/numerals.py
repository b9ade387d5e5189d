"""The values of numbers written in digits, in English words and in Chinese characters."""

import re
from collections.abc import Iterable
from decimal import Decimal

_SAME_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"} | str.maketrans(
    "\u00a0\u2009\u202f\u3000µ‐‑‒–—−〜’￥￡₀₁₂₃₄₅₆₇₈₉", "    μ------~'¥£0123456789"
)
_SAME_WIDTH |= str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٪٫٬\u061c\u200e\u200f", "01234567890123456789%.,   ")
_PERCENT_FIRST = re.compile(r"(?<!\d)(?<!\d\W)٪(\d++(?:[.٫]\d++)?)")

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth
    seventieth eightieth ninetieth"""
_GERMAN = "zwei drei vier fünf sechs sieben acht neun zehn"
_STEPS = [*range(20), *range(20, 100, 10)]
ORDINALS = dict(zip(_ORDINALS.split(), _STEPS, strict=True))
_WORDS = dict(zip(_CARDINALS.split(), _STEPS, strict=True)) | ORDINALS
_WORDS |= dict(zip(_GERMAN.split(), range(2, 11), strict=True))
_LARGE_WORDS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_HAN_DIGITS = dict(zip("零〇一二两兩三四五六七八九", [0, 0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9], strict=True))
_HAN_STEPS = {"十": 10, "百": 100, "千": 1000}
_HAN_MYRIADS = {
    "万": 10**4,
    "萬": 10**4,
    "만": 10**4,
    "亿": 10**8,
    "億": 10**8,
    "억": 10**8,
    "兆": 10**12,
    "조": 10**12,
}


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


# 千 and 兆 are also the "kilo" and "mega" of units, and 百 opens "percentage point".
_MAGNITUDE = r"(?:[十万萬亿億만억조]|百(?!分)|[千兆](?![米克瓦卡焦赫帕伏字]))"
_HAN_DIGIT = f"[{''.join(_HAN_DIGITS)}]"
_ONES = any_of(word for word, value in _WORDS.items() if 0 < value < 10 and word != "second")
_TENS = any_of(word for word, value in _WORDS.items() if value >= 20)
_UNDER_100 = rf"(?:{_TENS}[- ]{_ONES}|{any_of(_WORDS)})\b"
_UNDER_1000 = rf"(?:{_UNDER_100}|(?:half )?a(?= (?:hundred|dozen|{any_of(_LARGE_WORDS)})\b)|(?=dozen\b)dozen)"
_UNDER_1000 += rf"(?:[- ]dozen\b|[- ]hundred\b(?: (?:and )?{_UNDER_100})?)?"

DIGITS = (
    r"(?:\d{1,3}(?:(?:,\d\d){1,3},\d{3}|(?:[,' ]\d{3}){1,6}|(?:，\d{3}){1,6})(?!\d)(?:[.,]\d{1,20}+(?!\d))?"
    r"|\d{1,40}+(?:\.\d{1,20}+){0,5}+(?:,\d{1,3}+(?!\d|[,.]\d))?|(?<![\w.)\]%])\.\d{1,20}+)(?:[eE][-+]?\d\d?\b)?"
)
MYRIADS = rf"(?: ?[多余]?{_MAGNITUDE}{{1,3}}(?:\d{{1,4}}{_MAGNITUDE}{{1,2}}){{0,3}}(?:(?<=[万萬])\d{{4}}(?![\d年]))?)"
WORDS = rf"(?i:{_UNDER_1000}(?:[- ]{any_of(_LARGE_WORDS)}\b(?: {_UNDER_1000})?){{0,4}})"
HAN = (
    rf"(?:{_HAN_DIGIT}|十)(?:{_HAN_DIGIT}|[多余]?{_MAGNITUDE}){{0,20}}"
    rf"(?:点{_HAN_DIGIT}{{1,6}}(?!十){_MAGNITUDE}{{0,2}})?"
)

_CONTINENTAL = re.compile(
    r"\b(?:der|das|und|ist|von|mit|für|auf|bei|ein\w*|kostet|les?|des|est|une|el|los|del|het|een)\b|[а-яäöüß]", re.I
)
_ENGLISH = re.compile(r"\b(?:the|and|is|of|with|for|to|at|has|was|it)\b|[\u3040-\u9fff]", re.I)


def same_width(text: str) -> str:
    """The text with one form for each digit, dash and space. Every figure keeps its offsets."""
    if text.isascii():
        return text
    return (_PERCENT_FIRST.sub(r"\1%", text) if "٪" in text else text).translate(_SAME_WIDTH)


def decimal_marks(text: str) -> str:
    """Which of `.` and `,` may be the decimal mark of a number like `1.200`, going by the text's language."""
    continental, english = len(_CONTINENTAL.findall(text)), len(_ENGLISH.findall(text))
    return "," if continental > english else "." if english else ".,"


def digit_values(digits: str, marks: str) -> list[Decimal]:
    """What the digits may mean. Nothing, if they are a version."""
    digits = re.sub("[' ，]", "", digits)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        fraction, whole = Decimal(digits.replace(",", ".")), Decimal(re.sub("[.,]", "", digits))
        if marks == ".,":
            return [whole] if "," in digits else [fraction, whole]
        return [fraction if marks in digits else whole]
    if re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})++(?:,\d+)?|\d+,\d+", digits):
        return [Decimal(digits.replace(".", "").replace(",", "."))]
    return [] if digits.count(".") > 1 else [Decimal(digits.replace(",", ""))]


def word_value(words: str) -> Decimal:
    total, group = Decimal(0), Decimal(0)
    for word in re.split("[- ]", words.lower()):
        if word in _LARGE_WORDS:
            total, group = total + group * _LARGE_WORDS[word], Decimal(0)
        elif word in ("hundred", "dozen"):
            group = (group or Decimal(1)) * (100 if word == "hundred" else 12)
        elif word in ("half", "a"):
            group = Decimal("0.5") if word == "half" else group or Decimal(1)
        else:
            group += _WORDS.get(word, 0)
    return total + group


def han_value(numeral: str, lead: Decimal = Decimal(0)) -> Decimal:
    """The value of `三百五十万` or `二〇二四`, or of `亿2000万` after the `lead` of `1亿2000万`."""
    spelt = "".join(str(_HAN_DIGITS.get(character, character)) for character in numeral).replace("点", ".")
    total, group, last, step = Decimal(0), Decimal(0), lead, 1
    for part in re.findall(r"\d+(?:\.\d+)?|\D", spelt):
        if part in _HAN_STEPS:
            step = _HAN_STEPS[part]
            group, last = group + (last or 1) * step, Decimal(0)
        elif part in _HAN_MYRIADS:
            step, below = _HAN_MYRIADS[part], group + last
            total = (total + below) * step if total < step else total + below * step
            group = last = Decimal(0)
        elif part[0].isdecimal():
            last = Decimal(part)
    # 两万五 is 25,000: a last digit alone stands one place below the magnitude before it.
    clipped = step > 10 and re.search(r"[百千万萬亿億]\d$", spelt)
    return total + group + (last * step / 10 if clipped else last)
