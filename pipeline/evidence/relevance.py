"""Chooses the passages that a model is shown, by weighted overlap of terms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from math import log
from typing import TypeVar

from pipeline.evidence.passages import cut
from pipeline.evidence.terms import terms
from pipeline.evidence.tokens import count_tokens
from pipeline.values.source import Page, Passage

__all__ = ["PageIndex", "best_matches", "passage_tokens", "select", "terms"]

T = TypeVar("T")
Place = tuple[int, int]
"""Which page, and which of its passages."""

_FRAME_TOKENS = 6
_HEADING_WEIGHT = 0.5
_RELEVANT = 0.3
"""A page is owed a share if its best passage scores this fraction of the best of all."""


class PageIndex:
    """A page, cut and indexed once for all the queries of a session."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.passages = cut(page)
        # Tuples of shared strings take a tenth of the memory of sets or posting lists.
        self._terms = [tuple(set(terms(passage.text))) for passage in self.passages]
        settings = [" ".join([*passage.headings, passage.header]) for passage in self.passages]
        setting_terms = {setting: tuple(set(terms(setting))) for setting in set(settings)}
        self._settings = [setting_terms[setting] for setting in settings]

    def matches(self, wanted: set[str]) -> Iterator[tuple[int, set[str], set[str], int]]:
        """For each passage with a wanted term: its position, those in its text, those above it, and its length."""
        for position, (own, setting) in enumerate(zip(self._terms, self._settings, strict=True)):
            in_text, above = wanted.intersection(own), wanted.intersection(setting)
            if in_text or above:
                yield position, in_text, above - in_text, len(own)


def passage_tokens(passage: Passage) -> int:
    """The room that a passage takes in a prompt, with its id, headings and header."""
    return _FRAME_TOKENS + count_tokens(f"{passage.id} {' > '.join(passage.headings)} {passage.header} {passage.text}")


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
    """The passages that have most in common with `text`, best first."""
    scores = _scores(indexes, text)
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    return [indexes[page].passages[position] for page, position in best]


def _scores(indexes: Sequence[PageIndex], query: str) -> dict[Place, float]:
    """BM25 in which a term counts once, as passages are too short for repetition to mean much."""
    wanted = set(terms(query))
    matches = [(page, *match) for page, index in enumerate(indexes) for match in index.matches(wanted)]
    if not matches:
        return {}
    total = sum(len(index.passages) for index in indexes)
    counts = Counter(chain.from_iterable(in_text | above for _, _, in_text, above, _ in matches))
    # Whole numbers add up the same in any order, and the order of a set differs between processes.
    weight = {term: round(1000 * log(1 + (total - n + 0.5) / (n + 0.5))) + 1 for term, n in counts.items()}.__getitem__
    usual = sum(length for *_, length in matches) / len(matches) or 1
    return {
        (page, position): (sum(map(weight, in_text)) + _HEADING_WEIGHT * sum(map(weight, above)))
        / (0.8 + 0.2 * length / usual)
        for page, position, in_text, above, length in matches
    }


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
