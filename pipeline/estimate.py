"""What researching an outline is likely to use, worked out from its shape and the sizes of the stages' prompts."""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.ledger.batches import BATCH
from pipeline.queries.catalogue import tables_in_use
from pipeline.report.length import chapter_words, stands_alone, summary_words, words_in
from pipeline.stages import rate
from pipeline.stages.check import claims
from pipeline.stages.compute import TABLE_TOKENS
from pipeline.stages.dig import rounds_of
from pipeline.stages.integrate import integration_tokens, sections_for
from pipeline.stages.reflect import LEADS, REFLECTION_TOKENS
from pipeline.stages.search import QUERIES, SOURCES
from pipeline.stages.write import TOKENS_A_SECTION, WORDS_A_CALL
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Priority, Subtopic
from pipeline.values.source import Page
from pipeline.values.usage import Role, Usage, total
from pipeline.values.value import Value

_INSTRUCTION_TOKENS = 1_500
_THINKING_TOKENS = 1_200
_TOKENS_A_SECOND = 60
_TOKENS_A_WORD = 1.8
"""Of a reply, which has citations and JSON besides the words."""
_WORDS_A_CLAIM = 28
_EVIDENCE_TOKENS_A_CLAIM = 500
_QUICK_WORDS = 100
_WORDS_A_SENTENCE = 20
_WORDS_A_TEXT_CLAIM = 14
_EVIDENCE_TOKENS_A_TEXT_CLAIM = 800
_SHARE_LOOKED_AT_AGAIN = 0.55
_CLAIMS_A_REWRITE = 30
_EDITION_MATERIAL_TOKENS = 8_000
_TOKENS_A_TABLE = 500


class Estimate(Value):
    usage: Usage
    minutes: int


class ExpectedCall(NamedTuple):
    role: Role
    material: float
    reply: float

    @property
    def written(self) -> int:
        return round(self.reply) + (_THINKING_TOKENS if self.role == "reasoning" else 0)


Steps = list[list[ExpectedCall]]
"""One after another. The calls of a step run at the same time."""


def estimate(
    subtopics: Iterable[Subtopic],
    brief: Brief,
    outline: Outline,
    model: Model,
    search: Search,
    materials: Iterable[Page] = (),
) -> Estimate:
    """For some of the outline's subtopics and its summary. Thinking and speed are those of a usual hosted model."""
    brief = outline.applied_to(brief)
    if outline.edition_of:
        return _edition(brief, outline, model, search)
    tables = len(tables_in_use(materials, outline.scope))
    computing = [ExpectedCall("reasoning", min(tables * _TOKENS_A_TABLE, TABLE_TOKENS), 200)] if tables else []
    if outline.shape.length == "quick":
        answer = ExpectedCall("reasoning", 8_000, _QUICK_WORDS * _TOKENS_A_WORD)
        steps = [[answer, *_rating("medium")], _verifying(_QUICK_WORDS)] + [computing] * bool(computing)
        return _estimate(steps, _seconds(steps), QUERIES - 1 if outline.scope.web else 0, model, search)
    topics, rounds = list(subtopics), rounds_of(outline.shape)
    connected = len(outline.connections(outline.scope))
    chapters = [
        list(_chapter(topic.priority, chapter_words(topic, outline, brief), rounds, computing, connected))
        for topic in topics
    ]
    summary = _summary(brief, outline)
    steps = [step for chapter in chapters for step in [*chapter, *_REWRITING]] + summary
    seconds = max(map(_seconds, chapters), default=0) + _seconds(summary)
    searches = sum(QUERIES + rounds * LEADS[each.priority] for each in topics) if outline.scope.web else 0
    return _estimate(steps, seconds, searches, model, search)


