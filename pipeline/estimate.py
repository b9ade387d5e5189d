"""What researching some subtopics is likely to use, worked out from the sizes of the stages' prompts."""

from collections.abc import Iterator
from math import ceil

from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.ledger.batches import BATCH
from pipeline.stages import rate
from pipeline.stages.integrate import INTEGRATION_TOKENS
from pipeline.stages.reflect import LEADS, REFLECTION_TOKENS
from pipeline.stages.search import QUERIES, SOURCES
from pipeline.stages.write import STATEMENTS
from pipeline.values.outline import Priority, Subtopic
from pipeline.values.usage import Role, Usage, total
from pipeline.values.value import Value

Call = tuple[Role, int, int]
"""The role, the tokens of material and the tokens written."""

_INSTRUCTION_TOKENS = 1_200
_THINKING_TOKENS = 1_200
_TOKENS_A_SECOND = 60
_SUMMARY_STATEMENTS = 16


class Estimate(Value):
    usage: Usage
    minutes: int


def estimate(subtopics: list[Subtopic], model: Model, search: Search) -> Estimate:
    """It includes the summary. Thinking and speed are assumed, at what is usual for a hosted reasoning model."""
    chains = [list(_subtopic(topic.priority)) for topic in subtopics]
    summary: list[list[Call]] = [
        [("reasoning", 1_500 * max(len(subtopics), 1), 1_500)],
        *_checking(_SUMMARY_STATEMENTS),
    ]
    calls = [call for chain in (*chains, summary) for stage in chain for call in stage]
    usage = total(
        model.usage_of(role, min(_INSTRUCTION_TOKENS + material, model.input_budget), _written((role, material, reply)))
        for role, material, reply in calls
    )
    searches = sum(QUERIES + LEADS[topic.priority] for topic in subtopics)
    seconds = max(map(_seconds, chains), default=0) + _seconds(summary)
    return Estimate(usage=usage + search.usage_of(searches), minutes=ceil(seconds / 60))


def _subtopic(priority: Priority) -> Iterator[list[Call]]:
    """Each stage's calls, which run at the same time."""
    sources, statements = SOURCES[priority], STATEMENTS[priority]
    yield [("fast", 0, 100)]
    yield [("reasoning", rate.BATCH * rate.TOKENS_A_SOURCE, 400)] * ceil(sources / rate.BATCH)
    yield [("reasoning", REFLECTION_TOKENS[priority], 80 * sources)]
    yield [("fast", 200, 100)]
    yield [("reasoning", INTEGRATION_TOKENS[priority], 1_000)]
    yield [("reasoning", 400 * statements, 90 * statements)]
    yield from _checking(statements * 3 // 2)


def _checking(claims: int) -> Iterator[list[Call]]:
    yield [("reasoning", 600 * BATCH, 70 * BATCH)] * ceil(claims / BATCH)
    yield [("fast", 2_000, 250)]
    yield [("reasoning", 2_000, 200)]


def _written(call: Call) -> int:
    return call[2] + (_THINKING_TOKENS if call[0] == "reasoning" else 0)


def _seconds(chain: list[list[Call]]) -> float:
    return sum(max(map(_written, stage)) for stage in chain) / _TOKENS_A_SECOND
