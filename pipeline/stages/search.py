"""Stage 6: a subtopic's essentials and queries, and the distinct sources that they find."""

from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.errors import GatheringClosed
from pipeline.ledger.concurrency import both
from pipeline.prompting.asking import Task, ask
from pipeline.stages.assignment import Assignment
from pipeline.stages.compute import compute_over_tables
from pipeline.stages.searching import merged, search_all, search_attached, search_connected, sendable
from pipeline.values.outline import Priority, Subtopic
from pipeline.values.research import Gathered

SOURCES: dict[Priority, int] = {"high": 15, "medium": 10, "low": 5}
CONNECTED: dict[Priority, int] = {"high": 8, "medium": 6, "low": 4}
"""From each connected source."""
QUERIES = 4


class Queries(BaseModel):
    queries: list[Annotated[str, Field(min_length=1, max_length=1_000)]] = Field(min_length=1, max_length=5)


class Essentials(BaseModel):
    essentials: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field([], max_length=8)


class SearchPlan(Queries, Essentials):
    pass


SEARCH = Task("search", "search", "fast", SearchPlan)


async def plan_search(topic: Subtopic, job: Assignment) -> SearchPlan:
    return await job.once(job.place / "search-plan", SearchPlan, lambda: ask(SEARCH, job.preamble(topic), job.ctx))


async def gather_sources(topic: Subtopic, job: Assignment) -> Gathered:
    """The team's own files and connected sources come first, and take none of the subtopic's allowance."""

    async def work(job: Assignment) -> Gathered:
        computed, found = await both(compute_over_tables(job.preamble(topic), "search", job), search(job))
        return found.then(computed.model_copy(update={"sources": computed.sources + found.sources}))

    async def search(job: Assignment) -> Gathered:
        scope, place = await job.scope(), job.place / "search"
        materials = await search_attached(topic.topic, scope, "search", job.ctx)
        try:
            plan = await plan_search(topic, job)
        except GatheringClosed:
            return Gathered(sources=materials, cut_short=True)
        queries = (sendable(plan.queries, job.people_wrote) or [topic.topic])[:QUERIES]
        allowed = SOURCES[topic.priority]
        # The queries overlap, so together they ask for twice what is kept.
        limit = min(allowed, -(-2 * allowed // len(queries)))
        found, connected = await both(
            search_all(place, queries, limit, scope, "search", job.ctx),
            search_connected(
                place, queries, CONNECTED[topic.priority], job.outline.connected, scope, "search", job.ctx
            ),
        )
        if not connected.sources:
            found.require_any()
        own = {source.id for source in materials}
        from_web = [source for source in merged(found.results) if source.id not in own][:allowed]
        return Gathered(
            essentials=plan.essentials,
            queries=[query for query, result in zip(queries, found.results, strict=True) if result is not None],
            sources=materials + connected.sources + from_web,
            left_out=connected.left_out,
            cut_short=found.cut_short,
            failed=found.failure is not None,
        ).after(connected)

    return await job.stage("search", Gathered, work)
