"""Which statements a prompt that writes web queries may see."""

from collections.abc import Iterable

from pipeline.report.tree import every_leaf
from pipeline.sources.terms import terms
from pipeline.values.report import Report, Statement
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


def on_the_web_alone(report: Report) -> list[Statement]:
    """The statements that owe nothing to files, tables or connected sources. No heading or gap is among them."""
    internal = {source.id: source.title for source in report.sources if source.internal}
    passages = report.passages.values()
    withheld = Withheld(
        (each for each in passages if each.source in internal),
        internal.values(),
        [report.question, *(_all_of(each) for each in passages if each.source not in internal)],
    )
    statements = (leaf for leaf in every_leaf(report.summary, report.chapters) if isinstance(leaf, Statement))
    return [each for each in statements if not withheld.shows_in(f"{each.lead} {each.text}", each.passages)]


def _all_of(passage: Passage) -> str:
    return " ".join([*passage.headings, passage.lead_in, passage.header, passage.text])


def _terms(texts: Iterable[str]) -> set[str]:
    return {term for text in texts for term in terms(text)}
