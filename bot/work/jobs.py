"""Each kind of job, as calls to the pipeline."""

from typing import assert_never

from bot.conversation.events import Answered, Asked, Drafted, FoundNothing, NotReshaped, Outcome, Reported
from pipeline import planning
from pipeline.context import Context
from pipeline.errors import NoEdition, NothingFound
from pipeline.estimate import estimate
from pipeline.follow_up import follow_up
from pipeline.research import research
from pipeline.values.brief import Brief, Request
from pipeline.values.outline import Outline
from pipeline.values.report import Gap
from storage.session import Job, Session
from storage.store import Store


async def do_job(job: Job, request: Request, session: Session, store: Store, ctx: Context) -> Outcome | None:
    try:
        return await _outcome(job, request, session, store, ctx)
    except NoEdition as refusal:
        return NotReshaped(reason=refusal.reason)


async def _outcome(job: Job, request: Request, session: Session, store: Store, ctx: Context) -> Outcome | None:
    notes = [note.text for note in job.notes]

    async def drafted(brief: Brief, outline: Outline) -> Drafted:
        topics = await planning.still_to_research(brief, outline, ctx)
        expected = estimate(topics, brief, outline, ctx.model, ctx.search, ctx.materials)
        return Drafted(brief=brief, outline=outline, estimate=expected.usage, minutes=expected.minutes)

    if job.kind == "clarify":
        return Asked(
            request=request, clarification=await planning.clarify(request, ctx, [note.text for note in session.notes])
        )
    if job.kind == "plan_quickly":
        return await drafted(*await planning.plan_quickly(request, ctx))
    if session.brief is None:
        assert session.clarification
        brief = planning.make_brief(request, session.clarification, session.picks, notes)
        return await drafted(brief, await planning.propose(brief, ctx))

    brief = session.brief
    outline = await store.outlines.get(
        session.id, session.reported_version if job.kind == "follow_up" else session.version
    )
    match job.kind:
        case "draft":
            return await drafted(brief, await planning.revise(brief, outline, notes, ctx))
        case "plan_edition":
            reported = await store.outlines.get(session.id, session.reported_version)
            words = [*outline.feedback, *notes] if session.state == "outlining" else notes
            if any(note.updates for note in job.notes):
                visits = await store.visits.all(session.id)
                edition = await planning.plan_update(brief, reported, visits, session.version + 1, ctx)
            else:
                edition = await planning.plan_edition(brief, reported, words, session.version + 1, ctx)
            if session.state == "outlining":
                edition = edition.model_copy(update={"visits": outline.visits})  # An update that is revised stays one.
            return await drafted(brief, edition)
        case "prepare":
            await planning.prepare(brief, outline, ctx)
            return None
        case "research":
            try:
                return Reported(report=await research(brief, outline, ctx))
            except NothingFound as nothing:
                gap = Gap(
                    reason=nothing.reason,
                    subject=outline.main_topic,
                    searched=nothing.searched,
                    left_out=nothing.left_out,
                )
                return FoundNothing(gap=gap)
        case "follow_up":
            earlier = await store.follow_ups.all(session.id)
            latest = await store.outlines.get(session.id, session.version)
            proposed = latest if session.state == "reviewing" and not latest.edition_of else None
            result = await follow_up(job.notes[0].id, notes[0], brief, outline, earlier, ctx, proposed)
            return await drafted(brief, result) if isinstance(result, Outline) else Answered(follow_up=result)
        case "size_check" | "check":
            raise AssertionError("A check has a job of its own")
        case _:
            assert_never(job.kind)
