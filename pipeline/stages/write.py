"""Stage 11: a subtopic's chapter. Its sections, its tables and its close are written at once, from one plan."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel, Field

from pipeline.errors import ContentRefused
from pipeline.ledger.concurrency import both, salvage
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.briefing import colleague_lines
from pipeline.prompting.material import Line, PromptMaterial, clip
from pipeline.report.length import chapter_words, in_own_unit, stands_alone
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.sections import WrittenSection, section_of, with_insights_together
from pipeline.stages.statements import ClaimReader, Led, check_language, plain
from pipeline.stages.tables import ChapterTable, table_of
from pipeline.values.draft import Draft, DraftSection
from pipeline.values.outline import Subtopic
from pipeline.values.research import Finding, Findings, SectionPlan, Source
from pipeline.values.verdict import Claim

R = TypeVar("R", bound=BaseModel)

_IMPORTANCE = ["high", "medium", "low"]
_CLOSING_SHARE = 0.1
_SHORTEST_CLOSING = 130
_FEWEST_INSIGHTS = 2
_TABLE_SHARE = 0.2
"""How much shorter a section's text is for having a table."""
_RELATED_TOKENS = 700
_SAMPLE_TOKENS = 900


class Closing(BaseModel):
    insights: list[Led] = Field(min_length=1, max_length=3)
    outlook: list[Led] = Field(min_length=1, max_length=4)


SECTION = Task("write", "write", "reasoning", WrittenSection, material_tokens=5_200)
TABLE = Task("table", "write", "reasoning", ChapterTable, material_tokens=4_000)
CLOSING = Task("closing", "write", "reasoning", Closing, material_tokens=3_500)


async def write(
    findings: Findings, sources: list[Source], topic: Subtopic, job: Assignment, earlier: Place | None = None
) -> Draft:
    """A part that a provider will not write is left out, unless that leaves no section.

    `earlier` is where a chapter was written from the same plan before.
    """
    # Findings of format 1 have no plan.
    plan = findings.plan or [SectionPlan(subject=topic.topic, findings=list(range(len(findings.findings))))]

    async def work(job: Assignment) -> Draft:
        writer = _Writer(findings.findings, plan, await job.index(sources), topic, job, earlier)
        numbers = range(1, len(plan) + 1)
        sections, (tables, closing) = await both(
            salvage(map(writer.section, numbers)), both(salvage(map(writer.table, numbers)), salvage([writer.close()]))
        )
        sections.require_any()
        body = [
            section.model_copy(update={"subsections": [*section.subsections, *(table or [])]})
            for section, table in zip(sections.results, tables.results, strict=True)
            if section
        ]
        return Draft(
            sections=with_insights_together([*body, *(closing.results[0] or [])]),
            open_questions=_open_questions(findings),
            unwritten=[each.subject for each, section in zip(plan, sections.results, strict=True) if not section],
            failed=any(each.failure for each in (sections, tables, closing)),
        )

    return await job.stage("write", Draft, work, len(sources))


