"""The short way for `quick:`: search, write while the sources are rated, and verify."""

from pipeline.errors import RequestFailed
from pipeline.ledger.concurrency import both
from pipeline.ledger.once import keep
from pipeline.ledger.runs import result_at
from pipeline.report.assembly import Assembly
from pipeline.stages.answer import QUICK_ANSWER, write_answer
from pipeline.stages.assignment import Assignment
from pipeline.stages.chapter import failed_chapter, finish_chapter, gap_result
from pipeline.stages.rate import rate, worth_reading
from pipeline.stages.rewrite import rewrite
from pipeline.stages.search import gather_sources
from pipeline.stages.verify import verify_draft
from pipeline.values.draft import Draft
from pipeline.values.outline import Subtopic
from pipeline.values.report import Chapter
from pipeline.values.research import ChapterResult, Checks, Gathered
from pipeline.values.verdict import Checked


async def answer_quickly(topic: Subtopic, job: Assignment) -> tuple[ChapterResult, Draft, list[Checked]]:
    """The result has the sources and no text: the draft and its verdicts are the summary's."""
    if (result := await result_at(job.place, job.ctx.ledger)) and result.chapter.gap:
        return result, Draft(), []
    try:
        result, draft, checked = await _answer(topic, job)
    except RequestFailed as error:
        result, draft, checked = await failed_chapter(topic, error, job), Draft(), []
    return await finish_chapter(result, job), draft, checked


async def _answer(topic: Subtopic, job: Assignment) -> tuple[ChapterResult, Draft, list[Checked]]:
    found = await gather_sources(topic, job)

    async def write(job: Assignment) -> Draft:
        queries, index = [job.brief.request.question, *found.queries], await job.index(found.sources)
        return await write_answer(QUICK_ANSWER, job.preamble(), queries, index, job, partly=True)

    rated, draft = await both(_rate(found, topic, job), job.stage("write", Draft, write, len(found.sources)))
    gathered = found.then(rated)
    index = await (await job.as_at(draft)).index(worth_reading(gathered.sources))
    if not (draft.answer and index.sources):
        return gap_result(topic, gathered, "not_found", job), Draft(), []
    checked = await verify_draft(draft, index, job)
    if checked[0].verdict.passed:
        await keep(job.ctx.ledger, (job.place / "rewrite").name, Checks, Checks(statements=checked))
    else:
        checked = await rewrite(checked, index, job, summary_of=[])
    result = gap_result(topic, gathered, "unconfirmed", job)
    if Assembly(checked, index).summary(draft).answer:
        result = result.model_copy(update={"chapter": Chapter(topic=topic.topic), "drawn_on": index.keys})
    return result, draft, checked


async def _rate(found: Gathered, topic: Subtopic, job: Assignment) -> Gathered:
    """The answer is being paid for already, so it is checked even if its sources cannot be rated."""
    try:
        return await rate(found, topic, job)
    except RequestFailed:
        return Gathered(sources=found.sources, failed=True)
