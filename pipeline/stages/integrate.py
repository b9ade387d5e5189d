"""Stage 10: the subtopic's findings, arranged as the plan of its chapter, and the questions that remain open."""

from math import ceil
from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.prompting.asking import NoEvidence, Task, ask_with_sources
from pipeline.prompting.briefing import clipped, colleague_lines
from pipeline.prompting.material import PassageLabel, PromptMaterial
from pipeline.report.length import chapter_words
from pipeline.stages.assignment import Assignment
from pipeline.stages.rate import Rated, ratings_of, worth_reading
from pipeline.stages.reflect import what_to_read
from pipeline.values.outline import Priority, Subtopic
from pipeline.values.research import Finding, Findings, Gathered, Level, Rating, Reflection, SectionPlan

_TOKENS: dict[Priority, int] = {"high": 9_000, "medium": 6_000, "low": 3_000}
_TOKENS_A_SECTION = 3_500
WORDS_A_SECTION = 190
MOST_SECTIONS = 6
_FINDINGS_A_SECTION = 4
_TOKENS_A_DUG_SOURCE = 500
_UNUSED = Rating(
    overall="low", topic_match="low", question_coverage="low", novelty="low", publisher="", standing="unknown"
)


class Found(BaseModel):
    point: str = Field(min_length=1, max_length=700)
    passages: list[PassageLabel] = Field(max_length=8)
    importance: Level = "medium"
    opposing: list[PassageLabel] = Field([], max_length=4)


class PlannedSection(BaseModel):
    subject: str = Field(min_length=1, max_length=200)
    findings: list[Found] = Field(min_length=1, max_length=6)


class Integrated(BaseModel):
    ratings: list[Rated] = Field([], max_length=24)
    sections: list[PlannedSection] = Field(max_length=MOST_SECTIONS)
    open_questions: list[Annotated[str, Field(min_length=1, max_length=300)]] = Field(max_length=2)


async def integrate(gathered: Gathered, reflection: Reflection, topic: Subtopic, job: Assignment) -> Findings:
    """It also rates what digging found. Such a source that the model passes over counts as low."""
    sources = worth_reading(gathered.sources)

    async def work(job: Assignment) -> Findings:
        index, budget = await job.index(sources), job.ctx.model.input_budget
        dug = [source for source in index.sources if source.important and not source.rating]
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
            for source in dug:
                tokens = min(_TOKENS_A_DUG_SOURCE, half * 2 // 3 // len(dug))
                material.show_relevant([source.detail, *gathered.queries[-len(dug) :]], tokens, of=[source])
            # An explanation needs its best pages in depth, more than it needs a line of every page.
            if best := [source for source in index.sources if source.rating and source.rating.overall == "high"]:
                material.show_relevant(what_to_read(gathered, topic), material.room // 2, of=best)
            material.show_relevant(what_to_read(gathered, topic))

        def check(reply: Integrated, material: PromptMaterial) -> None:
            rated = ratings_of(reply.ratings, material, job.ctx.today)
            labels = (label for section in reply.sections for found in section.findings for label in found.passages)
            cited = {passage.source for passage in index.passages(material.known(labels))}
            if unrated := [material.label(each.id) for each in dug if each.id in cited and each.id not in rated]:
                raise ValueError(f"Rate {', '.join(unrated)} as well.")

        sections = sections_for(chapter_words(topic, job.outline, job.brief))
        preamble = job.preamble(topic).plus(
            colleagues=colleague_lines(topic, job.outline, job.ctx),
            essentials=[{"essential": text} for text in clipped(gathered.essentials, budget // 20)],
            limits=[{"sections": sections, "findings": min(max(_FINDINGS_A_SECTION * sections, 8), budget // 700)}],
        )
        task = Task("integrate", "integrate", "reasoning", Integrated, integration_tokens(topic.priority, sections))
        try:
            reply, material = await ask_with_sources(task, preamble, index, fill, job.ctx, check)
        except NoEvidence:
            return Findings()
        rated = ratings_of(reply.ratings, material, job.ctx.today)
        return _findings(reply, {source.id: rated.get(source.id, _UNUSED) for source in dug}, material)

    return await job.stage("integrate", Findings, work, len(sources))


def integration_tokens(priority: Priority, sections: int) -> int:
    return _TOKENS[priority] + _TOKENS_A_SECTION * sections


def sections_for(words: float) -> int:
    """The rest of the words are for the chapter's close."""
    return min(max(ceil(words * 0.85 / WORDS_A_SECTION - 0.25), 1), MOST_SECTIONS)


def _findings(reply: Integrated, ratings: dict[str, Rating], material: PromptMaterial) -> Findings:
    findings: list[Finding] = []
    plan = []
    for section in reply.sections:
        own = [finding for found in section.findings if (finding := _finding(found, ratings, material))]
        if own:
            positions = list(range(len(findings), len(findings) + len(own)))
            plan.append(SectionPlan(findings=positions, subject=section.subject))
            findings += own
    return Findings(findings=findings, plan=plan, open_questions=reply.open_questions, ratings=ratings)


def _finding(found: Found, ratings: dict[str, Rating], material: PromptMaterial) -> Finding | None:
    """Agreement is counted by code, so that one publisher's pages cannot corroborate each other."""
    index = material.index
    low = {name for name, rating in ratings.items() if rating.overall == "low"}

    def usable(labels: list[str]) -> list[str]:
        return [name for name in material.known(labels) if index.cited(name).source not in low]

    if not (ids := usable(found.passages)):
        return None
    opposing = [name for name in usable(found.opposing) if name not in ids]
    sources = [index.source_of(index.cited(name)) for name in ids]
    # One publisher may have several domains, and the rater may give one domain two names.
    rated = [(source, source.rating or ratings.get(source.id)) for source in sources]
    named = {(rating and rating.publisher) or index.publisher_of(source) for source, rating in rated}
    publishers = min(len(named), len(set(map(index.publisher_of, sources))))
    return Finding(
        point=found.point,
        importance=found.importance,
        passages=ids,
        opposing=opposing,
        agreement="disputed" if opposing else "corroborated" if publishers > 1 else "one_source",
        dated=max((source.dated for source in sources if source.dated), default=None),
    )
