"""Takes out what cites an excluded site, which only text that was checked before the exclusion can do."""

from typing import assert_never

from pipeline.report.tree import without
from pipeline.sources.index import PassageIndex
from pipeline.sources.scope import is_excluded
from pipeline.values.report import (
    Block,
    Chapter,
    Chart,
    Entry,
    Formula,
    Gap,
    Listing,
    Paragraph,
    Quotation,
    Statement,
    Summary,
    Table,
)


def without_sites(
    summary: Summary, chapters: list[Chapter], index: PassageIndex, excluded: list[str]
) -> tuple[Summary, list[Chapter]]:
    """A table goes whole if any of its cells cites one."""
    if not excluded:
        return summary, chapters

    def cites_one(part: Entry | Block) -> bool:
        return any(is_excluded(index.source_of(index.cited(name)).url, excluded) for name in _citations(part))

    def kept(chapter: Chapter) -> Chapter:
        sections = without(chapter.sections, cites_one)
        emptied = Gap(reason="unconfirmed", subject=chapter.topic) if chapter.sections and not sections else None
        return Chapter(topic=chapter.topic, sections=sections, gap=chapter.gap or emptied)

    return Summary(
        answer=[each for each in summary.answer if not cites_one(each)],
        caveat=None if summary.caveat and cites_one(summary.caveat) else summary.caveat,
        sections=without(summary.sections, cites_one),
    ), list(map(kept, chapters))


def _citations(part: Entry | Block) -> list[str]:
    match part:
        case Statement() | Chart():
            return part.passages
        case Quotation() | Formula():
            return [part.passage]
        case Table():
            return [name for row in part.rows for cell in row.cells for name in _citations(cell)]
        case Gap() | Paragraph() | Listing():
            return []
        case _:
            assert_never(part)
