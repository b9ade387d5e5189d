"""The shape in which stage 11 asks for a section, and its conversion to a draft."""

from typing import Literal

from pydantic import BaseModel, Field

from pipeline.stages.statements import ClaimReader, Explaining, Led, heading_over
from pipeline.values.draft import DraftSection
from pipeline.values.verdict import Claim


class WrittenParagraph(BaseModel):
    subheading: str = Field("", max_length=150)
    form: Literal["prose", "bullets", "steps"] = "prose"
    statements: list[Explaining] = Field(min_length=1, max_length=12)


class WrittenSection(BaseModel):
    heading: str = Field(max_length=150)
    paragraphs: list[WrittenParagraph] = Field(min_length=1, max_length=10)
    insight: list[Led] = Field([], max_length=1)


def section_of(written: WrittenSection, reader: ClaimReader) -> DraftSection:
    parts: list[DraftSection] = []
    below: list[Claim] = []
    for paragraph in written.paragraphs:
        claims = reader.claims(paragraph.statements, before=below[-1].text if below else "")
        parts.append(DraftSection(claims=claims, as_list=paragraph.form != "prose", ordered=paragraph.form == "steps"))
        below += claims
    # A subheading stands over its own paragraph and those up to the next subheading.
    under: list[Claim] = []
    for at, paragraph in reversed(list(enumerate(written.paragraphs))):
        under = parts[at].claims + under
        if paragraph.subheading:
            parts[at], under = parts[at].model_copy(update={"heading": heading_over(paragraph.subheading, under)}), []
    if insight := reader.claims(written.insight):
        parts.append(DraftSection(role="insights", claims=insight))
    return DraftSection(heading=heading_over(written.heading, below), subsections=parts)


def with_insights_together(sections: list[DraftSection]) -> list[DraftSection]:
    """A section's writer draws its insight, since only it knows what the section says. All stand in one list."""
    parts = (part for section in sections for part in [*section.subsections, section])
    claims = [claim for part in parts if part.role == "insights" for claim in part.claims]
    body = [
        section.model_copy(update={"subsections": [each for each in section.subsections if each.role != "insights"]})
        for section in sections
        if section.role == "finding"
    ]
    insights = [DraftSection(role="insights", claims=claims, as_list=True)] if claims else []
    return [*body, *insights, *(section for section in sections if section.role == "outlook")]
