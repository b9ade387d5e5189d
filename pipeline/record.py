"""Compiles the research record from the ledger, at any moment of a session and without a paid call."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from pipeline.ledger import names
from pipeline.ledger.names import Place
from pipeline.ledger.once import Ledger
from pipeline.ledger.runs import Run, checks_at, find_run, origin_of, result_at
from pipeline.sources.pages import PageStore
from pipeline.values.brief import Brief, Request
from pipeline.values.draft import Draft
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline, Steer, Subtopic
from pipeline.values.record import Record, SubtopicRecord, SummaryRecord
from pipeline.values.report import Report
from pipeline.values.research import Findings, Gathered, Reflection, StageResult
from pipeline.values.usage import Stage
from pipeline.values.verdict import Checked
from pipeline.values.watch import Visit


async def compile_record(
    ledger: Ledger,
    *,
    request: Request,
    brief: Brief | None,
    outlines: list[Outline],
    steering: list[Steer],
    follow_ups: list[FollowUp],
    report: Report | None,
    visits: Sequence[Visit] = (),
) -> Record:
    pages = PageStore(ledger, names.PLANNING)
    runs = [(outline, run) for outline in outlines if (run := await find_run(outline, ledger))]
    tries: dict[Place, tuple[Subtopic, list[int]]] = {}
    origins: dict[Place, Place] = {}
    for outline, run in runs:
        if outline.edition_of and not outline.visits:
            origins.update(zip(run.chapters, (await origin_of(outline, ledger)).chapters, strict=True))
        for topic, place in zip(outline.sub_topics, run.chapters, strict=True):
            tries.setdefault(place, (topic, []))[1].append(outline.version)
    for latest in (each for each in outlines[-1:] if each not in [outline for outline, _ in runs]):
        for number, topic in enumerate(latest.sub_topics):
            tries[names.research_run(latest).numbered("from", number)] = topic, [latest.version]
    every = [
        await _subtopic(place, origins.get(place, place), topic, versions, pages, ledger)
        for place, (topic, versions) in tries.items()
    ]
    subtopics = [each for each in every if each.status != "not_started" or outlines[-1].version in each.versions]
    summaries = [summary for outline, run in runs if (summary := await _summary(outline, run.summary, ledger))]
    parts: list[SubtopicRecord | SummaryRecord | FollowUp] = [*subtopics, *summaries, *follow_ups]
    named = [name for part in parts for name in _evidence(part.statements)] + list(_notes(subtopics))
    sources = [source for part in parts if not isinstance(part, SummaryRecord) for source in part.sources]
    index = await pages.index(sources if named else [])
    # A file attached to a follow-up is in no subtopic, so its passages come from the answer.
    quoted = {name: passage for each in follow_ups if each.report for name, passage in each.report.passages.items()}
    return Record(
        format=1 if not visits and await _is_format_1(outlines, ledger) else 2,
        request=request,
        brief=brief,
        outlines=outlines,
        steering=steering,
        subtopics=subtopics,
        summaries=summaries,
        follow_ups=follow_ups,
        passages={name: index.cited(name) for name in named if name in index} | quoted,
        usage=await ledger.usage(),
        report=report,
        visits=list(visits),
    )


async def _is_format_1(outlines: list[Outline], ledger: Ledger) -> bool:
    """A session that only format 1 has worked on holds nothing that format 1 lacks."""
    stored = [await ledger.recall(names.research_run(outline).name, Run) for outline in outlines]
    return not any(stored) and all(outline.format == 1 for outline in outlines)


async def _subtopic(
    place: Place, origin: Place, topic: Subtopic, versions: list[int], pages: PageStore, ledger: Ledger
) -> SubtopicRecord:
    """`origin` is where its sources and findings are, which for an edition's chapter is an earlier run."""
    found = await ledger.recall((origin / "search").name, Gathered)
    rated = await ledger.recall((origin / "rate").name, Gathered)
    reflection, dug = await _rounds(origin, ledger)
    findings = await ledger.recall((origin / "integrate").name, Findings)
    draft = await ledger.recall((place / "write").name, Draft)
    result = await result_at(place, ledger)
    has_ratings = result and findings and findings.ratings and not result.error
    sources = result.sources if result and has_ratings else (dug or rated or found or Gathered()).sources
    gap = result.chapter.gap if result else None
    return SubtopicRecord(
        id=topic.id,
        subtopic=topic,
        versions=versions,
        status="gap" if gap else "done" if result else "in_progress" if found else "not_started",
        essentials=found.essentials if found else [],
        queries=found.queries if found else await ledger.recall((origin / "queries").name, list[str]) or [],
        second_queries=dug.queries if dug else [],
        sources=sources,
        dropped=[source.id for source in await pages.refused(sources)],
        reflection=reflection,
        findings=findings.findings if findings else [],
        open_questions=findings.open_questions if findings else [],
        statements=await checks_at(place, ledger),
        steering=_steered(
            {"search": found, "rate": rated, "reflect": reflection, "dig": dug, "integrate": findings, "write": draft}
        ),
        gap=gap,
        error=result.error if result else "",
    )


async def _rounds(place: Place, ledger: Ledger) -> tuple[Reflection | None, Gathered | None]:
    """Stages 8 and 9, with all their rounds as one."""
    reflections, digs = None, None
    for number in count(1):
        if not (reflection := await ledger.recall((names.round_of(place, number) / "reflect").name, Reflection)):
            break
        reflections = reflections.then(reflection) if reflections else reflection
        if dug := await ledger.recall((names.round_of(place, number) / "dig").name, Gathered):
            digs = digs.then(dug) if digs else dug
    return reflections, digs


async def _summary(outline: Outline, place: Place, ledger: Ledger) -> SummaryRecord | None:
    draft = await ledger.recall((place / "summarise").name, Draft)
    if draft is None:
        return None
    return SummaryRecord(
        version=outline.version, statements=await checks_at(place, ledger), steering=_steered({"summarise": draft})
    )


def _steered(results: Mapping[Stage, StageResult | None]) -> dict[Stage, list[str]]:
    return {stage: result.steering for stage, result in results.items() if result and result.steering}


def _evidence(statements: list[Checked]) -> Iterator[str]:
    for judged in filter(None, (each for checked in statements for each in (checked, checked.rewrite))):
        yield from (*judged.claim.passages, *judged.verdict.passages, *judged.verdict.shown)


def _notes(subtopics: list[SubtopicRecord]) -> Iterator[str]:
    for subtopic in subtopics:
        for takeaway in subtopic.reflection.takeaways if subtopic.reflection else []:
            yield from takeaway.passages
        for finding in subtopic.findings:
            yield from (*finding.passages, *finding.opposing)
