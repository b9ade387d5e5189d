"""The shape in which stage 11 asks for a chapter, and its conversion to a draft."""

from typing import Literal

from pydantic import BaseModel, Field

from pipeline.stages.statements import ClaimReader, Explaining, Led, example_so_far, heading_over
from pipeline.stages.tables import ChapterTable, table_of
from pipeline.values.draft import DraftSection
from pipeline.values.verdict import Claim


class WrittenParagraph(BaseModel):
    subheading: str = Field("", max_length=150)
    form: Literal["prose", "bullets", "steps"] = "prose"
    statements: list[Explaining] = Field(min_length=1, max_length=12)
    table: list[ChapterTable] = Field([], max_length=1)


class WrittenSection(BaseModel):
    heading: str = Field(max_length=150)
    paragraphs: list[WrittenParagraph] = Field(min_length=1, max_length=10)


class WrittenChapter(BaseModel):
    sections: list[WrittenSection] = Field(min_length=1, max_length=6)
    insights: list[Led] = Field(min_length=1, max_length=3)
    outlook: list[WrittenParagraph] = Field(min_length=1, max_length=3)


def sections_of(written: WrittenChapter, reader: ClaimReader) -> list[DraftSection]:
    return [
        *(_section(section, reader) for section in written.sections),
        DraftSection(role="insights", claims=reader.claims(written.insights), as_list=True),
        DraftSection(role="outlook", subsections=_paragraphs(written.outlook, reader, advice=True)),
    ]


def joined(parts: list[list[DraftSection]]) -> list[DraftSection]:
    """A chapter that was written in parts has one list of insights and one outlook."""
    sections = [section for part in parts for section in part]
    insights = [claim for section in sections if section.role == "insights" for claim in section.claims]
    outlook = [each for section in sections if section.role == "outlook" for each in section.subsections]
    return [
        *(section for section in sections if section.role == "finding"),
        DraftSection(role="insights", claims=insights, as_list=True),
        DraftSection(role="outlook", subsections=outlook),
    ]


def _section(written: WrittenSection, reader: ClaimReader) -> DraftSection:
    parts = _paragraphs(written.paragraphs, reader)
    below = [claim for part in parts for claim in part.every_claim()]
    # A subheading stands over its own paragraph and those up to the next subheading.
    under: list[Claim] = []
    for at, paragraph in reversed(list(enumerate(written.paragraphs))):
        under = [*parts[at].every_claim(), *under]
        if paragraph.subheading:
            parts[at], under = parts[at].model_copy(update={"heading": heading_over(paragraph.subheading, under)}), []
    return DraftSection(heading=heading_over(written.heading, below), subsections=parts)


def _paragraphs(written: list[WrittenParagraph], reader: ClaimReader, advice: bool = False) -> list[DraftSection]:
    parts, before = [], ""
    for paragraph in written:
        claims = reader.claims(paragraph.statements, advice=advice, before=before)
        before = claims[-1].text if claims else before
        lead_in = example_so_far(claims) or before
        tables = (table_of(table, reader, advice=advice, lead_in=lead_in) for table in paragraph.table)
        parts.append(
            DraftSection(
                claims=claims,
                as_list=paragraph.form != "prose",
                ordered=paragraph.form == "steps",
                table=next(tables, None),
            )
        )
    return parts
