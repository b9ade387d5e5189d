"""Chooses the passages that a model is shown, by weighted overlap of terms."""

import re
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import chain, groupby, zip_longest
from math import log
from typing import TypeVar

from pipeline.sources.passages import Format, cut
from pipeline.sources.terms import terms
from pipeline.sources.tokens import count_tokens
from pipeline.values.source import Page, Passage

T = TypeVar("T")
Place = tuple[int, int]
"""Which page, and which of its passages."""

_FRAME_TOKENS = 6
_HEADING_WEIGHT = 0.5
_RELEVANT = 0.3
"""A page is owed a share if its best passage scores this fraction of the best of all."""
_NEIGHBOUR_WEIGHT = 0.15
_OPENING_WEIGHT = 0.3
_OPENING_PASSAGES = 5
_OUTDATING_WEIGHT = 1
_OUTDATING = re.compile(
    "deprecated|no longer|superseded|obsolete|discontinued|retracted|(?:been|was|were|now) (?:replaced|removed)"
    "|replaced by|弃用|废弃|不再|取代|已移除|已停止|已过时"
)
_CANDIDATES = 30
_POSITIONS = 2**22
_TERM = -2 * _POSITIONS
"""The bits of a posting that hold its term's hash. The next says that the term is in a heading; the rest, where."""


class PageIndex:
    """A page, cut and indexed once for all the queries of a session."""

    def __init__(self, page: Page, format: Format = 2) -> None:
        self.page = page
        self.passages = cut(page, format)
        self.outdating = [at for at, passage in enumerate(self.passages) if _OUTDATING.search(passage.text.lower())]
        """The passages that say of something that it holds no more."""
        self.lengths: list[int] = []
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

    def find(self, term: str) -> Sequence[int]:
        """The term's postings: one for each passage that has it."""
        key, postings = hash(term) & _TERM, self._postings
        return postings[bisect_left(postings, key) : bisect_left(postings, key - _TERM)]


def passage_tokens(passage: Passage) -> int:
    """The room that a passage takes in a prompt, with its id, headings, lead-in and header."""
    above = f"{' > '.join(passage.headings)} {passage.lead_in}{passage.header}"
    return _FRAME_TOKENS + count_tokens(f"{passage.id} {above} {passage.text}")


def select(indexes: Sequence[PageIndex], queries: list[str], budget_tokens: int) -> list[Passage]:
    """The most relevant passages that fit the budget, in page order.

    Queries take turns, so that those of one language cannot crowd out the other's. Room that is left goes to the
    neighbours of the matches, and then to each page from its opening.
    """
    matched = list(_in_turns([_shared_among_pages(_scores(indexes, query)) for query in queries]))
    neighbours = ((page, position + step) for page, position in matched for step in (1, -1))
    openings = _in_turns([[(page, at) for at in range(len(index.passages))] for page, index in enumerate(indexes)])
    chosen: dict[str, Place] = {}
    for page, position in dict.fromkeys(chain(matched, neighbours, openings)):
        if budget_tokens < 4 * _FRAME_TOKENS and chosen:
            break
        if not 0 <= position < len(indexes[page].passages):
            continue
        passage = indexes[page].passages[position]
        if passage.id not in chosen and (tokens := passage_tokens(passage)) <= budget_tokens:
            chosen[passage.id] = page, position
            budget_tokens -= tokens
    return [indexes[page].passages[position] for page, position in sorted(chosen.values())]


def best_matches(indexes: Sequence[PageIndex], text: str, limit: int) -> list[Passage]:
    """The passages that bear most on whether `text` holds, best first.

    Shared words are not all. A sentence leans on those around it, a page names its subject and date at the top, and
    the line that withdraws a design repeats little of its description.
    """
    direct = _scores(indexes, text)
    scores = defaultdict(float, direct)
    tops: dict[int, float] = defaultdict(float)
    for (page, position), score in direct.items():
        tops[page] = max(tops[page], score)
        for beside in (page, position - 1), (page, position + 1):
            scores[beside] = max(scores[beside], direct.get(beside, 0) + _NEIGHBOUR_WEIGHT * score)
    for page, top in tops.items():
        for position in range(_OPENING_PASSAGES):
            scores[page, position] += _OPENING_WEIGHT * top / (1 + position)
        for position in indexes[page].outdating:
            scores[page, position] += _OUTDATING_WEIGHT * direct.get((page, position), 0)
    places = (place for place, score in scores.items() if score and 0 <= place[1] < len(indexes[place[0]].passages))
    return [indexes[page].passages[position] for page, position in nlargest(limit, places, key=scores.__getitem__)]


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


def _labels(passage: Passage) -> list[str]:
    return [*passage.headings, passage.lead_in, passage.header]


def _scores(indexes: Sequence[PageIndex], query: str) -> dict[Place, float]:
    """BM25 in which a term counts once, as passages are too short for repetition to mean much."""
    total = sum(len(index.passages) for index in indexes)
    sums: dict[Place, float] = defaultdict(float)
    for term in dict.fromkeys(terms(query)):
        hits = [(page, posting) for page, index in enumerate(indexes) for posting in index.find(term)]
        rarity = log(1 + (total - len(hits) + 0.5) / (len(hits) + 0.5))
        for page, posting in hits:
            sums[page, posting % _POSITIONS] += rarity * _HEADING_WEIGHT if posting & _POSITIONS else rarity
    usual = sum(indexes[page].lengths[position] for page, position in sums) / (len(sums) or 1) or 1
    return {place: sums[place] / (0.8 + 0.2 * indexes[place[0]].lengths[place[1]] / usual) for place in sorted(sums)}


def _shared_among_pages(scores: dict[Place, float]) -> list[Place]:
    """The best passage of every relevant page, then the rest, each counting for less the more its page has had."""
    floor = _RELEVANT * max(scores.values(), default=0)
    taken: Counter[int] = Counter()
    rank = {}
    for place in sorted(scores, key=scores.__getitem__, reverse=True):
        earlier = taken[place[0]]
        rank[place] = (not earlier and scores[place] >= floor, scores[place] / (1 + earlier) ** 0.5)
        taken[place[0]] += 1
    return sorted(rank, key=rank.__getitem__, reverse=True)


def _in_turns(queues: list[list[T]]) -> Iterator[T]:
    return (item for turn in zip_longest(*queues) for item in turn if item is not None)
