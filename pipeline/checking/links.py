"""Finds the URLs that a model typed and its evidence does not hold."""

import re
from collections.abc import Iterator

from pipeline.sources.domains import has_public_suffix

_NOT_IN_URL = r"\s<>\"`\[\]{}|\\^\u2018-\u201f\u2026\u3000-\u303f\uff00-\uffef"
_HAN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Chinese goes on after a URL without a space, so it is part of one only where it opens a segment or a value.
_BODY = re.compile(rf"(?:[^{_NOT_IN_URL}(){_HAN}]|\([^{_NOT_IN_URL}()]*+\)|\{{[^\s{{}}]*+\}}|(?<=[/=#])[{_HAN}]++)++")
_OPENING = re.compile(
    r"https?://|(?<![a-z])[a-z][a-z0-9+]{0,20}://|(?<![a-z0-9])www\.(?=\w)"
    r"|(?<![a-z0-9])(?:mailto:|javascript:|vbscript:|tel:(?=[+\d])|data:(?=[a-z]++/))"
    # A host without a scheme needs a path or a query, since `config.py` and `Booking.com` are names.
    r"|(?<![a-z0-9-])(?<![a-z0-9-]\.)(?P<host>[a-z0-9-]++(?:\.[a-z0-9-]++)++)\.?(?::\d{1,5})?"
    r"(?:/(?=[\w{?#%~@+=&-]|[./]++\w)|\?(?=[a-z0-9_]++=))",
    re.IGNORECASE,
)
# 10.0.0.0/8 is a range of addresses, and no link.
_IP_WITH_PATH = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?(?:\?|/(?!\d))")
_MARKDOWN_LINK = re.compile(
    r"(?<![A-Za-z0-9_])!?\[([^\[\]\n]*+)\]\(\s?<?((?:[^\s()<>]|\([^\s()]*+\))++)>?(?:\s\"[^\"\n]*+\")?\)"
)
_HOLE = "\0"
_AROUND_HOLE = re.compile(rf" ?(?:[(（<]{_HOLE}[)）>]|{_HOLE})")


def urls_in(text: str) -> Iterator[tuple[int, str]]:
    """Where each URL starts, and the URL without the punctuation that follows it."""
    at = 0
    while opening := _OPENING.search(text, at):
        host, start = opening["host"], opening.start()
        is_address = not host or has_public_suffix(host) or _IP_WITH_PATH.match(text, start)
        body = _BODY.match(text, opening.end()) if is_address else None
        if body:
            yield start, text[start : body.end()].rstrip(".,;:!?'*_~")
        at = body.end() if body else start + 1


def foreign_urls(text: str, evidence: list[str]) -> list[str]:
    """The URLs and link targets in `text` that the evidence does not hold whole, as written."""
    written = [link[2] for link in _MARKDOWN_LINK.finditer(text)] + [url for _, url in urls_in(text)]
    known = _known(evidence) if written else set()
    return [url for url in dict.fromkeys(written) if _key(url) not in known]


def without_foreign_urls(text: str, evidence: list[str]) -> str:
    """The text without them. A Markdown link keeps its words."""
    if not foreign_urls(text, evidence):
        return text
    known = _known(evidence)
    # Taking one URL out can join its neighbours into another. Text that still has one after three rounds is dropped.
    for _ in range(3):
        text = _MARKDOWN_LINK.sub(lambda link: link[0] if _key(link[2]) in known else link[1], text)
        text = _AROUND_HOLE.sub("", _with_holes(text, known)).strip()
        if not foreign_urls(text, evidence):
            return text
    return ""


def _with_holes(text: str, known: set[str]) -> str:
    kept, at = [], 0
    for start, url in urls_in(text):
        if _key(url) not in known:
            kept.append(text[at:start])
            at = start + len(url)
    return _HOLE.join([*kept, text[at:]])


def _known(evidence: list[str]) -> set[str]:
    return {_key(url) for text in evidence for _, url in urls_in(text)}


def _key(url: str) -> str:
    host, slash, path = re.sub(r"(?i)^https?://", "", url).partition("/")
    return (host.lower() + slash + path).rstrip("/")
