"""Stages 1 to 5: from a question to an outline that a person can approve."""

import re

from pipeline.concurrency import both, salvage
from pipeline.context import Context
from pipeline.ledger.names import subtopic_name
from pipeline.prompting.asking import Preamble, Task, ask
from pipeline.prompting.briefing import request_line
from pipeline.prompting.material import clip
from pipeline.sources.pages import keep
from pipeline.stages.assignment import Assignment
from pipeline.stages.clarify import Classification, classify_and_clarify
from pipeline.stages.outline import Drafted, draft_outline, revise_outline, revision_queries, scout
from pipeline.stages.scope import Filters, read_scope
from pipeline.stages.search import QUERIES, Queries, queries_name, write_queries
from pipeline.stages.searching import sendable
from pipeline.values.brief import Answer, Brief, Clarification, Request
from pipeline.values.outline import Outline, Scope, Subtopic
from pipeline.values.value import digest

_NUMBERED = re.compile(r"(?:^|[\s;；,，。])([1-4])(?:[.:：](?!\d)|[)）、])")


class QuickPlan(Filters, Queries, Classification):
    pass


QUICK = Task("quick", "outline", "fast", QuickPlan)


async def clarify(request: Request, ctx: Context) -> Clarification:
    return await ctx.ledger.once("clarify", Clarification, lambda: classify_and_clarify(request, ctx))


def make_brief(request: Request, clarification: Clarification, answers: list[Answer], replies: list[str]) -> Brief:
    """A typed reply answers the questions that it numbers or, if it numbers none, all of them."""
    picked = {answer.question for answer in answers}
    every = range(1, len(clarification.questions) + 1)
    typed = {int(number) for reply in replies for number in _NUMBERED.findall(reply) or every}
    return Brief(
        request=request,
        kind=clarification.kind,
        language=clarification.language,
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
    name = f"outline/v1-{digest(brief.model_dump_json())}"
    people_wrote = [brief.request.question, *(answer.answer for answer in brief.answers), *brief.replies]
    draft, scope = await both(
        ctx.ledger.once(f"{name}/draft", Drafted, lambda: draft_outline(brief, ctx)),
        read_scope(f"{name}/scope", people_wrote, Scope(), "outline", ctx),
    )
    return await ctx.ledger.once(name, Outline, lambda: scout(name, draft, scope, brief, ctx))


async def revise(brief: Brief, outline: Outline, feedback: list[str], ctx: Context) -> Outline:
    name = f"outline/v{outline.version + 1}-{digest(outline.model_dump_json(), *feedback)}"
    queries, scope = await both(
        ctx.ledger.once(f"{name}/queries", list[str], lambda: revision_queries(brief, outline, feedback, ctx)),
        read_scope(f"{name}/scope", feedback, outline.scope, "revise", ctx),
    )
    return await ctx.ledger.once(
        name, Outline, lambda: revise_outline(name, outline, feedback, queries, scope, brief, ctx)
    )


async def plan_quickly(request: Request, ctx: Context) -> tuple[Brief, Outline]:
    """One call, which also writes the queries. Nobody reviews this outline, so its words are the asker's own."""
    preamble = Preamble(sections={"brief": [request_line(request, ctx, discussion=True)]})
    plan = await ctx.ledger.once("quick", QuickPlan, lambda: ask(QUICK, preamble, ctx))
    brief = Brief(request=request, kind=plan.kind, language=plan.language)
    question = " ".join(request.question.split())
    topic = Subtopic(topic=clip(question, 80), explain="", priority="medium")
    outline = Outline(
        version=1,
        main_topic=topic.topic,
        research_questions=[question],
        sub_topics=[topic],
        scope=plan.scope([question], Scope()),
    )
    job = Assignment(brief, outline, ctx, await subtopic_name(topic, outline, ctx.ledger))
    await keep(ctx.ledger, queries_name(job), list[str], sendable([*plan.queries, question], question)[:QUERIES])
    return brief, outline


async def prepare(brief: Brief, outline: Outline, ctx: Context) -> None:
    """Writes the queries while the outline is under review. Research writes any that are missing."""

    async def write_ahead(topic: Subtopic) -> None:
        await write_queries(topic, Assignment(brief, outline, ctx, await subtopic_name(topic, outline, ctx.ledger)))

    await salvage(map(write_ahead, outline.sub_topics))
