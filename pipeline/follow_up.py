"""Answers a message sent after the report: from the session's sources, by searching further, or with a new outline."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.concurrency import both
from pipeline.ledger.runs import find_run, result_at
from pipeline.ledger.spending import spent, spent_before
from pipeline.planning import plan_edition, revise
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.material import clip
from pipeline.report.assembly import Assembly
from pipeline.report.citations import cite
from pipeline.report.exclusion import without_sites
from pipeline.report.wording.catalogue import primary
from pipeline.sources.index import PassageIndex
from pipeline.sources.scope import narrowed
from pipeline.sources.wishes import only_rules_out_web
from pipeline.stages.answer import FOLLOW_UP, write_answer
from pipeline.stages.assignment import Assignment
from pipeline.stages.compute import compute_over_tables
from pipeline.stages.conversation import Exchange, exchanges, without_connected
from pipeline.stages.in_use import scope_now
from pipeline.stages.rate import rate, worth_reading
from pipeline.stages.rewrite import rewrite
from pipeline.stages.search import Queries
from pipeline.stages.searching import merged, search_all, search_attached, search_connected, sendable, withdrawn
from pipeline.stages.verify import verify_draft
from pipeline.values.brief import Brief
from pipeline.values.draft import Draft
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline, Scope, Steer, Subtopic
from pipeline.values.report import LeftOut, Report
from pipeline.values.research import Gathered, Source
from pipeline.values.usage import Usage
from pipeline.values.verdict import Checked

QUERIES = 3
RESULTS = 5


class Intent(BaseModel):
    wants: Literal["answer", "research", "reshape"]
    question: str = Field(max_length=600)
    language: str = Field("", max_length=20)


class Routing(Queries, Intent):
    pass


ROUTE = Task("route", "follow_up", "fast", Routing)


async def route(
    key: str, message: str, brief: Brief, outline: Outline, earlier: list[FollowUp], ctx: Context
) -> Routing:
    """A follow-up's first call, which may be made ahead of it."""
    place = names.follow_up_run(key)
    job = Assignment(outline.applied_to(brief), outline, ctx.for_run(place), place)
    await spent_before(place, ctx.ledger)

    async def work() -> Routing:
        said = await without_connected(await exchanges(earlier, job), earlier, job)
        return await ask(ROUTE, _preamble(message, said, job), ctx)

    return await job.once(place / "route", Routing, work)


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

    It builds on `proposed`, if a later version than the report's is waiting. Raises `NoEdition`.
    """
    place, said_now = names.follow_up_run(key), Steer(id=key, text=message)
    if only_rules_out_web(message):
        await scope_now(outline, "follow_up", ctx, said_now)
        return FollowUp(question=message, report=None, searched=[], web=False)
    before = await spent_before(place, ctx.ledger)
    routing, scope = await both(
        route(key, message, brief, outline, earlier, ctx),
        scope_now(outline, "follow_up", ctx, said_now),
    )
    if routing.wants == "reshape" and not proposed:
        return await plan_edition(brief, outline, [message], outline.version + 1, ctx)
    if routing.wants != "answer":
        if proposed and scope != outline.scope:
            proposed = proposed.model_copy(update={"scope": narrowed(proposed.scope, [Scope().with_sources_of(scope)])})
        return await revise(brief, proposed or outline, [message], ctx)
    # A translated edition gives the session a second language, which holds unless the message is in the first.
    if primary(routing.language) != primary(brief.language):
        brief = outline.applied_to(brief)
    # A figure that the message gives may be repeated in the answer, like one from the brief.
    asked = brief.model_copy(update={"replies": [*brief.replies, message]})
    job = Assignment(asked, _for_answers(outline, scope), ctx.for_run(place), place, steers=await ctx.steering())
    said = await exchanges(earlier, job)
    preamble = _preamble(message, said, replace(job, brief=brief))
    preamble = preamble.plus(question=[{"text": routing.question or message}])
    queries = sendable([*routing.queries, message], job.people_wrote)[:QUERIES]
    # The queries were written without what connected sources had said, so that chooses passages here.
    wanted = [*queries, said[-1].said] if outline.connections(scope) else queries

    async def answer(
        step: Literal["stored", "searched"], sources: list[Source], missed: list[LeftOut]
    ) -> tuple[Report | None, list[Checked]]:
        attempt, index = replace(job, place=place / step), await job.index(sources)
        draft = await attempt.stage(
            "follow_up", Draft, lambda job: write_answer(FOLLOW_UP, preamble, wanted, index, job, step == "searched")
        )
        checked = await rewrite(await verify_draft(draft, index, attempt), index, attempt, summary_of=[])
        report = await _report(message, draft, checked, index, before, job)
        return report and report.model_copy(update={"left_out": [*ctx.left_out, *missed]}), checked

    async def work() -> FollowUp:
        # A result may shape web queries, so whoever writes its query sees nothing that a connected source said.
        alone = job.preamble().plus(question=[{"text": routing.question or message}])
        computed = await compute_over_tables(alone, "follow_up", job)
        missed = [*computed.left_out, *withdrawn(outline.connected, scope, ctx)]
        stored = merged([[*computed.sources, *await _stored_sources(message, earlier, job)]])
        report, checked = await answer("stored", worth_reading(stored), missed)
        if report:
            return FollowUp(
                question=message,
                report=report,
                searched=[],
                sources=computed.sources,
                statements=checked,
                left_out=missed,
                web=scope.web,
            )
        steered = await job.scope()
        searches, connected = await both(
            search_all(place, queries, RESULTS, steered, "follow_up", job.ctx),
            search_connected(place, queries, RESULTS, outline.connected, steered, "follow_up", job.ctx),
        )
        if not connected.sources:
            searches.require_any()
        new = [*connected.sources, *merged(searches.results)]
        found = await _rated(new, stored, routing.question or message, queries, job)
        # What was just read takes the place of the same page's older text.
        fresh = {source.id for source in found if not source.excerpt_only}
        sources = [*(source for source in stored if source.id not in fresh), *found]
        missed = list(dict.fromkeys([*missed, *connected.left_out]))
        report, checked = await answer("searched", worth_reading(sources), missed)
        return FollowUp(
            question=message,
            report=report,
            searched=queries if steered.web or outline.connections(steered) else [],
            sources=[*computed.sources, *found],
            statements=checked,
            left_out=missed,
            web=steered.web,
        )

    return await job.once(place, FollowUp, work)


def _for_answers(outline: Outline, scope: Scope) -> Outline:
    """What was asked of an edition, such as its language, is no instruction to whoever answers a question."""
    said = [*outline.earlier_feedback, *outline.feedback]
    return outline.model_copy(update={"scope": scope, "earlier_feedback": said, "feedback": []})


def _preamble(message: str, said: list[Exchange], job: Assignment) -> Preamble:
    share = job.ctx.model.input_budget // 24
    return job.preamble().plus(
        conversation=[{"asked": clip(each.asked, share // 3), "said": clip(each.said, share)} for each in said],
        message=[{"text": clip(message, 2 * share)}],
    )


async def _stored_sources(message: str, earlier: list[FollowUp], job: Assignment) -> list[Source]:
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
    scope = job.outline.scope
    sources = [source for source in sources if scope.uses(source.via, source.site)]
    own = await search_attached(message, scope, "follow_up", job.ctx)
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
        usage=await spent(job.ctx.ledger) - before,
        sources=sources,
        passages=passages,
    )
