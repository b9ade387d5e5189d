"""Stage 8: what each source establishes, which points matter most, and what is still missing."""

from pydantic import BaseModel, Field

from pipeline.errors import GatheringClosed, RequestFailed
from pipeline.ledger.concurrency import together
from pipeline.prompting.asking import NoEvidence, Task, ask_with_sources
from pipeline.prompting.briefing import clipped
from pipeline.prompting.material import PassageLabel, SourceLabel
from pipeline.stages.assignment import Assignment
from pipeline.stages.rate import worth_reading
from pipeline.values.outline import Priority, Subtopic
from pipeline.values.research import Gathered, KeyPoint, Lead, Need, Reflection, Source, Takeaway

LEADS: dict[Priority, int] = {"high": 4, "medium": 4, "low": 2}
REFLECTION_TOKENS: dict[Priority, int] = {"high": 9_000, "medium": 7_000, "low": 4_500}


class Established(BaseModel):
    source: SourceLabel
    establishes: str = Field(max_length=500)
    passages: list[PassageLabel] = Field(max_length=6)


class Weighed(BaseModel):
    point: str = Field(max_length=400)
    why: str = Field(max_length=400)


class Missing(BaseModel):
    need: Need = "detail"
    detail: str = Field(min_length=1, max_length=300)
    source: SourceLabel | None = None


class Thoughts(BaseModel):
    sources: list[Established] = Field(max_length=25)
    key_points: list[Weighed] = Field(max_length=3)
    missing: list[Missing] = Field(max_length=6)


async def reflect(gathered: Gathered, topic: Subtopic, job: Assignment) -> Reflection:
    """Findings can be drawn without it, so a failure here costs only the second search.

    Leads become queries, so each connected source is read in a call of its own, whose leads go to it alone.
    """
    sources = worth_reading(gathered.sources)

    async def work(job: Assignment) -> Reflection:
        async def apart(connection: str) -> Reflection:
            own = [source for source in sources if source.connection == connection]
            place = (job.place / "reflect").of_source(connection)
            try:
                return await job.once(place, Reflection, lambda: _reflect(own, connection, gathered, topic, job))
            except GatheringClosed:
                return Reflection(cut_short=True)
            except RequestFailed as error:
                return Reflection(failed=not isinstance(error, NoEvidence))

        parts = await together(map(apart, sorted({source.connection for source in sources})))
        return Reflection(
            takeaways=[each for part in parts for each in part.takeaways],
            key_points=[each for part in parts for each in part.key_points],
            leads=[each for part in parts for each in part.leads],
            cut_short=any(part.cut_short for part in parts),
            failed=any(part.failed for part in parts),
        )

    return await job.stage("reflect", Reflection, work, len(sources))


async def _reflect(
    sources: list[Source], connection: str, gathered: Gathered, topic: Subtopic, job: Assignment
) -> Reflection:
    index, wanted, share = await job.index(sources), what_to_read(gathered, topic), job.ctx.model.input_budget // 20
    preamble = job.preamble(topic).plus(
        essentials=[{"essential": text} for text in clipped(gathered.essentials, share)],
        searched=[{"query": text} for text in clipped(gathered.queries, share)],
        limits=[{"missing": LEADS[topic.priority]}],
    )
    template = "reflect_connected" if connection else "reflect"
    task = Task(template, "reflect", "reasoning", Thoughts, REFLECTION_TOKENS[topic.priority])
    reply, material = await ask_with_sources(task, preamble, index, lambda each: each.show_relevant(wanted), job.ctx)
    prompting = (material.source(each.source or "") for each in reply.missing)
    return Reflection(
        takeaways=[
            Takeaway(source=source.id, establishes=each.establishes, passages=material.known(each.passages))
            for each in reply.sources
            if (source := material.source(each.source))
        ],
        key_points=[KeyPoint(point=each.point, why=each.why) for each in reply.key_points],
        leads=[
            Lead(source=source.id if source else "", detail=each.detail, need=each.need, connection=connection)
            for each, source in zip(reply.missing, prompting, strict=True)
        ][: LEADS[topic.priority]],
    )


def what_to_read(gathered: Gathered, topic: Subtopic) -> list[str]:
    """The queries by which passages are chosen. The essentials are first, so that basics never lose out to detail."""
    return [*gathered.essentials, *gathered.queries, f"{topic.topic} {topic.explain}"]