def estimate_check(text: str, model: Model, search: Search, *, web: bool = True) -> Estimate:
    """As if no claim were settled by a link of its own, which saves a search, and some were contradicted."""
    words = max(words_in(text), 1)
    count = ceil(words / _WORDS_A_TEXT_CLAIM)
    parts = ceil(words / _WORDS_A_SENTENCE / claims.BATCH)
    batches = max(parts, ceil(count / BATCH))
    judging = ExpectedCall("reasoning", _EVIDENCE_TOKENS_A_TEXT_CLAIM * count / batches, 35 * count / batches)
    searches = min(count, claims.most_searches(words)) if web else 0
    steps = [
        [ExpectedCall("fast", 2 * words / parts, 45 * count / parts)] * parts,
        [judging] * batches,
        [judging] * round(batches * _SHARE_LOOKED_AT_AGAIN),
        _rating("low") * ceil(max(searches, 1) / rate.BATCH),
        *(step * ceil(count / _CLAIMS_A_REWRITE) for step in _REWRITING),
    ]
    return _estimate(steps, _seconds(steps), searches, model, search)


def _edition(brief: Brief, outline: Outline, model: Model, search: Search) -> Estimate:
    topics = [] if stands_alone(outline, brief) and not outline.visits else outline.sub_topics
    chapters = [_writing(chapter_words(topic, outline, brief), _EDITION_MATERIAL_TOKENS) for topic in topics]
    summary = _summary(brief, outline)
    steps = [step for chapter in chapters for step in [*chapter, *_REWRITING]] + summary
    return _estimate(steps, max(map(_seconds, chapters), default=0) + _seconds(summary), 0, model, search)


_REWRITING: Steps = [[ExpectedCall("fast", 2_000, 250)], [ExpectedCall("reasoning", 2_000, 100)]]


def _chapter(
    priority: Priority, words: float, rounds: int, computing: list[ExpectedCall], connected: int
) -> Iterator[list[ExpectedCall]]:
    """Each of the `connected` sources is rated and reflected on in calls of its own."""
    sections = sections_for(words)
    yield [ExpectedCall("fast", 0, 200), *computing]
    yield _rating(priority) + _rating("low") * connected
    for _ in range(rounds):
        yield [ExpectedCall("reasoning", REFLECTION_TOKENS[priority], 300 + 30 * SOURCES[priority])] * (1 + connected)
        yield [ExpectedCall("fast", 200, 100)]
    yield [ExpectedCall("reasoning", integration_tokens(priority, sections), 300 + 200 * sections)]
    yield from _writing(words, TOKENS_A_SECTION * (sections + 1))


def _writing(words: float, material: float) -> Steps:
    parts = ceil(words / WORDS_A_CALL)
    return [[ExpectedCall("reasoning", material / parts, words * _TOKENS_A_WORD / parts)] * parts, _verifying(words)]


def _summary(brief: Brief, outline: Outline) -> Steps:
    read = sum(chapter_words(topic, outline, brief) for topic in outline.sub_topics) * _TOKENS_A_WORD
    words, parts = summary_words(outline, brief), 4 + len(outline.shape.deliverables)
    return [[ExpectedCall("reasoning", read, words * _TOKENS_A_WORD / 3)] * parts, _verifying(words), *_REWRITING]


def _rating(priority: Priority) -> list[ExpectedCall]:
    return [ExpectedCall("reasoning", rate.BATCH * rate.TOKENS_A_SOURCE, 250)] * ceil(SOURCES[priority] / rate.BATCH)


def _verifying(words: float) -> list[ExpectedCall]:
    return [ExpectedCall("reasoning", _EVIDENCE_TOKENS_A_CLAIM * BATCH, 18 * BATCH)] * ceil(
        words / _WORDS_A_CLAIM / BATCH
    )


def _seconds(steps: Steps) -> float:
    return sum(max(call.written for call in step) for step in steps) / _TOKENS_A_SECOND


def _estimate(steps: Steps, seconds: float, searches: int, model: Model, search: Search) -> Estimate:
    usage = total(
        model.usage_of(call.role, min(_INSTRUCTION_TOKENS + round(call.material), model.input_budget), call.written)
        for step in steps
        for call in step
    )
    return Estimate(usage=usage + search.usage_of(searches), minutes=ceil(seconds / 60))
