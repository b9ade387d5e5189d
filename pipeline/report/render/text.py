"""Text and addresses from users, models and pages, made fit for any format."""

import re
from urllib.parse import quote

from pipeline.report.render.document import Span

# What XML refuses, with the invisible marks that reorder text and so could disguise it.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_BACKTICKS = re.compile(r"(?<!`)(`{1,3})([^`]+)\1(?!`)")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#\\]", re.IGNORECASE)
_NOT_IN_ADDRESS = re.compile(r'[\s<>"`|\\]')


def printable(text: str) -> str:
    return "\n".join(_UNPRINTABLE.sub("", text).splitlines())


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def spans(text: str, *, strong: bool = False) -> list[Span]:
    """Backticks are the one piece of markup that is honoured, because models cannot be kept from writing them."""
    pieces = _BACKTICKS.split(one_line(text))
    del pieces[1::3]
    return [Span(piece, "code" if index % 2 else "plain", strong) for index, piece in enumerate(pieces) if piece]


def space_after(text: str) -> str:
    """Full-width punctuation brings its own."""
    return "" if not text or text[-1] in "。！？；：，）」』 " else " "


def web_url(url: str) -> str:
    """The address if it may become a link, and otherwise nothing."""
    url = _UNPRINTABLE.sub("", url).strip()
    return _NOT_IN_ADDRESS.sub(lambda found: quote(found[0]), url) if _WEB_ADDRESS.match(url) else ""


def ascii_url(url: str) -> str:
    """PDF and DOCX take no other characters in a link's target."""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=")
