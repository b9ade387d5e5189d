"""Chooses the passages that a model is shown, by weighted overlap of terms."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import chain, compress, groupby, repeat, zip_longest
from math import log
from operator import itemgetter
from typing import TypeVar

from pipeline.sources.passages import Format, cut
from pipeline.sources.terms import terms
from pipeline.sources.tokens import count_tokens
from pipeline.values.source import Page, Passage

T = TypeVar("T")
Place = tuple[int, int]
"""Which page, and which of its passages."""
Scores = dict[int, float]
"""The scores of one page's passages, by position."""

_FRAME_TOKENS = 6
_HEADING_WEIGHT = 0.5
_RELEVANT = 0.3
"""A page gets at least one passage if its best passage scores this fraction of the best of all."""
_NEIGHBOUR_WEIGHT = 0.15
_OPENING_WEIGHT = 0.3
_OPENING_PASSAGES = 5
_OUTDATING_WEIGHT = 1
_OUTDATING = (
    "deprecated", "no longer", "superseded", "obsolete", "discontinued", "retracted", "replaced by",
    *(f"{verb} {gone}" for verb in ("been", "was", "were", "now") for gone in ("replaced", "removed")),
    "弃用", "废弃", "不再", "取代", "已移除", "已停止", "已过时",
)  # fmt: skip
_CANDIDATES = 30
_POSITIONS = 2**22
_TERM = -2 * _POSITIONS
"""The bits of a posting that hold its term's hash. The next says that the term is in a heading; the rest, where."""


class PageIndex:
    """A page, cut and indexed once for all the queries of a session."""

    def __init__(self, page: Page, format: Format = 2) -> None:
        self.page = page
        self.passages = cut(page, format)
        self.outdating = _outdating(page, self.passages)
        """The passages that say that something was replaced or withdrawn."""
        self._tokens: dict[int, int] = {}
        self.lengths: list[int] = []
        """How many different terms each passage has."""
        postings = array("q")
        for preamble, run in groupby(enumerate(self.passages), key=lambda item: _labels(item[1])):
            inherited = set(terms(" ".join(preamble)))
            for position, passage in run:
                own = set(terms(passage.text))
                self.lengths.append(len(own))
                postings.extend([(hash(term) & _TERM) + position for term in own])
                postings.extend([(hash(term) & _TERM) + _POSITIONS + position for term in inherited - own])
        # Sorted, these are posting lists at 8 bytes an entry.
        self._postings = array("q", sorted(postings))

    def find(self, keys: Iterable[int]) -> list[Sequence[int]]:
        """For each term's key, its postings: one for each passage that has the term."""
        postings, end = self._postings, len(self._postings)
        return [
            postings[first : bisect_left(postings, key - _TERM, first)]
            if (first := bisect_left(postings, key)) < end and postings[first] < key - _TERM
            else ()
            for key in keys
        ]

    def tokens(self, position: int) -> int:
        if position not in self._tokens:
            self._tokens[position] = passage_tokens(self.passages[position])
        return self._tokens[position]


def passage_tokens(passage: Passage) -> int:
    """The room that a passage takes in a prompt, with its id, headings, lead-in and header."""
    above = f"{' > '.join(passage.headings)} {passage.lead_in}{passage.header}"
    return _FRAME_TOKENS + count_tokens(f"{passage.id} {above} {passage.text}")


def select(
    indexes: Sequence[PageIndex],
    queries: list[str],
    budget_tokens: int,
    take: Callable[[Passage], bool] = lambda _: True,
) -> list[Passage]:
    """The most relevant passages that fit the budget, in page order.

    Queries take turns, so that those of one language cannot crowd out the other's. Room that is left goes to the
    neighbours of the matches, and then to each page from its opening, or to all parts of a file.
    `take` is offered each, the most relevant first, and may refuse it.
    """
    matched = list(_in_turns([_shared_among_pages(_scores(indexes, query)) for query in queries]))
    neighbours = ((page, position + step) for page, position in matched for step in (1, -1))
    openings = _in_turns([zip(repeat(page), _overview(index)) for page, index in enumerate(indexes)])
    chosen: dict[str, Place] = {}
    for page, position in chain(matched, neighbours, openings):
        if budget_tokens < 4 * _FRAME_TOKENS and chosen:
            break
        if not 0 <= position < len(indexes[page].passages):
            continue
        passage = indexes[page].passages[position]
        if passage.id not in chosen and (tokens := indexes[page].tokens(position)) <= budget_tokens:
            budget_tokens -= tokens
            if take(passage):
                chosen[passage.id] = page, position
    return [indexes[page].passages[position] for page, position in sorted(chosen.values())]


