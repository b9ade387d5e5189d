"""Stages 6 to 14: from an approved outline to the report."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from pipeline.context import Context
from pipeline.errors import NothingFound, RequestFailed
from pipeline.ledger import names
from pipeline.ledger.concurrency import both, together
from pipeline.ledger.once import keep
from pipeline.ledger.runs import Run, origin_of, result_at, start_run
from pipeline.ledger.spending import spent
from pipeline.report.building import build_report
from pipeline.report.length import stands_alone
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.chapter import DraftChapter, failed_chapter, finish_chapter
from pipeline.stages.dig import dig, rounds_of
from pipeline.stages.integrate import integrate
from pipeline.stages.quick import answer_quickly
from pipeline.stages.rate import rate, with_ratings, worth_reading
from pipeline.stages.reflect import reflect
from pipeline.stages.reissue import take_over, write_again
from pipeline.stages.rewrite import rewrite
from pipeline.stages.search import gather_sources
from pipeline.stages.searching import can_search, withdrawn
from pipeline.stages.summarise import summarise
from pipeline.stages.verify import verify_draft
from pipeline.stages.watch.update import updates_of
from pipeline.stages.write import write
from pipeline.values.brief import Brief
from pipeline.values.draft import Draft
from pipeline.values.outline import Outline, Subtopic
from pipeline.values.progress import SUMMARY, Progress
from pipeline.values.report import DroppedSource, Report
from pipeline.values.research import ChapterResult, Gathered, Reflection
from pipeline.values.verdict import Checked

Drafting = Callable[[], Awaitable[DraftChapter | ChapterResult]]


async def research(brief: Brief, outline: Outline, ctx: Context) -> Report:
    """Running it again pays only for what is not in the ledger yet. Raises `NothingFound` if no subtopic has text."""
    ctx = ctx.for_run(names.research_run(outline))
    brief = outline.applied_to(brief)
    if outline.edition_of:
        return await _edition(brief, outline, ctx)
    if not can_search(outline.scope, outline.connected, ctx):
        raise NothingFound([], ["no_sources"], withdrawn(outline.connected, outline.scope, ctx))
    run = await start_run(brief, outline, ctx.materials, ctx.ledger, ctx.excluded_sites)
    topics = outline.sub_topics
    jobs = [Assignment(brief, outline, ctx, place, topic.id) for topic, place in zip(topics, run.chapters, strict=True)]
    if outline.shape.length == "quick":
        result, draft, checked = await answer_quickly(topics[0], jobs[0])
        return await _report(draft, checked, [result], jobs[0])

    works = [partial(research_subtopic, topic, each) for topic, each in zip(topics, jobs, strict=True)]
    return await _write_up(works, jobs, Assignment(brief, outline, ctx, run.summary, SUMMARY))


async def _edition(brief: Brief, outline: Outline, ctx: Context) -> Report:
    """A summary alone takes over the chapters. An update, or any other edition, writes them from their findings."""
    origin, topics = await origin_of(outline, ctx.ledger), outline.sub_topics
    alone = stands_alone(outline, brief) and not outline.visits
    places = origin.chapters if alone else [names.edition_chapter(outline, at) for at, _ in enumerate(topics, 1)]
    run = await keep(ctx.ledger, ctx.run.name, Run, Run(chapters=places, summary=names.summary(outline)))
    jobs = [Assignment(brief, outline, ctx, place, topic.id) for topic, place in zip(topics, run.chapters, strict=True)]
    job = Assignment(brief, outline, ctx, run.summary, SUMMARY)
    if not alone:
        updates = await updates_of(outline, origin, ctx) if outline.visits else [None] * len(topics)
        each = zip(topics, origin.chapters, jobs, updates, strict=True)
        works = [partial(write_again, topic, at, origin, its, update) for topic, at, its, update in each]
        return await _write_up(works, jobs, job)
    taken = together(take_over(topic, origin, its) for topic, its in zip(topics, jobs, strict=True))
    chapters, results = zip(*await taken, strict=True)
    for topic, result in zip(topics, results, strict=True):
        ctx.progress(
            Progress(part=topic.id, stage="gap" if result.chapter.gap else "done", sources=len(result.drawn_on))
        )
    draft, checked = await _summarise(list(chapters), job)
    return await _report(draft, checked, list(results), job)


async def _write_up(works: Sequence[Drafting], jobs: list[Assignment], job: Assignment) -> Report:
    """The summary starts on the chapters' first verdicts, while what they flagged is being rewritten."""
    parts = zip(job.outline.sub_topics, works, jobs, strict=True)
    drafts = [asyncio.ensure_future(_draft(topic, work, each)) for topic, work, each in parts]
    try:
        results, (draft, checked) = await both(together(map(_finish, drafts, jobs)), _summary(together(drafts), job))
    finally:
        # If the run is cancelled before anything awaits the drafts, they would go on alone.
        for each in drafts:
            each.cancel()
        await asyncio.wait(drafts)
    return await _report(draft, checked, results, job)


