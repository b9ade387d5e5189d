"""Answers a message sent after the report: from the session's sources, by searching further, or with a new outline."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from pipeline.context import Context
from pipeline.ledger.names import subtopic_name, summary_name
from pipeline.planning import revise
from pipeline.prompting.asking import NoEvidence, Preamble, Task, ask, ask_with_sources
from pipeline.prompting.briefing import words_of
from pipeline.prompting.material import PromptMaterial, clip
from pipeline.report.assembly import Assembly
from pipeline.report.citations import cite
from pipeline.sources.index import PassageIndex
from pipeline.sources.pages import keep
from pipeline.stages.assignment import Assignment
from pipeline.stages.rewrite import check
from pipeline.stages.search import QUERIES, Queries
from pipeline.stages.searching import merged, search_all, sendable
from pipeline.stages.statements import Written, check_language, claims_of
from pipeline.values.brief import Brief
from pipeline.values.draft import Draft
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline
from pipeline.values.report import Report
from pipeline.values.research import ChapterResult, Checks, Source
from pipeline.values.usage import Usage, total
from pipeline.values.verdict import Checked

RESULTS = 5
_REMEMBERED = 3


class Intent(BaseModel):
    wants: Literal["answer", "research"]
    question: str = Field(max_length=600)


class Routing(Queries, Intent):
    pass


class Reply(BaseModel):
    sufficient: bool
    answer: list[Written] = Field(max_length=6)
    caveat: list[Written] = Field(max_length=1)


ROUTE = Task("route", "follow_up", "fast", Routing)
ANSWER = Task("follow_up", "follow_up", "reasoning", Reply, material_tokens=10_000)


async def follow_up(
    key: str, message: str, brief: Brief, outline: Outline, earlier: list[FollowUp], ctx: Context
) -> FollowUp | Outline:
    """`key` names the message, so that asking again pays for nothing. An outline awaits approval like any other."""
    # A figure that the message gives may be repeated in the answer, like one from the brief.
    asked = brief.model_copy(update={"replies": [*brief.replies, message]})
    job = Assignment(asked, outline, ctx, f"follow-up/{key}", steers=await ctx.steering())
    before = await keep(ctx.ledger, f"{job.name}/usage", Usage, total((await ctx.ledger.usage()).values()))
    preamble = await _preamble(message, earlier, replace(job, brief=brief))
    routing = await ctx.ledger.once(f"{job.name}/route", Routing, lambda: ask(ROUTE, preamble, ctx))
    if routing.wants == "research":
        return await revise(brief, outline, [message], ctx)
    preamble = preamble.plus(question=[{"text": routing.question or message}])
    queries = sendable([*routing.queries, message], words_of(job.brief))[:QUERIES]

    async def answer(step: str, sources: list[Source], partly: bool) -> tuple[Report | None, list[Checked]]:
        attempt, index = replace(job, name=f"{job.name}/{step}"), await job.index(sources)
        draft = await attempt.stage("follow_up", Draft, lambda job: _write(preamble, queries, index, partly, job))
        checked = await check(draft, index, attempt)
        return await _report(message, draft, checked, index, before, job), checked

    async def work() -> FollowUp:
        stored = await _stored_sources(earlier, job)
        report, checked = await answer("stored", stored, partly=False)
        if report:
            return FollowUp(question=message, report=report, searched=[], statements=checked)
        searches = await search_all(job.name, queries, RESULTS, await job.scope(), "follow_up", ctx)
        searches.require_any()
        found = merged(searches.results)
        report, checked = await answer("searched", stored + found, partly=True)
        return FollowUp(question=message, report=report, searched=queries, sources=found, statements=checked)

    return await ctx.ledger.once(job.name, FollowUp, work)


async def _preamble(message: str, earlier: list[FollowUp], job: Assignment) -> Preamble:
    """The summary and the last exchanges, so that "the second option" or "why?" can be understood."""
    share = job.ctx.model.input_budget // 24
    summary = await job.ctx.ledger.recall(f"{summary_name(job.outline)}/rewrite", Checks) or Checks()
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
    """Those rated low come too, since they were rated for another question."""
    ledger, sources = job.ctx.ledger, []
    for topic in job.outline.sub_topics:
        if outcome := await ledger.recall(f"{await subtopic_name(topic, job.outline, ledger)}/outcome", ChapterResult):
            sources += outcome.sources
    found = [source for each in earlier for source in each.sources]
    return [*await job.ctx.pages.add(job.ctx.materials), *sources, *found]


async def _write(preamble: Preamble, queries: list[str], index: PassageIndex, partly: bool, job: Assignment) -> Draft:
    """`partly` accepts an answer that its writer thinks incomplete, once there is nowhere else to look."""

    def check_reply(reply: Reply, material: PromptMaterial) -> None:
        check_language(reply, job.brief.language)

    try:
        reply, material = await ask_with_sources(
            ANSWER, preamble, index, lambda each: each.show_relevant(queries), job.ctx, check_reply
        )
    except NoEvidence:
        return Draft()
    if not (reply.sufficient or partly):
        return Draft()
    caveats = claims_of(reply.caveat, material)
    return Draft(
        answer=claims_of(reply.answer, material, advice=job.brief.kind == "decision"),
        caveat=caveats[0] if caveats else None,
    )


async def _report(
    message: str, draft: Draft, checked: list[Checked], index: PassageIndex, before: Usage, job: Assignment
) -> Report | None:
    assembly = Assembly(checked, index)
    summary = assembly.summary(draft)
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
        corrections=assembly.corrections(""),
        counts=assembly.counts(),
        usage=Usage(**{name: getattr(now, name) - getattr(before, name) for name in Usage.model_fields}),
        sources=sources,
        passages=passages,
    )