def best_matches(indexes: Sequence[PageIndex], text: str, limit: int) -> list[Passage]:
    """The passages that bear most on whether `text` holds, best first.

    Some such passages share few words with it, and get a bonus: the neighbours of a match, the opening of a page,
    which names its subject and date, and a passage that says that something was withdrawn.
    """
    found: list[tuple[float, int, int]] = []
    for page, direct in enumerate(_scores(indexes, text)):
        if direct:
            found += ((-score, page, at) for at, score in _with_context(indexes[page], direct).items() if score)
    return [indexes[page].passages[position] for _, page, position in nsmallest(limit, found)]


def best_within(indexes: Sequence[PageIndex], text: str, characters: int) -> list[Passage]:
    """The best matches, then the pages from their openings, while there is room for them and their headings."""
    chosen: dict[str, Passage] = {}
    labels: set[str] = set()
    for passage in chain(best_matches(indexes, text, _CANDIDATES), *(each.passages[:_CANDIDATES] for each in indexes)):
        above = set(_labels(passage)) - labels
        if passage.id not in chosen and (size := len(passage.text) + sum(map(len, above))) <= characters:
            chosen[passage.id] = passage
            labels |= above
            characters -= size
    return list(chosen.values())


def _overview(index: PageIndex) -> Iterator[int]:
    """A web page says most at its opening. A file is sampled evenly after that, at ever shorter steps."""
    count = len(index.passages)
    if index.page.via == "file":
        yield from range(min(_OPENING_PASSAGES, count))
        for power in range(count.bit_length() - 1, 0, -1):
            yield from range(2**power, count, 2 ** (power + 1))
    yield from range(count)


def _labels(passage: Passage) -> list[str]:
    return [*passage.headings, passage.lead_in, passage.header]


def _outdating(page: Page, passages: list[Passage]) -> list[int]:
    whole = page.text.lower()
    phrases = [phrase for phrase in _OUTDATING if phrase in whole]
    texts = (passage.text.lower() for passage in passages if phrases)
    return [at for at, text in enumerate(texts) if any(phrase in text for phrase in phrases)]


def _scores(indexes: Sequence[PageIndex], query: str) -> list[Scores]:
    """BM25 for each page. A term counts once, as passages are too short for repetition to mean much."""
    total = sum(len(index.passages) for index in indexes)
    pages: list[Scores] = [{} for _ in indexes]
    keys = [hash(term) & _TERM for term in dict.fromkeys(terms(query))]
    for hits in zip(*(index.find(keys) for index in indexes), strict=True):
        count = sum(map(len, hits))
        rarity = log(1 + (total - count + 0.5) / (count + 0.5))
        for sums, postings in compress(zip(pages, hits, strict=True), hits):
            for posting in postings:
                at = posting % _POSITIONS
                sums[at] = sums.get(at, 0.0) + (rarity * _HEADING_WEIGHT if posting & _POSITIONS else rarity)
    matched = list(zip((index.lengths for index in indexes), pages, strict=True))
    usual = sum(lengths[at] for lengths, sums in matched for at in sums) / (sum(map(len, pages)) or 1) or 1
    return [{at: sums[at] / (0.8 + 0.2 * lengths[at] / usual) for at in sorted(sums)} for lengths, sums in matched]


def _with_context(index: PageIndex, direct: Scores) -> Scores:
    """A page's scores, raised beside each match, at the page's opening, and where something is withdrawn."""
    scores = dict(direct)
    for position, score in direct.items():
        for beside in position - 1, position + 1:
            if (raised := direct.get(beside, 0.0) + _NEIGHBOUR_WEIGHT * score) > scores.get(beside, 0.0):
                scores[beside] = raised
    scores.pop(-1, None)
    scores.pop(len(index.passages), None)
    top = max(direct.values())
    for position in range(min(_OPENING_PASSAGES, len(index.passages))):
        scores[position] = scores.get(position, 0.0) + _OPENING_WEIGHT * top / (1 + position)
    for position in direct.keys() & index.outdating:
        scores[position] += _OUTDATING_WEIGHT * direct[position]
    return scores


def _shared_among_pages(pages: list[Scores]) -> list[Place]:
    """The best passage of every relevant page, then the rest, each counting for less the more its page has had."""
    floor = _RELEVANT * max((max(scores.values()) for scores in pages if scores), default=0)
    ranks = [
        (earlier > 0 or score < floor, -score / (1 + earlier) ** 0.5, page, position)
        for page, scores in enumerate(pages)
        for earlier, (position, score) in enumerate(sorted(scores.items(), key=itemgetter(1), reverse=True))
    ]
    return [(page, position) for _, _, page, position in sorted(ranks)]


def _in_turns(queues: Sequence[Iterable[T]]) -> Iterator[T]:
    return (item for turn in zip_longest(*queues) for item in turn if item is not None)
