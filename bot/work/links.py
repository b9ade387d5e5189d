"""Whether a job may have Tavily read its links. The job then finds people's wishes in the ledger, already read."""

from typing import assert_never

from bot.work.checks import scope_of
from pipeline import planning
from pipeline.context import Context
from pipeline.sources.scope import narrowed
from pipeline.stages.in_use import opening_scope, scope_now
from pipeline.stages.steering import steered_scope
from pipeline.values.brief import Request
from pipeline.values.outline import Scope, Steer
from storage.session import Job, Session
from storage.store import Store


async def scope_for_links(job: Job, request: Request, session: Session, store: Store, ctx: Context) -> Scope:
    notes = [note.text for note in job.notes]
    if job.kind == "clarify" or job.kind == "plan_quickly":
        return await opening_scope(request, "clarify", ctx, [note.text for note in session.notes])
    if job.kind == "size_check" or job.kind == "check":
        assert session.check
        return await scope_of(session.check, ctx)
    if session.brief is None:
        assert session.clarification
        return await planning.first_scope(
            planning.make_brief(request, session.clarification, session.picks, notes), ctx
        )
    about_report = job.kind in ("follow_up", "plan_edition")
    outline = await store.outlines.get(session.id, session.reported_version if about_report else session.version)
    match job.kind:
        case "draft":
            return await planning.revised_scope(outline, notes, ctx)
        case "follow_up":
            return await scope_now(outline, "follow_up", ctx, Steer(id=job.notes[0].id, text=notes[0]))
        case "research":
            return narrowed(outline.scope, [await steered_scope(await ctx.steering(), ctx, to_search=True)])
        case "prepare" | "plan_edition":
            return await scope_now(outline, "revise", ctx)
        case _:
            assert_never(job.kind)
