"""A spreadsheet's values as it shows them: a statement that says 12.5% must find 12.5%, not 0.125."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext

FORMAT_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|[\\!](?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>[#0?][#0?,]*(?:\.[#0?]*)?,*|General)|(?P<other>.)",
    re.IGNORECASE,
)
SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|[\\!_*].|\[[^\]]*\]|[^;])*)')


def as_shown(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            # Excel keeps 15 digits; the rest is the noise of binary fractions.
            return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), number_format or "General")
        case datetime() if value.time() != time():
            return f"{value.date()} {as_shown(value.time(), number_format)}"
        case date():
            codes = "".join(token["other"] or "" for token in FORMAT_TOKEN.finditer(number_format)).lower()
            return value.isoformat()[: 7 if "y" in codes and "d" not in codes else 10]
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _number(value: Decimal, number_format: str) -> str:
    """A format has up to three sections for numbers: for those above zero, those below, and zero."""
    if re.search(r"\[[<>=]", number_format):
        return f"{value:f}"
    sections = SECTION.findall(number_format)
    if value == 0 and len(sections) > 2:
        return _in_section(value, sections[2])
    positive = _in_section(abs(value), sections[0])
    if value >= 0:
        return positive
    negative = _in_section(abs(value), sections[1]) if len(sections) > 1 else positive
    # A colour is lost in text, and brackets would pass for an aside, so either becomes a minus.
    bare = re.sub(r"[()\s]", "", negative)
    if bare == "".join(positive.split()) or re.search(r"\(\D?\d", negative) or re.fullmatch(r"[\d.,]+", bare):
        return f"-{re.sub(r'[()]', '', negative).strip()}" if bare else ""
    return negative


def _in_section(value: Decimal, section: str) -> str:
    tokens = list(FORMAT_TOKEN.finditer(section))
    patterns = [token["digits"] for token in tokens if token["digits"]]
    # Fractions, exponents, telephone numbers and numbers formatted as text are given as the plain value.
    if len(patterns) > 1 or re.search(r"\?/\d", section) or any(token["other"] == "@" for token in tokens):
        return f"{value:f}"
    if any(token["other"] == "%" for token in tokens):
        value *= 100
    shown = (_digits(value, it["digits"]) if it["digits"] else "".join(filter(None, it.groups())) for it in tokens)
    return "".join(shown).strip()


def _digits(value: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{value.normalize():f}"
    if not value and not pattern.strip("?"):
        return ""
    unscaled = pattern.rstrip(",")
    whole, _, decimals = unscaled.partition(".")
    value /= 1000 ** (len(pattern) - len(unscaled))
    with localcontext(rounding=ROUND_HALF_UP):
        before, _, after = f"{value:{',' if ',' in whole else ''}.{len(decimals)}f}".partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{before.zfill(whole.count('0'))}.{after}".rstrip(".")
