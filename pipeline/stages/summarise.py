"""Stage 14: the summary, from the statements that passed the check. Its parts are written at the same time."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from pydantic import BaseModel, Field

from pipeline.ledger.concurrency import salvage
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.briefing import clipped
from pipeline.prompting.material import Line, PromptMaterial
from pipeline.report.length import in_own_unit, summary_words
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.passed import Passed, show_chapters, with_marks
from pipeline.stages.review import review
from pipeline.stages.statements import ClaimReader, Led, Written, check_language
from pipeline.stages.tables import WrittenTable, table_of
from pipeline.values.draft import Draft, DraftSection, Review
from pipeline.values.report import Gap
from pipeline.values.shape import Deliverable

R = TypeVar("R", bound=BaseModel)

_CHAPTER_TOKENS = 24_000
_FURTHER_TOKENS = 3_000
"""For a deliverable, which may need a fact that no chapter had room for."""
_ANSWER_WORDS = 190
_ROOM_FOR_MORE_THAN_THE_ANSWER = 250
_GRIDS = ("table", "chart", "verdicts")


class DirectAnswer(BaseModel):
    answer: list[Written] = Field(min_length=1, max_length=5)
    caveat: list[Written] = Field(max_length=1)


class Advice(BaseModel):
    recommendation: list[Led] = Field(max_length=8)
    risks: list[Led] = Field([], max_length=4)


class Delivered(BaseModel):
    statements: list[Led] = Field(max_length=20)


ANSWER = Task("summarise", "summarise", "reasoning", DirectAnswer, _CHAPTER_TOKENS)
OVERVIEW = Task("overview", "summarise", "reasoning", WrittenTable, _CHAPTER_TOKENS)
ADVICE = Task("advise", "summarise", "reasoning", Advice, _CHAPTER_TOKENS)
ASKED_TABLE = Task("deliver_table", "summarise", "reasoning", WrittenTable, _CHAPTER_TOKENS)
ASKED_TEXT = Task("deliver_text", "summarise", "reasoning", Delivered, _CHAPTER_TOKENS)


async def summarise(
    chapters: dict[str, list[Passed]], open_questions: list[str], index: PassageIndex, job: Assignment
) -> Draft:
    """`chapters` are by topic. A part that cannot be written is left out, and the chapters are delivered even so."""

    async def work(job: Assignment) -> Draft:
        editor, place = _Editor(chapters, index, job), job.place / "summarise"

        async def reviewed() -> Draft:
            return Draft(review=await review(list(chapters.values()), open_questions, index, job))

        parts = [(place / "review", reviewed), *editor.parts(place)]
        written = await salvage(job.once(at, Draft, write) for at, write in parts)
        read, answer, *further = written.results
        unweighed = [Gap(reason="unconfirmed", subject=question) for question in job.outline.research_questions]
        return (answer or Draft()).model_copy(
            update={
                "sections": [section for part in further if part for section in part.sections],
                "review": read.review if read else Review(unanswered=unweighed),
                "failed": written.failure is not None,
            }
        )

    return await job.stage("summarise", Draft, work, len(index.sources))


@dataclass(frozen=True)
class _Editor:
    chapters: dict[str, list[Passed]]
    index: PassageIndex
    job: Assignment

    def parts(self, place: Place) -> list[tuple[Place, Callable[[], Awaitable[Draft]]]]:
        """The answer first, then the rest in reading order. A table that was asked for replaces the usual one."""
        outline, brief = self.job.outline, self.job.brief
        asked, words = outline.shape.deliverables, summary_words(outline, brief)
        rest: list[tuple[Place, Callable[[float], Awaitable[Draft]]]] = [
            (place.numbered("deliverable", number), partial(self.deliver, each)) for number, each in enumerate(asked, 1)
        ]
        if words >= _ROOM_FOR_MORE_THAN_THE_ANSWER:
            if not any(each.form in _GRIDS for each in asked):
                rest.append((place / "table", self.overview))
            rest.append((place / "advice", self.advise))
        opening = min(_ANSWER_WORDS, words * 0.4) if rest else words
        further = [(at, partial(write, (words - opening) / len(rest))) for at, write in rest]
        return [(place / "answer", partial(self.answer, opening)), *further]

    async def answer(self, words: float) -> Draft:
        reply, reader = await self._ask(ANSWER, words)
        answer = reader.claims(reply.answer, advice=self.job.brief.kind == "decision")
        caveats = [with_marks(claim, self._passed) for claim in reader.claims(reply.caveat)]
        return Draft(answer=[with_marks(claim, self._passed) for claim in answer], caveat=next(iter(caveats), None))

    async def overview(self, words: float) -> Draft:
        options = self.job.outline.options
        reply, reader = await self._ask(OVERVIEW, words, options)
        role = "options" if self.job.brief.kind == "decision" else "comparison"
        table = table_of(reply, reader, options).model_copy(update={"fixed_columns": self.job.outline.criteria})
        return Draft(sections=[DraftSection.model_validate({"role": role, "table": table})])

    async def advise(self, words: float) -> Draft:
        reply, reader = await self._ask(ADVICE, words)
        advice, in_steps = reader.claims(reply.recommendation, advice=True), self.job.brief.kind != "comparison"
        return Draft(
            sections=[
                DraftSection(role="recommendation", claims=advice, as_list=True, ordered=in_steps),
                DraftSection(role="risks", claims=reader.claims(reply.risks), as_list=True),
            ]
        )

    async def deliver(self, asked: Deliverable, words: float) -> Draft:
        if asked.form not in _GRIDS:
            text, reader = await self._ask(ASKED_TEXT, words, asked.rows, asked)
            claims = reader.claims(text.statements)
            return Draft(sections=[DraftSection(deliverable=asked.name, claims=claims, as_list=asked.form == "list")])
        reply, reader = await self._ask(ASKED_TABLE, words, asked.rows, asked)
        table = table_of(reply, reader, asked.rows)
        if asked.form == "table":
            named = [name for name in table.criteria if name.casefold() in asked.name.casefold()]
            table = table.model_copy(update={"fixed_columns": named})
        if asked.form == "verdicts":
            table = table.model_copy(update={"missing": "unconfirmed"})
        if asked.form == "chart":
            table = table.model_copy(update={"chart": table.chart or "bar"})
        return Draft(sections=[DraftSection(deliverable=asked.name, table=table)])

    @cached_property
    def _passed(self) -> list[Passed]:
        return [each for chapter in self.chapters.values() for each in chapter]

    async def _ask(
        self, task: Task[R], words: float, rows: list[str] | None = None, asked: Deliverable | None = None
    ) -> tuple[R, ClaimReader]:
        job, share = self.job, self.job.ctx.model.input_budget // 20

        def fill(material: PromptMaterial) -> None:
            if asked:
                material.show_relevant([asked.name, *asked.rows], min(_FURTHER_TOKENS, material.room // 3))
            show_chapters(list(self.chapters.values()), material, material.room, cited=True)

        feedback = clipped([*job.outline.earlier_feedback, *job.outline.feedback], share)
        wanted: list[Line] = [asked.model_dump(exclude={"rows"})] if asked else []
        preamble = job.preamble().plus(
            feedback=[{"text": text} for text in feedback],
            gaps=[{"subtopic": topic} for topic, passed in self.chapters.items() if not passed],
            deliverable=wanted,
            rows=[{"row": number, "label": label} for number, label in enumerate(clipped(rows or [], 2 * share), 1)],
            limits=[in_own_unit(words, job.brief.language)],
        )

        def check(reply: R, material: PromptMaterial) -> None:
            check_language(reply, job.brief.language)
            if isinstance(reply, WrittenTable) and asked and asked.rows and not reply.columns:
                raise ValueError("Give the columns, even if no cell can be filled.")

        reply, material = await ask_with_sources(task, preamble, self.index, fill, job.ctx, check)
        return reply, ClaimReader(material, [each.claim for each in self._passed])
