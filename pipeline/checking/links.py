"""Finds the URLs that a model typed and its evidence does not hold."""

import re
from collections.abc import Iterator

_NOT_IN_URL = r"\s<>\"`\[\]{}|\\^\u2018-\u201f\u2026\u3000-\u303f\uff00-\uffef"
_HAN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Chinese goes on after a URL without a space, so it is part of one only where it opens a segment or a value.
_BODY = rf"(?:[^{_NOT_IN_URL}(){_HAN}]|\([^{_NOT_IN_URL}()]*+\)|(?<=[/=#])[{_HAN}]++)++"
_URL = re.compile(
    rf"(?:https?://|(?<![a-z])[a-z][a-z0-9+]{{0,20}}://|(?<![a-z0-9])www\.(?=\w)"
    rf"|(?<![a-z0-9])(?:mailto:|javascript:|vbscript:|tel:(?=[+\d])|data:(?=[a-z]++/))"
    rf"|(?<![a-z0-9@./-])(?:[a-z0-9-]{{1,63}}+\.){{1,6}}(?:com|org|net|edu|gov|io|ai|co|dev|app|me|ly|info|xyz|cn|de|jp|uk|ru)/(?=[a-z0-9]))"
    rf"{_BODY}",
    re.IGNORECASE,
)
_MARKDOWN_LINK = re.compile(
    r"(?<![A-Za-z0-9_])!?\[([^\[\]\n]*+)\]\(\s?<?((?:[^\s()<>]|\([^\s()]*+\))++)>?(?:\s\"[^\"\n]*+\")?\)"
)
_HOLE = "\0"
_AROUND_HOLE = re.compile(rf" ?(?:[(（<]{_HOLE}[)）>]|{_HOLE})")


def urls_in(text: str) -> Iterator[tuple[int, str]]:
    """Where each URL starts, and the URL without the punctuation that follows it."""
    return ((found.start(), found[0].rstrip(".,;:!?'*_~")) for found in _URL.finditer(text))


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
    # Taking one out can join its neighbours into another. Text that goes on doing so was made to.
    for _ in range(3):
        text = _MARKDOWN_LINK.sub(lambda link: link[0] if _key(link[2]) in known else link[1], text)
        text = _AROUND_HOLE.sub("", _URL.sub(lambda found: _hole_for(found[0], known), text)).strip()
        if not foreign_urls(text, evidence):
            return text
    return ""


def _hole_for(found: str, known: set[str]) -> str:
    url = found.rstrip(".,;:!?'*_~")
    return found if _key(url) in known else _HOLE + found[len(url) :]


def _known(evidence: list[str]) -> set[str]:
    return {_key(url) for text in evidence for _, url in urls_in(text)}


def _key(url: str) -> str:
    host, slash, path = re.sub(r"(?i)^https?://", "", url).partition("/")
    return (host.lower() + slash + path).rstrip("/")
