"""Compiles the research record from the ledger, at any moment of a session and without a paid call."""

from collections.abc import Iterator, Mapping

from pipeline.ledger.names import subtopic_name, summary_name
from pipeline.ledger.once import Ledger
from pipeline.sources.pages import PageStore
from pipeline.values.brief import Brief, Request
from pipeline.values.draft import Draft
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline, Steer, Subtopic
from pipeline.values.record import Record, SubtopicRecord, SummaryRecord
from pipeline.values.report import Report
from pipeline.values.research import ChapterResult, Checks, Findings, Gathered, Reflection, StageResult
from pipeline.values.usage import Stage
from pipeline.values.verdict import Checked


async def compile_record(
    ledger: Ledger,
    *,
    request: Request,
    brief: Brief | None,
    outlines: list[Outline],
    steering: list[Steer],
    follow_ups: list[FollowUp],
    report: Report | None,
) -> Record:
    pages = PageStore(ledger)
    tries: dict[str, tuple[Subtopic, list[int]]] = {}
    for outline in outlines:
        for topic in outline.sub_topics:
            tries.setdefault(await subtopic_name(topic, outline, ledger), (topic, []))[1].append(outline.version)
    every = [await _subtopic(name, topic, versions, pages, ledger) for name, (topic, versions) in tries.items()]
    subtopics = [each for each in every if each.status != "not_started" or outlines[-1].version in each.versions]
    summaries = [summary for outline in outlines if (summary := await _summary(outline, ledger))]

    parts: list[SubtopicRecord | SummaryRecord | FollowUp] = [*subtopics, *summaries, *follow_ups]
    named = [name for part in parts for name in _evidence(part.statements)] + list(_notes(subtopics))
    sources = [source for part in parts if not isinstance(part, SummaryRecord) for source in part.sources]
    index = await pages.index(sources if named else [])
    # A file attached to a follow-up is in no subtopic, so its passages come from the answer.
    quoted = {name: passage for each in follow_ups if each.report for name, passage in each.report.passages.items()}
    return Record(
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
    )


async def _subtopic(
    name: str, topic: Subtopic, versions: list[int], pages: PageStore, ledger: Ledger
) -> SubtopicRecord:
    found = await ledger.recall(f"{name}/search", Gathered)
    rated = await ledger.recall(f"{name}/rate", Gathered)
    reflection = await ledger.recall(f"{name}/reflect", Reflection)
    dug = await ledger.recall(f"{name}/dig", Gathered)
    findings = await ledger.recall(f"{name}/integrate", Findings)
    draft = await ledger.recall(f"{name}/write", Draft)
    outcome = await ledger.recall(f"{name}/outcome", ChapterResult)
    sources = (dug or rated or found or Gathered()).sources
    gap = outcome.chapter.gap if outcome else None
    return SubtopicRecord(
        id=topic.id,
        subtopic=topic,
        versions=versions,
        status="gap" if gap else "done" if outcome else "in_progress" if found else "not_started",
        queries=found.queries if found else await ledger.recall(f"{name}/queries", list[str]) or [],
        second_queries=dug.queries if dug else [],
        sources=sources,
        dropped=[source.id for source in await pages.refused(sources)],
        reflection=reflection,
        findings=findings.findings if findings else [],
        open_questions=findings.open_questions if findings else [],
        statements=await _statements(name, ledger),
        steering=_steered(
            {"search": found, "rate": rated, "reflect": reflection, "dig": dug, "integrate": findings, "write": draft}
        ),
        gap=gap,
        error=outcome.error if outcome else "",
    )


async def _summary(outline: Outline, ledger: Ledger) -> SummaryRecord | None:
    name = summary_name(outline)
    draft = await ledger.recall(f"{name}/summarise", Draft)
    if draft is None:
        return None
    return SummaryRecord(
        version=outline.version, statements=await _statements(name, ledger), steering=_steered({"summarise": draft})
    )


async def _statements(name: str, ledger: Ledger) -> list[Checked]:
    checks = await ledger.recall(f"{name}/rewrite", Checks) or await ledger.recall(f"{name}/verify", Checks)
    return checks.statements if checks else []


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
