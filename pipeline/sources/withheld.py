"""Tells the statements that a prompt which writes web queries must not see."""

from collections.abc import Iterable

from pipeline.sources.terms import terms
from pipeline.values.source import Passage


class Withheld:
    """Text that must not reach a web query."""

    def __init__(self, passages: Iterable[Passage], titles: Iterable[str], open_texts: Iterable[str]) -> None:
        passages = list(passages)
        self._ids = {passage.id for passage in passages}
        self._words = _terms([*titles, *map(_all_of, passages)]) - _terms(open_texts)

    def shows_in(self, text: str, passages: Iterable[str]) -> bool:
        """Words count too: a writer who has read it can carry a name into a statement that cites other pages."""
        return not (self._ids.isdisjoint(passages) and self._words.isdisjoint(terms(text)))


def _all_of(passage: Passage) -> str:
    return " ".join([*passage.headings, passage.lead_in, passage.header, passage.text])


def _terms(texts: Iterable[str]) -> set[str]:
    return {term for text in texts for term in terms(text)}
