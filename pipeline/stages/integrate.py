"""Stage 10: the subtopic's findings, each with its passages, and the questions that remain open."""

from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.prompting.asking import NoEvidence, Task, ask_with_sources
from pipeline.prompting.material import PassageLabel, PromptMaterial
from pipeline.sources.identity import publisher
from pipeline.stages.assignment import Assignment
from pipeline.values.outline import Priority, Subtopic
from pipeline.values.research import Finding, Findings, Level, Reflection, Source

INTEGRATION_TOKENS: dict[Priority, int] = {"high": 15_000, "medium": 11_000, "low": 7_000}


class Found(BaseModel):
    point: str = Field(min_length=1, max_length=700)
    importance: Level
    passages: list[PassageLabel] = Field(max_length=8)
    opposing: list[PassageLabel] = Field([], max_length=4)


class Integrated(BaseModel):
    findings: list[Found] = Field(max_length=16)
    open_questions: list[Annotated[str, Field(max_length=300)]] = Field(max_length=4)


async def integrate(
    sources: list[Source], queries: list[str], reflection: Reflection, topic: Subtopic, job: Assignment
) -> Findings:
    async def work(job: Assignment) -> Findings:
        index = await job.index(sources)
        noted = {takeaway.source for takeaway in reflection.takeaways}

        def fill(material: PromptMaterial) -> None:
            half = material.room // 2
            # The points may repeat a source that has since been refused or ruled out.
            if noted <= {source.id for source in index.sources}:
                for key in reflection.key_points:
                    if material.room > half * 3 // 2:
                        material.note("key_points", key.model_dump())
            for takeaway in reflection.takeaways:
                if material.room > half:
                    material.show(index.passages(takeaway.passages))
            material.show_relevant([*queries, f"{topic.topic} {topic.explain}"])

        task = Task("integrate", "integrate", "reasoning", Integrated, INTEGRATION_TOKENS[topic.priority])
        preamble = job.preamble(topic).plus(limits=[{"findings": min(12, job.ctx.model.input_budget // 700)}])
        try:
            reply, material = await ask_with_sources(task, preamble, index, fill, job.ctx)
        except NoEvidence:
            return Findings()
        findings = [_finding(found, material) for found in reply.findings if material.known(found.passages)]
        return Findings(findings=findings, open_questions=reply.open_questions)

    return await job.stage("integrate", Findings, work, len(sources))


def _finding(found: Found, material: PromptMaterial) -> Finding:
    """Agreement is counted by code, so that one publisher's pages cannot corroborate each other."""
    index = material.index
    ids = material.known(found.passages)
    opposing = [name for name in material.known(found.opposing) if name not in ids]
    sources = [index.source_of(index.cited(name)) for name in ids]
    publishers = {publisher(each.page) for each in index.indexes_of(source.id for source in sources)}
    return Finding(
        point=found.point,
        importance=found.importance,
        passages=ids,
        opposing=opposing,
        agreement="disputed" if opposing else "corroborated" if len(publishers) > 1 else "one_source",
        dated=max((source.dated for source in sources if source.dated), default=None),
    )