@dataclass(frozen=True)
class _Writer:
    findings: list[Finding]
    plan: list[SectionPlan]
    index: PassageIndex
    topic: Subtopic
    job: Assignment
    earlier: Place | None

    def section(self, number: int) -> Awaitable[DraftSection]:
        planned = self.plan[number - 1]
        words = self._section_words * (1 - _TABLE_SHARE * bool(planned.table))

        async def work() -> DraftSection:
            fill = await self._reading_again(number) or self._reading(planned, planned.subject, with_samples=True)
            return section_of(*await self._ask(SECTION, fill, {"section": number, **self._length(words)}))

        return self.job.once((self.job.place / "write").numbered("section", number), DraftSection, work)

    async def table(self, number: int) -> list[DraftSection]:
        planned = self.plan[number - 1]

        async def work() -> list[DraftSection]:
            fill = await self._reading_again(number, of_table=True) or self._reading(planned, planned.table)
            reply, reader = await self._ask(TABLE, fill, {"section": number})
            return [DraftSection(table=table_of(reply, reader))]

        place = (self.job.place / "write").numbered("table", number)
        return await self.job.once(place, list[DraftSection], work) if planned.table else []

    async def close(self) -> list[DraftSection]:
        planned = [self.findings[at] for section in self.plan for at in section.findings]
        shortest = 0 if self.job.outline.shape.size else _SHORTEST_CLOSING

        def fill(material: PromptMaterial) -> None:
            _show([finding for finding in self.findings if finding not in planned], material, "for_the_close")
            _show(sorted(planned, key=lambda finding: _IMPORTANCE.index(finding.importance)), material)

        async def work() -> list[DraftSection]:
            insights = max(_FEWEST_INSIGHTS - sum(bool(each.upshot) for each in self.plan), 1)
            length = self._length(max(self._words * _CLOSING_SHARE, shortest))
            reply, reader = await self._ask(CLOSING, fill, {"insights": insights, **length})
            return [
                DraftSection(role="insights", claims=reader.claims(reply.insights), as_list=True),
                DraftSection(role="outlook", claims=reader.claims(reply.outlook, advice=True), as_list=True),
            ]

        if stands_alone(self.job.outline, self.job.brief):
            return []
        return await self.job.once(self.job.place / "write" / "closing", list[DraftSection], work)

    @property
    def _words(self) -> float:
        return chapter_words(self.topic, self.job.outline, self.job.brief)

    @property
    def _section_words(self) -> float:
        """Few sections mean little evidence, which is stretched only for a length that people stated."""
        words = self._words * (1 - _CLOSING_SHARE) / len(self.plan)
        return min(words if self.job.outline.shape.size else min(words, 480), self.job.ctx.model.input_budget // 20)

    def _length(self, words: float) -> dict[str, int]:
        return in_own_unit(words, self.job.brief.language)

    async def _reading_again(self, number: int, of_table: bool = False) -> Callable[[PromptMaterial], None] | None:
        """The findings and the passages that the earlier writer chose, unless a longer text needs more to go on."""
        if self.earlier is None or self.job.outline.shape.length == "thorough":
            return None
        place, ledger = self.earlier / "write", self.job.ctx.ledger
        if of_table:
            parts = await ledger.recall(place.numbered("table", number).name, list[DraftSection]) or []
        else:
            section = await ledger.recall(place.numbered("section", number).name, DraftSection)
            parts = [section] if section else []
        used = self.index.passages(name for part in parts for claim in part.every_claim() for name in claim.passages)

        def fill(material: PromptMaterial) -> None:
            _show([self.findings[at] for at in self.plan[number - 1].findings], material)
            material.show(used)

        return fill if used else None

    def _reading(
        self, planned: SectionPlan, about: str, with_samples: bool = False
    ) -> Callable[[PromptMaterial], None]:
        own = [self.findings[at] for at in planned.findings]

        queries = [about, *(finding.point for finding in own)]
        taken = {name for finding in self.findings if finding not in own for name in finding.passages}

        def fill(material: PromptMaterial) -> None:
            _show(own, material)
            if not (cited := list(material.passages)):
                return
            found = self.index.samples(queries) if with_samples else []
            samples = [each for each in found if each.id not in taken and (planned.sample or each.form != "code")]
            material.show_within(samples, min(_SAMPLE_TOKENS, material.room // 2))
            # The reason for a point is usually next to the passage that states it.
            beside = [each for each in self.index.around(cited) if each.id not in taken]
            material.show_within(beside, material.room - _RELATED_TOKENS)
            material.show_relevant(queries, _RELATED_TOKENS)

        return fill

    async def _ask(self, task: Task[R], fill: Callable[[PromptMaterial], None], limits: Line) -> tuple[R, ClaimReader]:
        job = self.job
        case = [{"text": job.outline.case}] if job.outline.case else []

        async def ask(plan: list[Line]) -> tuple[R, ClaimReader]:
            preamble = job.preamble(self.topic).plus(
                colleagues=colleague_lines(self.topic, job.outline, job.ctx), case=case, plan=plan, limits=[limits]
            )
            reply, material = await ask_with_sources(
                task, preamble, self.index, fill, job.ctx, lambda reply, _: check_language(reply, job.brief.language)
            )
            return reply, ClaimReader(material)

        plan = self._plan_lines(limits)
        try:
            return await ask(plan)
        except ContentRefused:
            if not any(line["covers"] or line["upshot"] for line in plan):
                raise
            # What the provider refuses may be a point of another section, which need not cost this one.
            return await ask([{**line, "covers": "", "upshot": ""} for line in plan])

    def _plan_lines(self, limits: Line) -> list[Line]:
        share = self.job.ctx.model.input_budget // 10 // len(self.plan)
        return [
            {
                "section": number,
                "subject": clip(each.subject, share // 2),
                "covers": clip(" | ".join(self.findings[at].point for at in each.findings), share)
                if number != limits.get("section", number) and self._is_readable(each)
                else "",
                "upshot": self._is_readable(each) and clip(each.upshot, share // 2),
                "sample": each.sample,
                "example": each.example,
                "table": clip(each.table, share // 2),
            }
            for number, each in enumerate(self.plan, 1)
        ]

    def _is_readable(self, planned: SectionPlan) -> bool:
        """A point may repeat a source that has since been refused or ruled out."""
        ids = {name for at in planned.findings for name in self.findings[at].passages}
        return len(self.index.passages(ids)) == len(ids)


def _show(findings: list[Finding], material: PromptMaterial, section: str = "findings") -> None:
    for finding in findings:
        line = finding.model_dump(exclude={"passages", "opposing"})
        with material.saving_room_for(line):
            passages = material.show(material.index.passages(finding.passages))
            opposing = material.show(material.index.passages(finding.opposing))
        if passages:
            material.note(section, {**line, "passages": passages, "opposing": opposing})


def _open_questions(findings: Findings) -> list[Claim]:
    """They are checked too, since a question can take a fact for granted. Each cites the chief finding."""
    passages = findings.findings[0].passages[:2]
    return [
        Claim(text=text, passages=passages, form="question") for text in map(plain, findings.open_questions) if text
    ]
