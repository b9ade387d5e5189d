"""Stage 6: a subtopic's queries, and the distinct sources that they find."""

from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.errors import GatheringClosed
from pipeline.prompting.asking import Task, ask
from pipeline.prompting.briefing import words_of
from pipeline.stages.assignment import Assignment
from pipeline.stages.searching import merged, search_all, sendable
from pipeline.values.outline import Priority, Subtopic
from pipeline.values.research import Gathered

SOURCES: dict[Priority, int] = {"high": 15, "medium": 10, "low": 5}
QUERIES = 3


class Queries(BaseModel):
    queries: list[Annotated[str, Field(min_length=1, max_length=1_000)]] = Field(min_length=1, max_length=5)


SEARCH = Task("search", "search", "fast", Queries)


def queries_name(job: Assignment) -> str:
    return f"{job.name}/queries"


async def write_queries(topic: Subtopic, job: Assignment) -> list[str]:
    async def work() -> list[str]:
        reply = await ask(SEARCH, job.preamble(topic), job.ctx)
        return (sendable(reply.queries, words_of(job.brief)) or [topic.topic])[:QUERIES]

    return await job.ctx.ledger.once(queries_name(job), list[str], work)


async def gather_sources(topic: Subtopic, job: Assignment) -> Gathered:
    """The team's own materials come first, and take none of the subtopic's allowance."""

    async def work(job: Assignment) -> Gathered:
        materials = await job.ctx.pages.add(job.ctx.materials)
        try:
            queries = await write_queries(topic, job)
        except GatheringClosed:
            return Gathered(sources=materials, cut_short=True)
        allowed = SOURCES[topic.priority]
        # The queries overlap, so together they ask for twice what is kept.
        limit = min(allowed, -(-2 * allowed // len(queries)))
        found = await search_all(f"{job.name}/search", queries, limit, await job.scope(), "search", job.ctx)
        found.require_any()
        own = {source.id for source in materials}
        return Gathered(
            queries=[query for query, result in zip(queries, found.results, strict=True) if result is not None],
            sources=materials + [source for source in merged(found.results) if source.id not in own][:allowed],
            cut_short=found.cut_short,
        )

    return await job.stage("search", Gathered, work)
