"""Stages 3 to 5: a draft outline, its correction in the light of a search, and revisions on feedback."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, Field

from pipeline.checking.links import without_foreign_urls
from pipeline.context import Context
from pipeline.errors import RequestFailed
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Preamble, Task, ask, ask_with_sources
from pipeline.prompting.briefing import brief_preamble, clipped, outline_line, people_wrote, subtopic_line
from pipeline.prompting.material import PromptMaterial
from pipeline.stages.search import Queries
from pipeline.stages.searching import search_attached, search_to_plan, sendable
from pipeline.stages.shape import ShapeWish
from pipeline.values.brief import Brief
from pipeline.values.outline import Outline, Priority, Scope, Subtopic
from pipeline.values.shape import Shape
from pipeline.values.value import Value

QUERIES = 2
MOST_SUBTOPICS = 10
Label = Annotated[str, Field(min_length=1, max_length=80)]


class Planned(BaseModel):
    topic: str = Field(min_length=1, max_length=200)
    explain: str = Field(max_length=2_000)
    priority: Priority


class Plan(BaseModel):
    main_topic: str = Field(min_length=1, max_length=200)
    research_questions: list[Annotated[str, Field(max_length=300)]] = Field(min_length=1, max_length=8)
    sub_topics: list[Planned] = Field(min_length=1, max_length=MOST_SUBTOPICS)
    options: list[Label] = Field(max_length=8)
    criteria: list[Label] = Field(max_length=6)


class FirstPlan(ShapeWish, Queries, Plan):
    case: str = Field("", max_length=300)


class NextPlan(ShapeWish, Plan):
    changes: str = Field(max_length=500)


class CorrectedPart(Planned):
    part: int = Field(0, description="The part that it replaces. Leave it out for a new one")


class Corrections(BaseModel):
    parts: list[CorrectedPart] = Field([], max_length=4)
    options: list[Label] = Field([], max_length=8)
    criteria: list[Label] = Field([], max_length=6)


class DraftOutline(Value):
    outline: Outline
    queries: list[str]


OUTLINE = Task("outline", "outline", "reasoning", FirstPlan, material_tokens=3_000, needs_evidence=False)
SCOUT = Task("scout", "scout", "reasoning", Corrections, material_tokens=5_000)
REVISION_QUERIES = Task("revision_queries", "revise", "fast", Queries)
REVISE = Task("revise", "revise", "reasoning", NextPlan, material_tokens=5_000, needs_evidence=False)


async def draft_outline(brief: Brief, scope: Scope, ctx: Context) -> DraftOutline:
    words = people_wrote(brief)
    index = await ctx.pages.index(await search_attached(words, scope, "outline", ctx))
    preamble = brief_preamble(brief, ctx, discussion=True).plus(shape=[brief.shape.model_dump()])
    plan, _ = await ask_with_sources(
        OUTLINE, preamble, index, lambda material: material.show_relevant([words]), ctx, _checker(brief, None, words)
    )
    outline = _outline(plan, None, words).model_copy(
        update={"shape": plan.shaped(brief.shape, words), "case": plan.case}
    )
    return DraftOutline(outline=outline, queries=sendable(plan.queries, words)[:QUERIES])


async def scout(place: Place, draft: DraftOutline, scope: Scope, brief: Brief, ctx: Context) -> Outline:
    """If the search finds nothing, or its reading fails, the draft stands."""
    sources = {"scope": scope, "connected": list(ctx.connected)}
    outline = draft.outline.model_copy(update={**sources, "format": 2})
    index = await search_to_plan(place, draft.queries, scope, "scout", ctx)
    try:
        reply, _ = await ask_with_sources(
            SCOUT, _preamble(brief, outline, ctx), index, lambda each: each.show_relevant(draft.queries), ctx
        )
    except RequestFailed:
        return outline
    replaced = {each.part: each for each in reply.parts}
    parts = [replaced.get(at, topic) for at, topic in enumerate(outline.sub_topics, 1)]
    added = [each for each in reply.parts if not 0 < each.part <= len(parts)]
    plan = Plan.model_construct(
        main_topic=outline.main_topic,
        research_questions=outline.research_questions,
        sub_topics=[Planned.model_construct(**each.model_dump()) for each in [*parts, *added][:MOST_SUBTOPICS]],
        options=reply.options if len(reply.options) > 1 else outline.options,
        criteria=reply.criteria or outline.criteria,
    )
    corrected = _outline(plan, outline, people_wrote(brief))
    return corrected.model_copy(update={**sources, "shape": outline.shape}) if corrected.sub_topics else outline


async def revision_queries(brief: Brief, outline: Outline, feedback: list[str], ctx: Context) -> list[str]:
    preamble = brief_preamble(brief, ctx).plus(outline=[outline_line(outline, ctx)], feedback=_lines(feedback, ctx))
    try:
        queries = (await ask(REVISION_QUERIES, preamble, ctx)).queries
    except RequestFailed:
        queries = [" ".join([outline.main_topic, *feedback])]
    return sendable(queries, "\n".join([people_wrote(brief), *feedback]))[:QUERIES]


async def revise_outline(
    place: Place, earlier: Outline, feedback: list[str], queries: list[str], scope: Scope, brief: Brief, ctx: Context
) -> Outline:
    words = "\n".join([people_wrote(brief), *earlier.earlier_feedback, *earlier.feedback, *feedback])
    # To go on from a quick answer is to ask for a report.
    shape = Shape() if earlier.shape.length == "quick" else earlier.shape
    preamble = _preamble(brief, earlier, ctx).plus(shape=[shape.model_dump()], feedback=_lines(feedback, ctx))
    index = await search_to_plan(place, queries, scope, "revise", ctx)
    plan, _ = await ask_with_sources(
        REVISE, preamble, index, lambda each: each.show_relevant(queries), ctx, _checker(brief, earlier, words)
    )
    return _outline(plan, earlier, words).model_copy(
        update={
            "version": earlier.version + 1,
            "translation": earlier.translation,
            "scope": scope,
            "connected": list(ctx.connected),
            "shape": plan.shaped(shape, words),
            "earlier_feedback": earlier.earlier_feedback + earlier.feedback,
            "feedback": feedback,
            "changes": without_foreign_urls(plan.changes, [words]),
        }
    )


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


def _outline(plan: Plan, earlier: Outline | None, words: str) -> Outline:
    """A subtopic that is named again without an explanation keeps its own, and with it its id and its research."""
    explained = {topic.topic: topic.explain for topic in earlier.sub_topics} if earlier else {}

    def plain(text: str) -> str:
        return text if text in explained else " ".join(without_foreign_urls(text, [words]).split())

    def plain_list(texts: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(plain, texts))))

    topics = {
        name: Subtopic(topic=name, explain=plain(part.explain) or explained.get(name, ""), priority=part.priority)
        for part in plan.sub_topics
        if (name := plain(part.topic))
    }
    return Outline(
        version=1,
        format=2,
        main_topic=plain(plan.main_topic),
        research_questions=plain_list(plan.research_questions),
        sub_topics=list(topics.values()),
        options=plain_list(plan.options),
        criteria=plain_list(plan.criteria),
        case=earlier.case if earlier else "",
    )
