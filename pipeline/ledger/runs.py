"""Where the research of one outline version is kept. The names are chosen as it starts, and stored with it."""

from pipeline.ledger import names
from pipeline.ledger.names import Place
from pipeline.ledger.once import Ledger, keep
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Subtopic
from pipeline.values.research import ChapterResult
from pipeline.values.source import Page
from pipeline.values.value import Value


class Run(Value):
    chapters: list[Place]
    """One for each subtopic, in order."""
    summary: Place


async def start_run(brief: Brief, outline: Outline, materials: list[Page], ledger: Ledger) -> Run:
    return await keep(ledger, names.research_run(outline).name, Run, await plan_run(brief, outline, materials, ledger))


async def plan_run(brief: Brief, outline: Outline, materials: list[Page], ledger: Ledger) -> Run:
    """The run as it would be if it started now. It takes over the complete chapters of earlier runs."""
    if run := await find_run(outline, ledger):
        return run
    places = [await _next_try(names.chapter(topic, brief, outline, materials), ledger) for topic in outline.sub_topics]
    return Run(chapters=places, summary=places[0] if outline.shape.length == "quick" else names.summary(outline))


async def find_run(outline: Outline, ledger: Ledger) -> Run | None:
    """None if it has not started. Format 1 stored no names, so they are worked out as it did."""
    run = await ledger.recall(names.research_run(outline).name, Run)
    if run is None and outline.format == 1:
        places = [await _format_1_try(topic, outline, ledger) for topic in outline.sub_topics]
        return Run(chapters=places, summary=names.summary(outline))
    return run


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
