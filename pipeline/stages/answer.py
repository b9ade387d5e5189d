"""A short answer straight from passages, as `quick:` and follow-ups write it."""

from pydantic import BaseModel, Field

from pipeline.prompting.asking import NoEvidence, Preamble, Task, ask_with_sources
from pipeline.prompting.material import PromptMaterial
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.passed import with_marks
from pipeline.stages.statements import ClaimReader, Written, check_language
from pipeline.values.draft import Draft


class ShortAnswer(BaseModel):
    sufficient: bool = True
    answer: list[Written] = Field(max_length=6)
    caveat: list[Written] = Field([], max_length=1)


QUICK_ANSWER = Task("quick_answer", "write", "reasoning", ShortAnswer, material_tokens=8_000)
FOLLOW_UP = Task("follow_up", "follow_up", "reasoning", ShortAnswer, material_tokens=10_000)


async def write_answer(
    task: Task[ShortAnswer], preamble: Preamble, queries: list[str], index: PassageIndex, job: Assignment, partly: bool
) -> Draft:
    """`partly` accepts an answer that its writer thinks incomplete, once there is nowhere else to look."""

    def check(reply: ShortAnswer, material: PromptMaterial) -> None:
        check_language(reply, job.brief.language)

    try:
        reply, material = await ask_with_sources(
            task, preamble, index, lambda each: each.show_relevant(queries), job.ctx, check
        )
    except NoEvidence:
        return Draft()
    if not (reply.sufficient or partly):
        return Draft()
    reader = ClaimReader(material)
    answer = reader.claims(reply.answer, advice=job.brief.kind == "decision")
    return Draft(
        answer=[with_marks(claim, []) for claim in answer], caveat=next(iter(reader.claims(reply.caveat)), None)
    )
