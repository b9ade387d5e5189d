"""Stages 1 to 5: from a question to an outline that a person can approve."""

import re
from collections.abc import Sequence

from pipeline.context import Context
from pipeline.errors import NoEdition
from pipeline.ledger import names
from pipeline.ledger.concurrency import both, salvage
from pipeline.ledger.names import Place
from pipeline.ledger.once import keep
from pipeline.ledger.runs import plan_run, result_at, start_run
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.briefing import request_line
from pipeline.prompting.material import clip
from pipeline.sources.scope import overlaid
from pipeline.stages.assignment import Assignment
from pipeline.stages.clarify import Classification, classify_and_clarify
from pipeline.stages.edition import edition_outline, keep_origin
from pipeline.stages.filters import Filters, notes_scope, read_scope, searchable_lines
from pipeline.stages.in_use import as_requested, opening_scope, scope_now
from pipeline.stages.outline import DraftOutline, draft_outline, revise_outline, revision_queries, scout
from pipeline.stages.search import Queries, SearchPlan, plan_search
from pipeline.stages.searching import sendable
from pipeline.values.brief import Answer, Brief, Clarification, Request
from pipeline.values.outline import Outline, Scope, Subtopic
from pipeline.values.shape import Shape
from pipeline.values.watch import Visit

QUICK_QUERIES = 3
_NUMBERED = re.compile(r"(?:^|[\s;；,，。])([1-4])(?:[.:：](?!\d)|[)）、])")


class QuickPlan(Filters, Queries, Classification):
    pass


QUICK = Task("quick", "outline", "fast", QuickPlan)


async def clarify(request: Request, ctx: Context, since: Sequence[str] = ()) -> Clarification:
    """`since` is what people have written after the question. It can only change which sources are searched."""
    return await ctx.ledger.once(names.CLARIFY.name, Clarification, lambda: classify_and_clarify(request, ctx, since))


def make_brief(request: Request, clarification: Clarification, answers: list[Answer], replies: list[str]) -> Brief:
    """A typed reply answers the questions that it numbers or, if it numbers none, all of them."""
    picked = {answer.question for answer in answers}
    every = range(1, len(clarification.questions) + 1)
    typed = {int(number) for reply in replies for number in _NUMBERED.findall(reply) or every}
    return Brief(
        request=request,
        kind=clarification.kind,
        language=clarification.language,
        shape=clarification.shape,
        answers=answers,
        replies=replies,
        assumptions=[
            question.assumption
            for number, question in enumerate(clarification.questions, 1)
            if question.assumption and question.text not in picked and number not in typed
        ],
        asked=[question.text for question in clarification.questions] if replies else [],
    )


async def propose(brief: Brief, ctx: Context) -> Outline:
    """The first version: drafted, then corrected by a search."""
    place, opening = names.first_outline(brief), await opening_scope(brief.request, "outline", ctx)
    draft, scope = await both(
        ctx.ledger.once((place / "draft").name, DraftOutline, lambda: draft_outline(brief, opening, ctx)),
        first_scope(brief, ctx),
    )
    return await ctx.ledger.once(place.name, Outline, lambda: scout(place, draft, scope, brief, ctx))


async def first_scope(brief: Brief, ctx: Context) -> Scope:
    place, opening = names.first_outline(brief), await opening_scope(brief.request, "outline", ctx)
    messages = [brief.request.question, *(answer.answer for answer in brief.answers), *brief.replies]
    return as_requested(await read_scope(place / "scope", messages, opening, "outline", ctx), brief.request)


async def revised_scope(outline: Outline, feedback: list[str], ctx: Context) -> Scope:
    outline = await _as_it_stands(outline, ctx)
    return await read_scope(names.revised_outline(outline, feedback) / "scope", feedback, outline.scope, "revise", ctx)


async def _as_it_stands(outline: Outline, ctx: Context) -> Outline:
    return outline.model_copy(update={"scope": await scope_now(outline, "revise", ctx)})


