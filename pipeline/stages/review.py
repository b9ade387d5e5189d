"""Part of stage 14: what the chapters repeat, which research questions they answer, and which gaps matter most."""

from collections import Counter

from pydantic import BaseModel, Field

from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.briefing import clipped
from pipeline.prompting.material import PromptMaterial
from pipeline.report.limits import MOST_GAPS
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.passed import Passed, show_chapters
from pipeline.values.draft import Review
from pipeline.values.report import Gap


class Repeat(BaseModel):
    drop: int
    keep: int


class Coverage(BaseModel):
    question: int
    statements: list[int] = Field(max_length=3)


class Reviewed(BaseModel):
    repeats: list[Repeat] = Field(max_length=30)
    coverage: list[Coverage] = Field(max_length=8)
    gaps: list[int] = Field(max_length=MOST_GAPS)


REVIEW = Task("review", "summarise", "reasoning", Reviewed, material_tokens=24_000, needs_evidence=False)


async def review(chapters: list[list[Passed]], gaps: list[str], index: PassageIndex, job: Assignment) -> Review:
    """A research question counts as answered only if the model names a checked statement that answers it."""
    shown: list[Passed] = []

    def fill(material: PromptMaterial) -> None:
        shown[:] = show_chapters(chapters, material, material.room, cited=False)

    questions, share = job.outline.research_questions, job.ctx.model.input_budget // 20
    preamble = job.preamble().plus(
        questions=[{"question": at, "text": text} for at, text in enumerate(clipped(questions, share), 1)],
        open_questions=[{"gap": at, "text": text} for at, text in enumerate(clipped(gaps, share), 1)],
    )
    reply, _ = await ask_with_sources(REVIEW, preamble, index, fill, job.ctx)
    answered = {each.question for each in reply.coverage if any(0 < n <= len(shown) for n in each.statements)}
    return Review(
        repeats=_repeats(reply.repeats, dict(enumerate(shown, 1))),
        unanswered=[Gap(reason="not_found", subject=q) for at, q in enumerate(questions, 1) if at not in answered],
        open_questions=[gaps[n - 1] for n in dict.fromkeys(reply.gaps) if 0 < n <= len(gaps)],
    )


def _repeats(repeats: list[Repeat], shown: dict[int, Passed]) -> list[tuple[str, str]]:
    """Each point stays in one place. A section keeps half of its statements, and its insights stay plural."""
    sizes = Counter((each.topic, each.heading) for each in shown.values())
    spare = {section: count - 2 if section[1] == "insights" else count // 2 for section, count in sizes.items()}
    dropped: dict[int, Passed] = {}
    kept: set[int] = set()
    for repeat in repeats:
        drop, keep = shown.get(repeat.drop), shown.get(repeat.keep)
        if not (drop and keep and drop.removable) or repeat.keep in dropped or repeat.drop in {*kept, *dropped}:
            continue
        section = drop.topic, drop.heading
        if section != (keep.topic, keep.heading) and spare[section] > 0:
            spare[section] -= 1
            dropped[repeat.drop] = drop
            kept.add(repeat.keep)
    return [(each.topic, each.claim.text) for each in dropped.values()]
