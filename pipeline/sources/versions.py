"""Compares two texts of one page, taken at different times."""

import re
import unicodedata
from collections.abc import Iterable

from pipeline.sources.terms import terms
from pipeline.values.source import Page, Passage

_MARKUP = re.compile(r"\]\([^\s()]*+\)?|^\s*(?:[-*+]|\d+\.)\s", re.MULTILINE)
_TOKEN = re.compile(r"[^\W_]+(?:[.,]\d+)*|[$€£¥%<>+.。!?✓✔✅✗✘❌]|~~|[-−](?=\d)")
_SAME_PAGE = 0.3
"""The share of its words that a page keeps through any rewrite. An error page or a redirect keeps fewer."""
_WHOLE = 2 / 3


class Wording:
    """A page's words and figures in order, without the markup and spacing that differ from one fetch to the next."""

    def __init__(self, page: Page) -> None:
        self._words = _words(page.text)

    def holds(self, passage: Passage) -> bool:
        """Its heading, lead-in and table header count too, since the same words mean something else under others."""
        parts = [passage.text, passage.header, passage.lead_in, *passage.headings[-1:]]
        return all(words in self._words for words in map(_words, parts) if words.strip())


def is_unchanged(old: Page, new: Page) -> bool:
    return _words(old.text) == _words(new.text)


def is_same_page(old: Page, new: Page) -> bool:
    before = set(terms(old.text))
    return len(before.intersection(terms(new.text))) >= _SAME_PAGE * len(before)


def is_whole(old: Page, new: Page) -> bool:
    """A page that has lost much of its length may have been cut off, so its silence proves nothing."""
    return len(_words(new.text)) >= _WHOLE * len(_words(old.text))


def likeness(one: str, other: str) -> float:
    first, second = set(terms(one)), set(terms(other))
    return len(first & second) / (len(first | second) or 1)


def counterpart(passage: Passage, others: Iterable[Passage]) -> Passage | None:
    """The passage that stands in its place in another text of the page."""

    def score(other: Passage) -> float:
        same_heading = bool(passage.headings) and other.headings[-1:] == passage.headings[-1:]
        return likeness(passage.text, other.text) + 0.15 * same_heading

    best = max(others, key=score, default=None)
    return best if best and score(best) > 0.2 else None


def says_the_same(one: str, other: str) -> bool:
    """The same words in any order. Nearly the same would not do, since one word can be a "not" or another name."""
    return set(terms(one)) == set(terms(other))


def _words(text: str) -> str:
    plain = unicodedata.normalize("NFKC", _MARKUP.sub(" ", text)).casefold()
    return f" {' '.join(_TOKEN.findall(plain))} "
