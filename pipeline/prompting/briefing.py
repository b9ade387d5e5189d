"""What prompts say about the brief and the outline, kept to a share of the model's context."""

from pipeline.context import Context
from pipeline.prompting.asking import Preamble
from pipeline.prompting.material import Line, clip
from pipeline.prompting.tables import overview
from pipeline.queries.catalogue import catalogue
from pipeline.sources.tokens import count_tokens
from pipeline.values.brief import Brief, Request
from pipeline.values.outline import Outline, Subtopic

_COLLEAGUES_TOKENS = 500


def people_wrote(brief: Brief) -> str:
    """The brief less what a model assumed, and less the discussion before it, which is only background."""
    return "\n".join([question_and_answers(brief), *brief.request.notes])


def question_and_answers(brief: Brief) -> str:
    return "\n".join([brief.request.question, *(answer.answer for answer in brief.answers), *brief.replies])


def request_line(request: Request, ctx: Context, *, discussion: bool) -> Line:
    """Planning reads the `discussion`. Later stages get only its opening, in case the question points at it."""
    share = ctx.model.input_budget // 8
    return {
        "question": clip(request.question, share),
        "today": ctx.today,
        "earlier_discussion": clip(request.discussion, min(share, 4_000 if discussion else 150)),
        "standing_notes": notes_within(request.notes, share),
        "attached_tables": notes_within(overview(catalogue(ctx.materials)), min(share, 2_000)) if discussion else [],
    }


def brief_preamble(brief: Brief, ctx: Context, *, discussion: bool = False) -> Preamble:
    share = ctx.model.input_budget // 20
    line = {
        **request_line(brief.request, ctx, discussion=discussion),
        "kind": brief.kind,
        "answers": clipped([f"{answer.question} → {answer.answer}" for answer in brief.answers], share),
        "we_asked": clipped(brief.asked, share // 2),
        "replies": clipped(brief.replies, share),
        "assumptions": clipped(brief.assumptions, share // 2),
    }
    return Preamble(brief.kind, brief.language, {"brief": [line]})


def outline_line(outline: Outline, ctx: Context) -> Line:
    share = ctx.model.input_budget // 20
    return {
        "main_topic": clip(outline.main_topic, share),
        "research_questions": clipped(outline.research_questions, share),
        "subtopics": clipped([topic.topic for topic in outline.sub_topics], share),
        "options": outline.options,
        "criteria": outline.criteria,
        "audience": outline.shape.audience,
        "deliverables": clipped([": ".join([it.name, *it.rows]) for it in outline.shape.deliverables], share),
    }


def subtopic_line(topic: Subtopic, tokens: int) -> Line:
    return {"topic": topic.topic, "explain": clip(topic.explain, tokens), "priority": topic.priority}


def colleague_lines(topic: Subtopic, outline: Outline, ctx: Context) -> list[Line]:
    """What the other subtopics were asked to find out. Their names alone leave the borders unclear."""
    others = [f"{other.topic}: {other.explain}" for other in outline.sub_topics if other.id != topic.id]
    return [{"covers": text} for text in clipped(others, min(ctx.model.input_budget // 20, _COLLEAGUES_TOKENS))]


def notes_within(notes: list[str], tokens: int) -> list[str]:
    """Notes differ much in length, so none is cut while they fit together."""
    return notes if count_tokens(" ".join(notes)) <= tokens else clipped(notes, tokens)


def clipped(texts: list[str], tokens: int) -> list[str]:
    return [clip(text, tokens // len(texts)) for text in texts]
