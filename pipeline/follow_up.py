"""Answers a message sent after the report: from the session's sources, by searching further, or with a new outline."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.once import keep
from pipeline.ledger.runs import find_run, result_at
from pipeline.planning import revise
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.material import clip
from pipeline.report.assembly import Assembly
from pipeline.report.citations import cite
from pipeline.report.exclusion import without_sites
from pipeline.sources.index import PassageIndex
from pipeline.stages.answer import FOLLOW_UP, write_answer
from pipeline.stages.assignment import Assignment
from pipeline.stages.rate import rate, worth_reading
from pipeline.stages.rewrite import rewrite
from pipeline.stages.search import Queries
from pipeline.stages.searching import merged, search_all, sendable
from pipeline.stages.verify import verify_draft
from pipeline.values.brief import Brief
from pipeline.values.draft import Draft
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline, Subtopic
from pipeline.values.report import Report
from pipeline.values.research import Checks, Gathered, Source
from pipeline.values.usage import Usage, total
from pipeline.values.verdict import Checked

QUERIES = 3
RESULTS = 5
_REMEMBERED = 3


class Intent(BaseModel):
    wants: Literal["answer", "research"]
    question: str = Field(max_length=600)


class Routing(Queries, Intent):
    pass


ROUTE = Task("route", "follow_up", "fast", Routing)


async def route(
    key: str, message: str, brief: Brief, outline: Outline, earlier: list[FollowUp], ctx: Context
) -> Routing:
    """A follow-up's first call, which may be made ahead of it."""
    place = names.follow_up_run(key)
    job = Assignment(brief, outline, ctx.for_run(place), place)
    await _usage_before(job)
    preamble = await _preamble(message, earlier, job)
    return await job.once(place / "route", Routing, lambda: ask(ROUTE, preamble, ctx))


async def follow_up(
    key: str,
    message: str,
    brief: Brief,
    outline: Outline,
    earlier: list[FollowUp],
    ctx: Context,
    proposed: Outline | None = None,
) -> FollowUp | Outline:
    """`key` names the message, so that asking again pays for nothing. An outline awaits approval like any other.

    It builds on `proposed`, if a later version than the report's is waiting.
    """
    place = names.follow_up_run(key)
    # A figure that the message gives may be repeated in the answer, like one from the brief.
    asked = brief.model_copy(update={"replies": [*brief.replies, message]})
    job = Assignment(asked, outline, ctx.for_run(place), place, steers=await ctx.steering())
    routing, before = await route(key, message, brief, outline, earlier, ctx), await _usage_before(job)
    if routing.wants == "research":
        return await revise(brief, proposed or outline, [message], ctx)
    preamble = await _preamble(message, earlier, replace(job, brief=brief))
    preamble = preamble.plus(question=[{"text": routing.question or message}])
    queries = sendable([*routing.queries, message], job.people_wrote)[:QUERIES]

    async def answer(step: Literal["stored", "searched"], sources: list[Source]) -> tuple[Report | None, list[Checked]]:
        attempt, index = replace(job, place=place / step), await job.index(sources)
        draft = await attempt.stage(
            "follow_up", Draft, lambda job: write_answer(FOLLOW_UP, preamble, queries, index, job, step == "searched")
        )
        checked = await rewrite(await verify_draft(draft, index, attempt), index, attempt, summary_of=[])
        return await _report(message, draft, checked, index, before, job), checked

    async def work() -> FollowUp:
        stored = await _stored_sources(earlier, job)
        report, checked = await answer("stored", worth_reading(stored))
        if report:
            return FollowUp(question=message, report=report, searched=[], statements=checked)
        searches = await search_all(place, queries, RESULTS, await job.scope(), "follow_up", job.ctx)
        searches.require_any()
        found = await _rated(merged(searches.results), stored, routing.question or message, queries, job)
        # What was just read takes the place of the same page's older text.
        fresh = {source.id for source in found if not source.excerpt_only}
        sources = [*(source for source in stored if source.id not in fresh), *found]
        report, checked = await answer("searched", worth_reading(sources))
        return FollowUp(question=message, report=report, searched=queries, sources=found, statements=checked)

    return await job.once(place, FollowUp, work)


async def _usage_before(job: Assignment) -> Usage:
    ledger = job.ctx.ledger
    return await keep(ledger, (job.place / "usage").name, Usage, total((await ledger.usage()).values()))


async def _preamble(message: str, earlier: list[FollowUp], job: Assignment) -> Preamble:
    """The summary and the last exchanges, so that "the second option" or "why?" can be understood."""
    ledger, share = job.ctx.ledger, job.ctx.model.input_budget // 24
    run = await find_run(job.outline, ledger)
    summary = (await ledger.recall((run.summary / "rewrite").name, Checks) if run else None) or Checks()
    said = [("", [each.kept.claim.wording for each in summary.statements if each.kept])]
    for each in earlier[-_REMEMBERED:]:
        said.append((each.question, [line.text for line in each.report.summary.answer] if each.report else []))
    return job.preamble().plus(
        conversation=[
            {"asked": clip(asked, share // 3), "said": clip(" ".join(lines), share)} for asked, lines in said
        ],
        message=[{"text": clip(message, 2 * share)}],
    )


async def _stored_sources(earlier: list[FollowUp], job: Assignment) -> list[Source]:
    """Newest first, and one text of each page. A page that any chapter thought worth reading counts as such."""
    run = await find_run(job.outline, job.ctx.ledger)
    results = [await result_at(place, job.ctx.ledger) for place in run.chapters] if run else []
    researched = [
        source
        for result in filter(None, results)
        for source in result.sources
        # One that its chapter did not draw on was rated low, or ruled out by steering.
        if source.key in result.drawn_on or not result.drawn_on or not worth_reading([source])
    ]
    found = [source for each in reversed(earlier) for source in each.sources]
    sources = merged([[*worth_reading([*found, *researched]), *found, *researched]])
    own = await job.ctx.pages.add(job.ctx.materials)
    return [*own, *(source for source in sources if source.id not in {each.id for each in own})]


async def _rated(
    found: list[Source], stored: list[Source], question: str, queries: list[str], job: Assignment
) -> list[Source]:
    """A page that was rated low is rated again for this question. Any other keeps what is known of it."""
    known = {source.id: source.rating for source in worth_reading(stored)}
    low = [source for source in found if source.id not in known and source.id in {each.id for each in stored}]
    topic = Subtopic(topic=question, explain="", priority="low")
    again = worth_reading((await rate(Gathered(sources=low, queries=queries), topic, job)).sources) if low else []
    others = [source.model_copy(update={"rating": known.get(source.id)}) for source in found if source not in low]
    return [*others, *(source for source in again if source.rating)]


async def _report(
    message: str, draft: Draft, checked: list[Checked], index: PassageIndex, before: Usage, job: Assignment
) -> Report | None:
    assembly = Assembly(checked, index)
    summary, _ = without_sites(assembly.summary(draft), [], index, job.ctx.excluded_sites)
    if not summary.answer:
        return None
    sources, passages = cite(summary, [], index)
    now = total((await job.ctx.ledger.usage()).values())
    return Report(
        title=clip(" ".join(message.split()), 80),
        question=message,
        kind="fact",
        language=job.brief.language,
        written_on=job.ctx.today,
        models=job.ctx.model.names,
        summary=summary,
        left_out=job.ctx.left_out,
        corrections=assembly.corrections(""),
        counts=assembly.counts(),
        usage=Usage(**{name: getattr(now, name) - getattr(before, name) for name in Usage.model_fields}),
        sources=sources,
        passages=passages,
    )