async def revise(brief: Brief, outline: Outline, feedback: list[str], ctx: Context) -> Outline:
    outline = await _as_it_stands(outline, ctx)
    place, brief = names.revised_outline(outline, feedback), outline.applied_to(brief)
    queries, scope = await both(
        ctx.ledger.once((place / "queries").name, list[str], lambda: revision_queries(brief, outline, feedback, ctx)),
        revised_scope(outline, feedback, ctx),
    )
    return await ctx.ledger.once(
        place.name, Outline, lambda: revise_outline(place, outline, feedback, queries, scope, brief, ctx)
    )


async def plan_edition(brief: Brief, reported: Outline, words: list[str], version: int, ctx: Context) -> Outline:
    """One call and no search. `version` is the session's next, and `research` writes it. Raises `NoEdition`."""
    await keep_origin(brief, reported, ctx)
    reported = await _as_it_stands(reported, ctx)
    name = names.edition_outline(reported, words, version).name
    return await ctx.ledger.once(name, Outline, lambda: edition_outline(brief, reported, words, version, ctx))


async def plan_update(brief: Brief, reported: Outline, visits: list[Visit], version: int, ctx: Context) -> Outline:
    """An edition in the same shape, with the changes that the report lacks. It takes no call. Raises `NoEdition`."""
    origin = await keep_origin(brief, reported, ctx)
    lacking = [visit.number for visit in visits if visit.changes and visit.number not in origin.visits]
    if not lacking:
        raise NoEdition("unchanged")
    update = {"version": version, "format": 2, "edition_of": reported.version, "visits": lacking, "changes": ""}
    if not reported.edition_of:
        # An edition's feedback is an instruction to its writers, and a revision's was one to the outline's.
        update |= {"earlier_feedback": reported.earlier_feedback + reported.feedback, "feedback": []}
    return reported.model_copy(update=update)


async def plan_quickly(request: Request, ctx: Context) -> tuple[Brief, Outline]:
    """One call, which also writes the queries. Nobody reviews this outline, so its words are the asker's own."""
    preamble = Preamble(sections={"brief": [request_line(request, ctx, discussion=True)]})
    preamble = preamble.plus(searchable=searchable_lines(Scope(), ctx))
    plan, standing = await both(
        ctx.ledger.once(names.QUICK.name, QuickPlan, lambda: ask(QUICK, preamble, ctx)),
        notes_scope(request, "outline", ctx),
    )
    brief = Brief(request=request, kind=plan.kind, language=plan.language)
    question = " ".join(request.question.split())
    # The question has been read already if it came with a link.
    before = Scope().with_sources_of(await ctx.ledger.recall(names.OPENING.name, Scope) or standing)
    scope = as_requested(overlaid(standing, plan.scope([question], before, ctx.own_sources)), request)
    topic = Subtopic(topic=clip(question, 80), explain="", priority="medium")
    outline = Outline(
        version=1,
        format=2,
        main_topic=topic.topic,
        research_questions=[question],
        sub_topics=[topic],
        scope=scope,
        connected=list(ctx.connected),
        shape=Shape(length="quick"),
    )
    (place,) = (await start_run(brief, outline, ctx.materials, ctx.ledger, ctx.excluded_sites)).chapters
    queries = sendable([*plan.queries, question], question)[:QUICK_QUERIES]
    await keep(ctx.ledger, (place / "search-plan").name, SearchPlan, SearchPlan(queries=queries or [topic.topic]))
    return brief, outline


async def prepare(brief: Brief, outline: Outline, ctx: Context) -> None:
    """Plans the searches while the outline is under review. Research plans any that are missing."""
    await salvage(
        plan_search(topic, Assignment(outline.applied_to(brief), outline, ctx, place))
        for topic, place in (await still_to_research(brief, outline, ctx)).items()
    )


async def still_to_research(brief: Brief, outline: Outline, ctx: Context) -> dict[Subtopic, Place]:
    """The subtopics for which no earlier run has left a chapter to take over. An edition has none."""
    if outline.edition_of:
        return {}
    run = await plan_run(outline.applied_to(brief), outline, ctx.materials, ctx.ledger, ctx.excluded_sites)
    chapters = zip(outline.sub_topics, run.chapters, strict=True)
    return {topic: place for topic, place in chapters if not await result_at(place, ctx.ledger)}
