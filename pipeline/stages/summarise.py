"""Stage 14: the answer to the brief, from the statements that passed the check."""

from itertools import zip_longest

from pydantic import BaseModel, Field

from pipeline.errors import RequestFailed
from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.material import PromptMaterial
from pipeline.report.assembly import statements_in
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.statements import Led, Written, check_language, claim_of, claims_of
from pipeline.values.brief import Kind
from pipeline.values.draft import Draft, DraftSection, DraftTable
from pipeline.values.outline import Outline
from pipeline.values.report import Chapter
from pipeline.values.verdict import Claim


class Answer(BaseModel):
    answer: list[Written] = Field(min_length=1, max_length=4)
    caveat: list[Written] = Field(max_length=1)


class Overview(Answer):
    themes: list[Led] = Field(max_length=6)


class Cell(Written):
    option: int
    criterion: int


class SideBySide(Answer):
    cells: list[Cell] = Field(max_length=48)
    recommendation: list[Written] = Field(max_length=4)


class Advice(Answer):
    options: list[Led] = Field(max_length=8)
    risks: list[Led] = Field(max_length=4)
    recommendation: list[Written] = Field(max_length=4)


_SHAPES: dict[Kind, type[Answer]] = {
    "fact": Answer,
    "exploration": Overview,
    "comparison": SideBySide,
    "decision": Advice,
}


async def summarise(chapters: list[Chapter], index: PassageIndex, job: Assignment) -> Draft:
    """If it cannot be written the draft is empty, and the subtopics are delivered without it."""
    outline, kind = job.outline, job.brief.kind

    def fill(material: PromptMaterial) -> None:
        # The subtopics take turns, so that a small context holds the opening statements of each.
        columns = [[(chapter.topic, each) for each in statements_in(chapter.sections)] for chapter in chapters]
        for topic, statement in filter(None, (entry for turn in zip_longest(*columns) for entry in turn)):
            line = {"subtopic": topic, **statement.model_dump(include={"lead", "text", "inference", "disputed"})}
            with material.saving_room_for(line):
                labels = material.show(index.passages(statement.passages), with_text=False)
            if len(labels) == len(statement.passages):
                material.note("checked", {**line, "passages": labels})

    async def work(job: Assignment) -> Draft:
        task = Task("summarise", "summarise", "reasoning", _SHAPES[kind], material_tokens=24_000)
        preamble = job.preamble().plus(
            table=_table_lines(outline) if kind == "comparison" else [],
            gaps=[{"subtopic": chapter.topic} for chapter in chapters if chapter.gap],
        )
        try:
            reply, material = await ask_with_sources(
                task, preamble, index, fill, job.ctx, lambda reply, _: check_language(reply, job.brief.language)
            )
        except RequestFailed:
            return Draft()
        return Draft(
            answer=claims_of(reply.answer, material, advice=kind == "decision"),
            caveat=next(iter(claims_of(reply.caveat, material)), None),
            sections=_sections(reply, outline, material),
        )

    return await job.stage("summarise", Draft, work, len(index.sources))


def _table_lines(outline: Outline) -> list[dict[str, object]]:
    axes = (("option", outline.options), ("criterion", outline.criteria))
    return [{axis: number, "name": name} for axis, names in axes for number, name in enumerate(names, 1)]


def _sections(reply: Answer, outline: Outline, material: PromptMaterial) -> list[DraftSection]:
    sections = []
    if isinstance(reply, Overview):
        sections.append(DraftSection(role="insights", claims=claims_of(reply.themes, material), as_list=True))
    if isinstance(reply, SideBySide) and outline.options and outline.criteria:
        sections.append(DraftSection(role="comparison", table=_table(reply.cells, outline, material)))
    if isinstance(reply, Advice):
        sections.append(DraftSection(role="options", claims=claims_of(reply.options, material), as_list=True))
        sections.append(DraftSection(role="risks", claims=claims_of(reply.risks, material), as_list=True))
    if isinstance(reply, SideBySide | Advice):
        advice = claims_of(reply.recommendation, material, advice=True)
        sections.append(DraftSection(role="recommendation", claims=advice, as_list=True))
    return sections


def _table(cells: list[Cell], outline: Outline, material: PromptMaterial) -> DraftTable:
    """Code lays out the grid, so that an option about which nothing was written keeps its row."""
    written = {(cell.option, cell.criterion): cell for cell in cells if cell.prose}

    def claim(row: int, column: int) -> Claim | None:
        cell = written.get((row + 1, column + 1))
        return claim_of(cell, material, about=f"{outline.options[row]}: {outline.criteria[column]}") if cell else None

    grid = [[claim(row, column) for column in range(len(outline.criteria))] for row in range(len(outline.options))]
    return DraftTable(options=outline.options, criteria=outline.criteria, cells=grid)
