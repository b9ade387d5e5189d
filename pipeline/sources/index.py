"""The sources that one piece of work may draw on, with their passages at hand."""

from collections.abc import Iterable

from pipeline.sources.formulas import formulas_in
from pipeline.sources.identity import publisher
from pipeline.sources.ranking import PageIndex, best_matches
from pipeline.values.research import Source
from pipeline.values.source import Passage

_CANDIDATES = 15
_LONGEST_SAMPLE = 900


class PassageIndex:
    def __init__(self, entries: list[tuple[Source, PageIndex]], refused: set[str]) -> None:
        self.keys = [source.key for source, _ in entries]
        self._entries = entries
        self._refused = refused
        """The pages's own set: a source that any subtopic finds refused leaves this index too."""
        self._passages = {passage.id: passage for _, page in entries for passage in page.passages}
        self._pages = {source.key: page for source, page in entries}
        self._positions = {passage.id: at for _, page in reversed(entries) for at, passage in enumerate(page.passages)}
        self._owners = {passage.id: source for source, page in reversed(entries) for passage in page.passages}

    @classmethod
    def of_all(cls, indexes: list["PassageIndex"]) -> "PassageIndex":
        """They must be of one run."""
        entries = {source.key: (source, page) for index in reversed(indexes) for source, page in index._entries}
        keys = dict.fromkeys(key for index in indexes for key in index.keys)
        return cls([entries[key] for key in keys], indexes[0]._refused)

    def __contains__(self, passage_id: str) -> bool:
        return passage_id in self._passages

    @property
    def sources(self) -> list[Source]:
        return [source for source, _ in self._entries if source.id not in self._refused]

    @property
    def indexes(self) -> list[PageIndex]:
        return [page for source, page in self._entries if source.id not in self._refused]

    def indexes_of(self, sources: Iterable[str]) -> list[PageIndex]:
        wanted = set(sources) - self._refused
        return [page for source, page in self._entries if source.id in wanted]

    def passages(self, ids: Iterable[str]) -> list[Passage]:
        """Those of the ids that are here, in a source that may still be read."""
        found = (self._passages[name] for name in dict.fromkeys(ids) if name in self._passages)
        return [passage for passage in found if passage.source not in self._refused]

    def computed(self) -> list[Passage]:
        """The results of queries over attached tables."""
        return [passage for each in self.indexes if each.page.computation for passage in each.passages]

    def cited(self, name: str) -> Passage:
        """A passage that a checked statement rests on, even if its source was refused since."""
        return self._passages[name]

    def source_of(self, passage: Passage) -> Source:
        return self._owners[passage.id]

    def publisher_of(self, source: Source) -> str:
        return publisher(self._pages[source.key].page)

    def position(self, passage: Passage) -> int:
        """Its place among the passages of its page."""
        return self._positions[passage.id]

    def around(self, passages: list[Passage]) -> list[Passage]:
        """Their neighbours under the same heading, the nearest first."""
        found = []
        for step in (1, -1, 2, 3, -2):
            for passage in passages:
                page, at = self._pages[self.source_of(passage).key].passages, self.position(passage) + step
                if 0 <= at < len(page) and page[at].headings == passage.headings:
                    found.append(page[at])
        return found

    def samples(self, queries: list[str]) -> list[Passage]:
        """For each query, the best short code sample or formula among its matches. Words alone would favour prose."""
        matches = (best_matches(self.indexes, query, _CANDIDATES) for query in queries)
        return [sample for each in matches if (sample := next(filter(_is_sample, each), None))]


def _is_sample(passage: Passage) -> bool:
    return len(passage.text) <= _LONGEST_SAMPLE if passage.form == "code" else bool(formulas_in(passage.text))
