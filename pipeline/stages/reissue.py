"""An edition's chapters, from the findings of the report that it gives anew. Nothing is searched for."""

from contextlib import suppress

from pipeline.errors import RequestFailed
from pipeline.ledger.names import Place
from pipeline.ledger.runs import Origin, checks_at, result_at
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.report.length import chapter_words
from pipeline.stages.assignment import Assignment
from pipeline.stages.chapter import DraftChapter
from pipeline.stages.edition import Translations, numbered
from pipeline.stages.integrate import sections_for
from pipeline.stages.rate import worth_reading
from pipeline.stages.verify import verify_draft
from pipeline.stages.watch.update import Update
from pipeline.stages.write import write
from pipeline.values.draft import Draft
from pipeline.values.outline import Subtopic
from pipeline.values.report import Chapter, Counts
from pipeline.values.research import ChapterResult, Findings, Gathered, SectionPlan, Source

TRANSLATE = Task("translate", "write", "fast", Translations)


async def take_over(topic: Subtopic, origin: Origin, job: Assignment) -> tuple[DraftChapter, ChapterResult]:
    """The chapter at the job's place, as material for a summary. Its result has no text, since none is printed."""
    result, ledger = await _researched(topic, job.place, job), job.ctx.ledger
    draft = await ledger.recall((job.place / "write").name, Draft) or Draft()
    if origin.language != job.brief.language:
        draft, result = (
            draft.model_copy(update={"open_questions": []}),
            result.model_copy(update={"open_questions": []}),
        )
    chapter = DraftChapter(topic, Gathered())
    if not result.chapter.gap:
        index = await job.ctx.pages.index(_drawn_on(result))
        chapter = DraftChapter(topic, Gathered(), draft, await checks_at(job.place, ledger), index)
    return chapter, result


async def write_again(
    topic: Subtopic, researched: Place, origin: Origin, job: Assignment, changes: Update | None = None
) -> DraftChapter | ChapterResult:
    """A subtopic that was a gap stays one."""
    result = await _researched(topic, researched, job)
    findings = await job.ctx.ledger.recall((researched / "integrate").name, Findings)
    if result.chapter.gap or not findings:
        return result
    update: dict[str, object] = {"plan": findings.plan or _plan(findings, topic, job)}
    if origin.language != job.brief.language:
        update["open_questions"] = await _translated(findings.open_questions, job)
    findings = findings.model_copy(update=update)
    if changes:
        result, findings = await changes.applied_to(result, findings, job)
        if not findings.plan:
            return DraftChapter(topic, Gathered(sources=result.sources, queries=result.searched))
    sources = _drawn_on(result)
    draft = await write(findings, sources, topic, job, None if changes else researched)
    index = await (await job.as_at(draft)).index(sources)
    gathered = Gathered(
        sources=result.sources, queries=result.searched, cut_short=result.cut_short, left_out=result.left_out
    )
    return DraftChapter(topic, gathered, draft, await verify_draft(draft, index, job), index)


async def _researched(topic: Subtopic, place: Place, job: Assignment) -> ChapterResult:
    """How the research ended, under the edition's name for the subtopic, less the text and the account of its check."""
    result = await result_at(place, job.ctx.ledger)
    if result is None:
        raise LookupError(f"The ledger has lost {place.name}.")
    gap = result.chapter.gap and result.chapter.gap.model_copy(update={"subject": topic.topic})
    chapter, keys = Chapter(topic=topic.topic, gap=gap), [source.key for source in _drawn_on(result)]
    return result.model_copy(update={"chapter": chapter, "drawn_on": keys, "corrections": [], "counts": Counts()})


def _drawn_on(result: ChapterResult) -> list[Source]:
    return [each for each in result.sources if each.key in result.drawn_on] or worth_reading(result.sources)


def _plan(findings: Findings, topic: Subtopic, job: Assignment) -> list[SectionPlan]:
    """Findings of format 1 have none, so they are shared out in order."""
    total = len(findings.findings)
    count = min(sections_for(chapter_words(topic, job.outline, job.brief)), -(-total // 3))
    shares = (list(range(at * total // count, (at + 1) * total // count)) for at in range(count))
    return [SectionPlan(subject=topic.topic, findings=share) for share in shares]


async def _translated(questions: list[str], job: Assignment) -> list[str]:
    """They are checked with the chapter. If they cannot be translated, they are given as they were."""

    async def work() -> list[str]:
        if questions:
            with suppress(RequestFailed):
                preamble = Preamble(language=job.brief.language, sections={"texts": numbered(questions)})
                return list((await ask(TRANSLATE, preamble, job.ctx)).of(questions).values())
        return questions

    return await job.once(job.place / "translate", list[str], work)
