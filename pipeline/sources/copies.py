"""Tells whether a page repeats a text that is being checked, and so is no evidence for it."""

import re
import unicodedata

from pipeline.sources.identity import canonical_url
from pipeline.sources.layout import label
from pipeline.sources.terms import UNSPACED
from pipeline.values.source import Page

_CHARACTER = re.compile(f"[{UNSPACED}]")
_UNIT = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_NOTE = re.compile(r"\[\^?\d{1,3}\]|https?://[!-~]+")
_RUN = 5
_MOST = 0.6
_A_SENTENCE = 25
"""In words. Two writers may well put one fact in the same words."""
_A_SECTION = 200

Runs = set[tuple[str, ...]]


class Original:
    def __init__(self, text: Page) -> None:
        self._url = text.url and canonical_url(text.url)
        self._runs = _runs(text.text)
        self._size = _size(self._runs)

    def is_copied_by(self, page: Page, *, offered: bool) -> bool:
        """A page that the text cites, or that people attached, is `offered`: the text may quote it at length."""
        if self._url and page.url and canonical_url(page.url) == self._url:
            return True
        runs = _runs(page.text)
        shared = _size(runs & self._runs)
        has_most, is_mostly = shared > _MOST * self._size, shared > _MOST * _size(runs)
        if shared < _A_SENTENCE:
            return has_most and is_mostly
        return (has_most and (is_mostly or not offered)) or (not offered and (is_mostly or shared >= _A_SECTION))


def _runs(text: str) -> Runs:
    """Each few words in a row, whatever their case, punctuation and markup."""
    words = _UNIT.findall(unicodedata.normalize("NFKC", _NOTE.sub("", label(text))).casefold())
    return set(zip(*(words[at:] for at in range(min(_RUN, len(words)))), strict=False))


def _size(runs: Runs) -> float:
    """In words, of two Chinese characters each."""
    return sum(0.5 if _CHARACTER.match(run[0]) else 1 for run in runs)