async def research_subtopic(topic: Subtopic, job: Assignment) -> DraftChapter:
    found = await gather_sources(topic, job)
    rated = await rate(found, topic, job)
    gathered, reflection = await _deepen(found.then(rated), topic, job)
    findings = await integrate(gathered, reflection, topic, job)
    sources = with_ratings(gathered.sources, findings.ratings, await job.ctx.pages.index(gathered.sources))
    gathered = gathered.model_copy(update={"sources": sources})
    if not findings.findings:
        return DraftChapter(topic, gathered)
    draft = await write(findings, worth_reading(sources), topic, job)
    index = await (await job.as_at(draft)).index(worth_reading(sources))
    return DraftChapter(topic, gathered, draft, await verify_draft(draft, index, job), index)


async def _deepen(gathered: Gathered, topic: Subtopic, job: Assignment) -> tuple[Gathered, Reflection]:
    """Stages 8 and 9, which a thorough report repeats for as long as they find something new."""
    reflections = Reflection()
    for number in range(1, rounds_of(job.outline.shape) + 1):
        this_round = replace(job, place=names.round_of(job.place, number))
        reflection = await reflect(gathered, topic, this_round)
        dug = await dig(reflection.leads, gathered, topic, this_round)
        found_more = len(dug.sources) > len(gathered.sources)
        gathered, reflections = gathered.after(reflection).then(dug), reflections.then(reflection)
        if not found_more:
            break
    return gathered, reflections


async def _draft(topic: Subtopic, work: Drafting, job: Assignment) -> DraftChapter | ChapterResult:
    """A chapter that has ended as a gap is not tried again within its run."""
    if (result := await result_at(job.place, job.ctx.ledger)) and result.chapter.gap:
        return result
    try:
        chapter = await work()
    except RequestFailed as error:
        return await failed_chapter(topic, error, job)
    if result is None or isinstance(chapter, ChapterResult):
        return chapter
    # The steering that kept some sources out of a finished chapter may have ended since.
    index = await job.ctx.pages.index(source for source in result.sources if source.key in result.drawn_on)
    return replace(chapter, index=index)


async def _finish(draft: Awaitable[DraftChapter | ChapterResult], job: Assignment) -> ChapterResult:
    return await finish_chapter(await draft, job)


async def _summary(
    drafts: Awaitable[list[DraftChapter | ChapterResult]], job: Assignment
) -> tuple[Draft, list[Checked]]:
    return await _summarise([each for each in await drafts if isinstance(each, DraftChapter)], job)


async def _summarise(written: list[DraftChapter], job: Assignment) -> tuple[Draft, list[Checked]]:
    by_topic = {each.topic: each.passed for each in written}
    passed = {topic.topic: by_topic.get(topic, []) for topic in job.outline.sub_topics}
    if not any(passed.values()):
        return Draft(), []
    index = PassageIndex.of_all([each.index for each in written if each.index])
    draft = await summarise(passed, [text for each in written for text in each.open_questions], index, job)
    said = [statement for each in written for statement in each.passed]
    return draft, await rewrite(await verify_draft(draft, index, job), index, job, summary_of=said)


async def _report(draft: Draft, checked: list[Checked], results: list[ChapterResult], job: Assignment) -> Report:
    ctx, missed = job.ctx, dict.fromkeys(each for result in results for each in result.left_out)
    if all(result.chapter.gap for result in results):
        reasons = [result.chapter.gap.reason for result in results if result.chapter.gap]
        raise NothingFound([query for result in results for query in result.searched], reasons, missed)
    sources = [source for result in results for source in result.sources]
    drawn_on = {key for result in results for key in result.drawn_on}
    index = await ctx.pages.index(source for source in sources if source.key in drawn_on)
    usage = await spent(ctx.ledger)
    report = build_report(
        job.brief,
        job.outline,
        draft,
        checked,
        results,
        index,
        today=ctx.today,
        models=ctx.model.names,
        usage=usage,
        excluded=ctx.excluded_sites,
    )
    if not report.sources:
        raise NothingFound([query for result in results for query in result.searched], ["unconfirmed"], missed)
    cited = {source.id for source in report.sources}
    refused = await ctx.pages.refused(source for source in sources if source.id not in cited)
    ctx.progress(Progress(part=SUMMARY, stage="done", sources=len(cited)))
    dropped = [DroppedSource(url=source.url, title=source.title) for source in refused]
    return report.model_copy(update={"dropped": dropped, "left_out": [*ctx.left_out, *missed]})
