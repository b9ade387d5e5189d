"""A spreadsheet's values as it shows them: a statement that says 12.5% must find 12.5%, not 0.125."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext

FORMAT_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|[\\!](?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>[#0?][#0?,]*(?:\.[#0?]*)?,*|General)|(?P<other>.)",
    re.IGNORECASE,
)


def as_shown(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            # Excel keeps 15 digits; the rest is the noise of binary fractions.
            return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), number_format)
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
    """Only a format's first section is used, so a negative has a minus where the sheet may have red or brackets."""
    tokens = list(FORMAT_TOKEN.finditer(number_format.partition(";")[0]))
    patterns = [token["digits"] for token in tokens if token["digits"]]
    # Fractions, exponents, telephone numbers and formats with conditions are given as the plain value.
    if len(patterns) != 1 or re.search(r"\[[<>=]|/\d", number_format):
        return f"{value:f}"
    digits = _digits(abs(value) * (100 if any(token["other"] == "%" for token in tokens) else 1), patterns[0])
    shown = "".join(digits if token["digits"] else "".join(filter(None, token.groups())) for token in tokens)
    return f"{'-' if value < 0 else ''}{shown.strip()}"


def _digits(value: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{value.normalize():f}"
    unscaled = pattern.rstrip(",")
    whole, _, decimals = unscaled.partition(".")
    value /= 1000 ** (len(pattern) - len(unscaled))
    with localcontext(rounding=ROUND_HALF_UP):
        before, _, after = f"{value:{',' if ',' in whole else ''}.{len(decimals)}f}".partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{before.zfill(whole.count('0'))}.{after}".rstrip(".")
