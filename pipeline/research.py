"""Stages 6 to 14: from an approved outline to the report."""

from typing import Literal

from pipeline.checking.figures import unsupported_figures
from pipeline.checking.links import foreign_urls
from pipeline.checking.quotes import foreign_quotations
from pipeline.concurrency import together
from pipeline.context import Context
from pipeline.errors import NothingFound, RequestFailed
from pipeline.ledger.names import subtopic_name, summary_name
from pipeline.prompting.asking import NoEvidence
from pipeline.prompting.briefing import words_of
from pipeline.report.assembly import Assembly
from pipeline.report.citations import cite
from pipeline.stages.assignment import Assignment
from pipeline.stages.dig import dig
from pipeline.stages.integrate import integrate
from pipeline.stages.rate import rate, worth_reading
from pipeline.stages.reflect import reflect
from pipeline.stages.rewrite import check
from pipeline.stages.search import gather_sources
from pipeline.stages.summarise import summarise
from pipeline.stages.write import write
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Subtopic
from pipeline.values.progress import SUMMARY, Progress
from pipeline.values.report import Chapter, Counts, DroppedSource, Gap, Report
from pipeline.values.research import ChapterResult, Gathered
from pipeline.values.usage import total

Reason = Literal["not_found", "unconfirmed", "failed", "cut_short"]

_MOST_TELLING_FIRST: tuple[Reason, ...] = ("cut_short", "failed", "unconfirmed", "not_found")


async def research(brief: Brief, outline: Outline, ctx: Context) -> Report:
    """Running it again pays only for what is not in the ledger yet. Raises `NothingFound` if no subtopic has text."""
    outcomes = await together(_outcome(topic, brief, outline, ctx) for topic in outline.sub_topics)
    chapters = [outcome.chapter for outcome in outcomes]
    if all(chapter.gap for chapter in chapters):
        raise _nothing_found(outcomes)

    job = Assignment(brief, outline, ctx, summary_name(outline), SUMMARY)
    sources = [source for outcome in outcomes for source in outcome.sources]
    drawn_on = {key for outcome in outcomes for key in outcome.drawn_on}
    index = await ctx.pages.index(source for source in sources if source.key in drawn_on)
    draft = await summarise(chapters, index, job)
    assembly = Assembly(await check(draft, index, job), index)
    summary = assembly.summary(draft)
    cited, passages = cite(summary, chapters, index)
    refused = await ctx.pages.refused(each for each in sources if each.id not in {source.id for source in cited})
    ctx.progress(Progress(part=SUMMARY, stage="done", sources=len(cited)))
    return Report(
        title=outline.main_topic,
        question=brief.request.question,
        kind=brief.kind,
        language=brief.language,
        written_on=ctx.today,
        models=ctx.model.names,
        assumptions=brief.assumptions,
        summary=summary,
        chapters=chapters,
        open_questions=list({gap.subject: gap for each in outcomes for gap in each.open_questions}.values()),
        dropped=[DroppedSource(url=source.url, title=source.title) for source in refused],
        cut_short=any(outcome.cut_short for outcome in outcomes),
        corrections=[*assembly.corrections(""), *(each for outcome in outcomes for each in outcome.corrections)],
        counts=_sum([assembly.counts(), *(outcome.counts for outcome in outcomes)]),
        usage=total((await ctx.ledger.usage()).values()),
        sources=cited,
        passages=passages,
    )


async def research_subtopic(topic: Subtopic, job: Assignment) -> ChapterResult:
    found = await gather_sources(topic, job)
    rated = await rate(found, topic, job)
    reflection = await reflect(worth_reading(rated.sources), found.queries, topic, job)
    dug = await dig(reflection.leads, rated.sources, topic, job)
    sources, searched = worth_reading(dug.sources), list(dict.fromkeys(found.queries + dug.queries))
    findings = await integrate(sources, searched, reflection, topic, job)

    cut_short = any(stage.cut_short for stage in (found, rated, reflection, dug))
    chapter = _gap(topic, "cut_short" if cut_short else "not_found", searched)
    outcome = ChapterResult(
        version=job.outline.version, chapter=chapter, sources=dug.sources, searched=searched, cut_short=cut_short
    )
    if not findings.findings:
        return outcome

    draft = await write(findings.findings, sources, topic, job)
    index = await (await job.as_at(draft)).index(sources)
    assembly = Assembly(await check(draft, index, job), index)
    sections = assembly.sections(draft.sections)
    return outcome.model_copy(
        update={
            "chapter": Chapter(topic=topic.topic, sections=sections)
            if sections
            else _gap(topic, "unconfirmed", searched),
            "open_questions": _open(findings.open_questions, cut_short, job.brief) if sections else [],
            "corrections": assembly.corrections(topic.topic),
            "counts": assembly.counts(),
            "drawn_on": index.keys,
        }
    )


async def _outcome(topic: Subtopic, brief: Brief, outline: Outline, ctx: Context) -> ChapterResult:
    job = Assignment(brief, outline, ctx, await subtopic_name(topic, outline, ctx.ledger), topic.id)

    async def work() -> ChapterResult:
        try:
            return await research_subtopic(topic, job)
        except RequestFailed as error:
            found = await ctx.ledger.recall(f"{job.name}/search", Gathered) or Gathered()
            chapter = _gap(topic, "not_found" if isinstance(error, NoEvidence) else "failed", found.queries)
            return ChapterResult(
                version=outline.version,
                chapter=chapter,
                sources=found.sources,
                searched=found.queries,
                error=str(error),
            )

    outcome = await ctx.ledger.once(f"{job.name}/outcome", ChapterResult, work)
    stage: Literal["done", "gap"] = "gap" if outcome.chapter.gap else "done"
    ctx.progress(Progress(part=topic.id, stage=stage, sources=len(worth_reading(outcome.sources))))
    return outcome


def _gap(topic: Subtopic, reason: Reason, searched: list[str]) -> Chapter:
    return Chapter(topic=topic.topic, gap=Gap(reason=reason, subject=topic.topic, searched=searched))


def _open(questions: list[str], cut_short: bool, brief: Brief) -> list[Gap]:
    """No passage backs an open question, so one that carries a figure, address or quotation stays in the record."""
    words = [words_of(brief)]
    return [
        Gap(reason="cut_short" if cut_short else "not_found", subject=text)
        for text in map(str.strip, questions)
        if text
        and not (foreign_urls(text, words) or unsupported_figures(text, words) or foreign_quotations(text, words))
    ]


def _nothing_found(outcomes: list[ChapterResult]) -> NothingFound:
    reasons = {outcome.chapter.gap.reason for outcome in outcomes if outcome.chapter.gap}
    searched = dict.fromkeys(query for outcome in outcomes for query in outcome.searched)
    return NothingFound(list(searched), next(reason for reason in _MOST_TELLING_FIRST if reason in reasons))


def _sum(counts: list[Counts]) -> Counts:
    return Counts(**{name: sum(getattr(each, name) for each in counts) for name in Counts.model_fields})
