"""What prompts say about the brief and the outline, kept to a share of the model's context."""

from pipeline.context import Context
from pipeline.prompting.asking import Preamble
from pipeline.prompting.material import Line, clip
from pipeline.values.brief import Brief, Request
from pipeline.values.outline import Outline, Subtopic


def words_of(brief: Brief) -> str:
    """The brief as one text. The discussion before it is background, so it is left out."""
    answers = (answer.answer for answer in brief.answers)
    return "\n".join([brief.request.question, *answers, *brief.replies, *brief.assumptions])


def request_line(request: Request, ctx: Context, *, discussion: bool) -> Line:
    """Planning reads the `discussion`. Later stages get only its opening, in case the question points at it."""
    share = ctx.model.input_budget // 8
    return {
        "question": clip(request.question, share),
        "today": ctx.today,
        "earlier_discussion": clip(request.discussion, min(share, 4_000 if discussion else 150)),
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
    }


def subtopic_line(topic: Subtopic, tokens: int) -> Line:
    return {"topic": topic.topic, "explain": clip(topic.explain, tokens), "priority": topic.priority}


def clipped(texts: list[str], tokens: int) -> list[str]:
    return [clip(text, tokens // len(texts)) for text in texts]
