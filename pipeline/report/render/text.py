"""Text and addresses from users, models and pages, made fit for any format."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import quote, unquote

from pipeline.report.render.document import Span
from pipeline.report.render.formulas import parse

# What XML refuses, with the invisible marks that reorder text and so could disguise it.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_BACKTICKS = re.compile(r"(?<!`)(`{1,3})([^`]+)\1(?!`)")
# As in Pandoc, the signs hug a formula and no digit follows it, which tells "$x$" from "$5 to $9".
_DOLLARS = re.compile(r"(?<![A-Za-z0-9$\\])(\$\$?)(?![\s$])([^$]{1,400})(?<![\s\\])\1(?![A-Za-z0-9$])")
_TEXT_IN_LATEX = re.compile(r"\\[A-Za-z]+(?:\s*\{[^{}]*\})?|[_^]\{[^{}]*\}")
_PROSE = re.compile(r"[A-Za-z]{2,} [A-Za-z]{2}|[A-Za-z]{5}|[\u2e80-\ud7ff\uff00-\uffef]|[-–/,:;]$")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#\\]", re.IGNORECASE)
_NOT_IN_ADDRESS = re.compile(r'[\s<>"`|\\]')
_ESCAPED_CHINESE = re.compile(r"(?:%E[4-9](?:%[89AB][0-9A-F]){2})+", re.IGNORECASE)


def printable(text: str) -> str:
    return "\n".join(_UNPRINTABLE.sub("", text).splitlines())


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def spans(text: str, *, strong: bool = False) -> list[Span]:
    """Code between backticks and a formula between dollar signs are the only markup that is honoured."""
    pieces = _BACKTICKS.split(one_line(text))
    del pieces[1::3]
    found: list[Span] = []
    for index, piece in enumerate(pieces):
        found += [Span(piece, "code", strong)] if index % 2 else _with_formulas(piece, strong)
    return [span for span in found if span.text]


def _with_formulas(text: str, strong: bool) -> Iterator[Span]:
    start = 0
    for found in _DOLLARS.finditer(text):
        if not _PROSE.search(_TEXT_IN_LATEX.sub("#", found[2])) and parse(found[2]):
            yield Span(text[start : found.start()], strong=strong)
            yield Span(found[2], "math", strong)
            start = found.end()
    yield Span(text[start:], strong=strong)


def sentences(texts: list[str]) -> str:
    return "".join(text + space_after(text) for text in texts).rstrip()


def space_after(text: str) -> str:
    """Full-width punctuation brings its own."""
    return "" if not text or text[-1] in "。！？；：，）」』 " else " "


def width_of(text: str) -> float:
    """Roughly how wide it is set, in digits, erring on the wide side."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in ("W", "F") or character in "mwMW%@":
        return 1.7
    if character in " .,:;'ijlftr()[]/":
        return 0.65
    return 1.3 if character.isupper() else 1.05


def web_url(url: str) -> str:
    """The address if it may become a link, and otherwise nothing."""
    url = _UNPRINTABLE.sub("", url).strip()
    return _NOT_IN_ADDRESS.sub(lambda found: quote(found[0]), url) if _WEB_ADDRESS.match(url) else ""


def readable_url(url: str) -> str:
    """With its Chinese as characters. Other escapes stay, since they could pass for another address once undone."""
    return _ESCAPED_CHINESE.sub(lambda found: unquote(found[0]), url)


def ascii_url(url: str) -> str:
    """PDF and DOCX take no other characters in a link's target."""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=")
