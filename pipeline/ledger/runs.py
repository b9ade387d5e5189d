"""Where the research of one outline version is kept. The names are chosen as it starts, and stored with it."""

from collections.abc import Sequence

from pipeline.ledger import names
from pipeline.ledger.names import Place
from pipeline.ledger.once import Ledger, keep
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Subtopic
from pipeline.values.research import ChapterResult, Checks
from pipeline.values.source import Page
from pipeline.values.value import Value
from pipeline.values.verdict import Checked


class Run(Value):
    chapters: list[Place]
    """One for each subtopic, in order."""
    summary: Place


class Origin(Value):
    """The research behind a report, which all its editions and theirs are written from."""

    chapters: list[Place]
    language: str
    visits: list[int] = []
    """The visits of a watch whose changes it has taken in."""


async def start_run(
    brief: Brief, outline: Outline, materials: list[Page], ledger: Ledger, excluded: Sequence[str] = ()
) -> Run:
    run = await plan_run(brief, outline, materials, ledger, excluded)
    return await keep(ledger, names.research_run(outline).name, Run, run)


async def plan_run(
    brief: Brief, outline: Outline, materials: list[Page], ledger: Ledger, excluded: Sequence[str] = ()
) -> Run:
    """The run as it would be if it started now. It takes over the complete chapters of earlier runs."""
    if run := await find_run(outline, ledger):
        return run
    places = [
        await _next_try(names.chapter(topic, brief, outline, materials, excluded), ledger)
        for topic in outline.sub_topics
    ]
    return Run(chapters=places, summary=places[0] if outline.shape.length == "quick" else names.summary(outline))


async def find_run(outline: Outline, ledger: Ledger) -> Run | None:
    """None if it has not started. Format 1 stored no names, so they are worked out as it did."""
    run = await ledger.recall(names.research_run(outline).name, Run)
    if run is None and outline.format == 1:
        places = [await _format_1_try(topic, outline, ledger) for topic in outline.sub_topics]
        return Run(chapters=places, summary=names.summary(outline))
    return run


async def origin_of(edition: Outline, ledger: Ledger) -> Origin:
    origin = await ledger.recall(names.origin(edition.edition_of or 0), Origin)
    if origin is None:
        raise LookupError(f"The ledger has lost the origin of version {edition.version}.")
    return origin


async def checks_at(place: Place, ledger: Ledger) -> list[Checked]:
    """With their rewrites, once those are made."""
    checks = await ledger.recall((place / "rewrite").name, Checks)
    checks = checks or await ledger.recall((place / "verify").name, Checks)
    return checks.statements if checks else []


async def result_at(place: Place, ledger: Ledger) -> ChapterResult | None:
    return await ledger.recall((place / "outcome").name, ChapterResult)


async def _next_try(chapter: Place, ledger: Ledger) -> Place:
    number = 1
    while (result := await result_at(chapter.numbered("try", number), ledger)) and not result.complete:
        number += 1
    return chapter.numbered("try", number)


async def _format_1_try(topic: Subtopic, outline: Outline, ledger: Ledger) -> Place:
    chapter, number = names.format_1_chapter(topic, outline), 1
    while True:
        result = await result_at(chapter.numbered("try", number), ledger)
        if result is None or result.chapter.gap is None or result.version >= outline.version:
            return chapter.numbered("try", number)
        number += 1
