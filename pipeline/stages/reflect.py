"""Stage 8: what each source establishes, which points matter most, and which of them need further detail."""

from pydantic import BaseModel, Field

from pipeline.errors import GatheringClosed, RequestFailed
from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.material import PassageLabel, SourceLabel
from pipeline.stages.assignment import Assignment
from pipeline.values.outline import Priority, Subtopic
from pipeline.values.research import KeyPoint, Lead, Reflection, Source, Takeaway

LEADS: dict[Priority, int] = {"high": 4, "medium": 3, "low": 2}
REFLECTION_TOKENS: dict[Priority, int] = {"high": 11_000, "medium": 8_000, "low": 5_000}


class Established(BaseModel):
    source: SourceLabel
    establishes: str = Field(max_length=500)
    passages: list[PassageLabel] = Field(max_length=6)


class Weighed(BaseModel):
    point: str = Field(max_length=400)
    why: str = Field(max_length=400)


class Wanted(BaseModel):
    source: SourceLabel
    detail: str = Field(min_length=1, max_length=300)


class Thoughts(BaseModel):
    sources: list[Established] = Field(max_length=25)
    key_points: list[Weighed] = Field(max_length=6)
    details_needed: list[Wanted] = Field(max_length=6)


async def reflect(sources: list[Source], queries: list[str], topic: Subtopic, job: Assignment) -> Reflection:
    """Findings can be drawn without it, so a failure here costs only the second search."""

    async def work(job: Assignment) -> Reflection:
        index, wanted = await job.index(sources), [*queries, f"{topic.topic} {topic.explain}"]
        preamble = job.preamble(topic).plus(limits=[{"details_needed": LEADS[topic.priority]}])
        task = Task("reflect", "reflect", "reasoning", Thoughts, REFLECTION_TOKENS[topic.priority])
        try:
            reply, material = await ask_with_sources(
                task, preamble, index, lambda each: each.show_relevant(wanted), job.ctx
            )
        except GatheringClosed:
            return Reflection(cut_short=True)
        except RequestFailed:
            return Reflection()
        return Reflection(
            takeaways=[
                Takeaway(source=source.id, establishes=each.establishes, passages=material.known(each.passages))
                for each in reply.sources
                if (source := material.source(each.source))
            ],
            key_points=[KeyPoint(point=each.point, why=each.why) for each in reply.key_points],
            leads=[
                Lead(source=source.id, detail=each.detail)
                for each in reply.details_needed
                if (source := material.source(each.source))
            ][: LEADS[topic.priority]],
        )

    return await job.stage("reflect", Reflection, work, len(sources))
