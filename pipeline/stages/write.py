"""Stage 11: a subtopic's report, from its findings."""

import re

from pydantic import BaseModel, Field

from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.briefing import clipped
from pipeline.prompting.material import Line, PromptMaterial
from pipeline.stages.assignment import Assignment
from pipeline.stages.statements import Led, Written, check_language, claims_of, plain
from pipeline.values.draft import Draft, DraftSection
from pipeline.values.outline import Priority, Subtopic
from pipeline.values.research import Finding, Source
from pipeline.values.verdict import Claim

STATEMENTS: dict[Priority, int] = {"high": 20, "medium": 14, "low": 9}
_IMPORTANCE = ["high", "medium", "low"]
_BACKGROUND_TOKENS = 1_500
_COLLEAGUES_TOKENS = 500
_PASSAGES_A_HEADING = 8
_NUMBERING = re.compile(r"^(?:#+ |\d(?:\.\d)?[.)] |[一二三四五六七八九十]、)")


class Part(BaseModel):
    subheading: str = Field(max_length=150)
    statements: list[Written] = Field(min_length=1, max_length=7)
    as_list: bool = False
    show: str = Field("", max_length=8)


class Theme(BaseModel):
    heading: str = Field(max_length=150)
    parts: list[Part] = Field(min_length=1, max_length=3)


class Article(BaseModel):
    main_findings: list[Theme] = Field(min_length=1, max_length=4)
    insights: list[Led] = Field(max_length=3)
    outlook: list[Written] = Field(max_length=3)


WRITE = Task("write", "write", "reasoning", Article, material_tokens=12_000)


async def write(findings: list[Finding], sources: list[Source], topic: Subtopic, job: Assignment) -> Draft:
    async def work(job: Assignment) -> Draft:
        index = await job.index(sources)

        def fill(material: PromptMaterial) -> None:
            for finding in sorted(findings, key=lambda finding: _IMPORTANCE.index(finding.importance)):
                line = finding.model_dump(exclude={"passages", "opposing"})
                with material.saving_room_for(line):
                    passages = material.show(index.passages(finding.passages))
                    opposing = material.show(index.passages(finding.opposing))
                if passages:
                    material.note("findings", {**line, "passages": passages, "opposing": opposing})
            # Findings are a model's selection, so the passages closest to the question are added in case it missed one.
            if material.passages:
                material.show_relevant([job.brief.request.question, topic.topic], _BACKGROUND_TOKENS)

        most = min(STATEMENTS[topic.priority], job.ctx.model.input_budget // 450)
        preamble = job.preamble(topic).plus(colleagues=_colleagues(topic, job), limits=[{"statements": most}])
        reply, material = await ask_with_sources(
            WRITE, preamble, index, fill, job.ctx, lambda reply, _: check_language(reply, job.brief.language)
        )
        return Draft(
            sections=[
                *(_theme(theme, material) for theme in reply.main_findings),
                DraftSection(role="insights", claims=claims_of(reply.insights, material), as_list=True),
                DraftSection(role="outlook", claims=claims_of(reply.outlook, material, advice=True), as_list=True),
            ]
        )

    return await job.stage("write", Draft, work, len(sources))


def _colleagues(topic: Subtopic, job: Assignment) -> list[Line]:
    """What the other subtopics were asked to find out. Their names alone leave the borders unclear."""
    others = [other for other in job.outline.sub_topics if other.id != topic.id]
    share = min(job.ctx.model.input_budget // 20, _COLLEAGUES_TOKENS)
    briefs = clipped([f"{other.topic}: {other.explain}" for other in others], share)
    return [{"covers": text} for text in briefs]


def _theme(theme: Theme, material: PromptMaterial) -> DraftSection:
    parts = [_part(part, material) for part in theme.parts]
    below = [claim for part in parts for claim in part.claims]
    return DraftSection(heading=_heading(theme.heading, below), subsections=parts)


def _part(part: Part, material: PromptMaterial) -> DraftSection:
    claims = claims_of(part.statements, material)
    return DraftSection(
        heading=_heading(part.subheading, claims),
        claims=claims,
        as_list=part.as_list,
        quotation="".join(material.known([part.show])),
    )


def _heading(text: str, below: list[Claim]) -> Claim | None:
    """A heading cites what the text below it cites, each statement's first passage before any one's second."""
    cited = sorted((at, name) for claim in below for at, name in enumerate(claim.passages) if not name.startswith("?"))
    passages = list(dict.fromkeys(name for _, name in cited))[:_PASSAGES_A_HEADING]
    text = _NUMBERING.sub("", plain(text))
    return Claim(text=text, passages=passages, form="heading") if text else None
