"""Stages 3 to 5: a draft outline, its correction in the light of a search, and revisions on feedback."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field

from pipeline.checking.links import without_foreign_urls
from pipeline.context import Context
from pipeline.errors import RequestFailed
from pipeline.prompting.asking import Preamble, Task, ask, ask_with_sources
from pipeline.prompting.briefing import brief_preamble, clipped, outline_line, subtopic_line, words_of
from pipeline.prompting.material import PromptMaterial
from pipeline.stages.search import Queries
from pipeline.stages.searching import merged, search_all, sendable
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Priority, Scope, Subtopic
from pipeline.values.research import Source
from pipeline.values.value import Value

RESULTS = 5
QUERIES = 2
Label = Annotated[str, Field(min_length=1, max_length=80)]


class Planned(BaseModel):
    topic: str = Field(min_length=1, max_length=200)
    explain: str = Field(max_length=2_000)
    priority: Priority


class Plan(BaseModel):
    main_topic: str = Field(min_length=1, max_length=200)
    research_questions: list[Annotated[str, Field(max_length=300)]] = Field(min_length=1, max_length=8)
    sub_topics: list[Planned] = Field(min_length=1, max_length=10)
    options: list[Label] = Field(max_length=8)
    criteria: list[Label] = Field(max_length=6)


P = TypeVar("P", bound=Plan)


class FirstPlan(Queries, Plan):
    pass


class NextPlan(Plan):
    changes: str = Field(max_length=500)


class Drafted(Value):
    outline: Outline
    queries: list[str]


OUTLINE = Task("outline", "outline", "reasoning", FirstPlan, material_tokens=3_000, needs_evidence=False)
SCOUT = Task("scout", "scout", "reasoning", Plan, material_tokens=5_000)
REVISION_QUERIES = Task("revision_queries", "revise", "fast", Queries)
REVISE = Task("revise", "revise", "reasoning", NextPlan, material_tokens=5_000, needs_evidence=False)


async def draft_outline(brief: Brief, ctx: Context) -> Drafted:
    words = words_of(brief)
    index = await ctx.pages.index(await ctx.pages.add(ctx.materials))
    preamble = brief_preamble(brief, ctx, discussion=True)
    plan, _ = await ask_with_sources(
        OUTLINE, preamble, index, lambda material: material.show_relevant([words]), ctx, _checker(brief, None, words)
    )
    return Drafted(outline=_outline(plan, None, words), queries=sendable(plan.queries, words)[:QUERIES])


async def scout(name: str, draft: Drafted, scope: Scope, brief: Brief, ctx: Context) -> Outline:
    """If the search finds nothing, or its reading fails, the draft stands."""
    outline, words = draft.outline, words_of(brief)
    found = await search_all(name, draft.queries, RESULTS, scope, "scout", ctx)
    try:
        plan = await _replan(
            SCOUT, _preamble(brief, outline, ctx), merged(found.results), draft.queries, outline, brief, ctx
        )
        outline = _outline(plan, outline, words)
    except RequestFailed:
        pass
    return outline.model_copy(update={"scope": scope})


async def revision_queries(brief: Brief, outline: Outline, feedback: list[str], ctx: Context) -> list[str]:
    preamble = brief_preamble(brief, ctx).plus(outline=[outline_line(outline, ctx)], feedback=_lines(feedback, ctx))
    try:
        queries = (await ask(REVISION_QUERIES, preamble, ctx)).queries
    except RequestFailed:
        queries = [" ".join([outline.main_topic, *feedback])]
    return sendable(queries, "\n".join([words_of(brief), *feedback]))[:QUERIES]


async def revise_outline(
    name: str, earlier: Outline, feedback: list[str], queries: list[str], scope: Scope, brief: Brief, ctx: Context
) -> Outline:
    found = await search_all(name, queries, RESULTS, scope, "revise", ctx)
    preamble = _preamble(brief, earlier, ctx).plus(feedback=_lines(feedback, ctx))
    plan = await _replan(REVISE, preamble, merged(found.results), queries, earlier, brief, ctx)
    words = "\n".join([words_of(brief), *feedback])
    changes = without_foreign_urls(plan.changes, [words])
    update = {"version": earlier.version + 1, "scope": scope, "feedback": feedback, "changes": changes}
    return _outline(plan, earlier, words).model_copy(update=update)


async def _replan(
    task: Task[P],
    preamble: Preamble,
    found: list[Source],
    queries: list[str],
    earlier: Outline,
    brief: Brief,
    ctx: Context,
) -> P:
    index = await ctx.pages.index([*await ctx.pages.add(ctx.materials), *found])
    check = _checker(brief, earlier, words_of(brief))
    plan, _ = await ask_with_sources(
        task, preamble, index, lambda material: material.show_relevant(queries), ctx, check
    )
    return plan


def _preamble(brief: Brief, outline: Outline, ctx: Context) -> Preamble:
    share = ctx.model.input_budget // 5 // len(outline.sub_topics)
    parts = [{"part": at, **subtopic_line(topic, share)} for at, topic in enumerate(outline.sub_topics, 1)]
    return brief_preamble(brief, ctx).plus(outline=[{**outline_line(outline, ctx), "subtopics": None}], parts=parts)


def _lines(feedback: list[str], ctx: Context) -> list[dict[str, str]]:
    return [{"text": text} for text in clipped(feedback, ctx.model.input_budget // 8)]


def _checker(brief: Brief, earlier: Outline | None, words: str) -> Callable[[Plan, PromptMaterial], None]:
    reminded = False

    def check(plan: Plan, material: PromptMaterial) -> None:
        nonlocal reminded
        outline = _outline(plan, earlier, words)
        if not outline.sub_topics or not outline.main_topic:
            raise ValueError("Give a main topic and at least one subtopic, in words.")
        if brief.kind == "comparison" and not (len(outline.options) > 1 and outline.criteria) and not reminded:
            # Once only: a report without its table is better than no outline.
            reminded = True
            raise ValueError("A comparison needs at least two options and one criterion.")

    return check


def _outline(plan: Plan, earlier: Outline | None, people_wrote: str) -> Outline:
    """A subtopic that is named again without an explanation keeps its own, and with it its id and its research."""
    explained = {topic.topic: topic.explain for topic in earlier.sub_topics} if earlier else {}

    def plain(text: str) -> str:
        return text if text in explained else " ".join(without_foreign_urls(text, [people_wrote]).split())

    def plain_list(texts: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(plain, texts))))

    topics = {
        name: Subtopic(topic=name, explain=plain(part.explain) or explained.get(name, ""), priority=part.priority)
        for part in plan.sub_topics
        if (name := plain(part.topic))
    }
    return Outline(
        version=1,
        main_topic=plain(plan.main_topic),
        research_questions=plain_list(plan.research_questions),
        sub_topics=list(topics.values()),
        options=plain_list(plan.options),
        criteria=plain_list(plan.criteria),
    )
