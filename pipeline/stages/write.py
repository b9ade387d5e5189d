"""Stage 11: a subtopic's chapter. One writer has all of it, unless it is so long that several must share its plan."""

from dataclasses import dataclass, replace
from math import ceil

from pipeline.errors import ContentRefused
from pipeline.ledger.concurrency import salvage
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.briefing import colleague_lines
from pipeline.prompting.material import Line, PromptMaterial, clip
from pipeline.report.length import chapter_words, in_own_unit
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.sections import WrittenChapter, joined, sections_of
from pipeline.stages.statements import ClaimReader, check_language, plain
from pipeline.values.draft import Draft, DraftSection
from pipeline.values.outline import Subtopic
from pipeline.values.research import Finding, Findings, SectionPlan, Source
from pipeline.values.source import Passage
from pipeline.values.verdict import Claim

WORDS_A_CALL = 1_100
"""People wait for the longest reply."""
TOKENS_A_SECTION = 3_200
_MOST_WORDS_A_SECTION = 400
_WORDS_A_SENTENCE = 15
_INSIGHTS = 2
_SAMPLES_SHARE = 4
_RELATED_SHARE = 3

WRITE = Task("write", "write", "reasoning", WrittenChapter)


async def write(
    findings: Findings, sources: list[Source], topic: Subtopic, job: Assignment, earlier: Place | None = None
) -> Draft:
    """A part that a provider will not write is left out, unless that leaves none.

    `earlier` is where a chapter was written from the same plan before.
    """
    # Findings of format 1 have no plan.
    plan = findings.plan or [SectionPlan(subject=topic.topic, findings=list(range(len(findings.findings))))]

    async def work(job: Assignment) -> Draft:
        index = await job.index(sources)
        writer = _Writer(findings.findings, plan, index, topic, job, await _cited_before(earlier, index, job))
        written = await salvage(map(writer.part, writer.parts))
        written.require_any()
        lost = (part for part, sections in zip(writer.parts, written.results, strict=True) if not sections)
        return Draft(
            sections=joined(list(filter(None, written.results))),
            open_questions=_open_questions(findings),
            unwritten=[plan[at].subject for part in lost for at in part],
            failed=written.failure is not None,
        )

    return await job.stage("write", Draft, work, len(sources))


async def _cited_before(earlier: Place | None, index: PassageIndex, job: Assignment) -> list[Passage]:
    """An edition makes do with what the earlier writer chose, unless a longer text needs more to go on."""
    if earlier is None or job.outline.shape.length == "thorough":
        return []
    draft = await job.ctx.ledger.recall((earlier / "write").name, Draft) or Draft()
    return index.passages(name for claim in draft.every_claim() for name in claim.passages)


@dataclass(frozen=True)
class _Writer:
    findings: list[Finding]
    plan: list[SectionPlan]
    index: PassageIndex
    topic: Subtopic
    job: Assignment
    cited_before: list[Passage]

    @property
    def parts(self) -> list[range]:
        """The positions in the plan that each call writes."""
        total = len(self.plan)
        count = min(ceil(self._words / self._words_a_call), total)
        return [range(at * total // count, (at + 1) * total // count) for at in range(count)]

    async def part(self, part: range) -> list[DraftSection]:
        async def work() -> list[DraftSection]:
            plan = self._plan_lines(part)
            try:
                return await self._ask(part, plan)
            except ContentRefused:
                if not any(line["covers"] for line in plan):
                    raise
                # What the provider refuses may be a point of another part, which need not cost this one.
                return await self._ask(part, [{**line, "covers": ""} for line in plan])

        place = (self.job.place / "write").numbered("section", part.start + 1)
        return await self.job.once(place, list[DraftSection], work)

    @property
    def _words(self) -> float:
        """Few sections mean little evidence, which is stretched only for a length that people stated."""
        words = chapter_words(self.topic, self.job.outline, self.job.brief)
        return words if self.job.outline.shape.size else min(words, _MOST_WORDS_A_SECTION * len(self.plan))

    @property
    def _words_a_call(self) -> int:
        return min(WORDS_A_CALL, self.job.ctx.model.input_budget // 20)

    async def _ask(self, part: range, plan: list[Line]) -> list[DraftSection]:
        job, language = self.job, self.job.brief.language
        words = min(self._words * len(part) / len(self.plan), job.ctx.model.input_budget // 20)
        # A model counts sentences far better than words, and Chinese characters least well.
        counts = {"sentences": ceil(words / _WORDS_A_SENTENCE), "insights": ceil(_INSIGHTS / len(self.parts))}
        preamble = job.preamble(self.topic).plus(
            colleagues=colleague_lines(self.topic, job.outline, job.ctx),
            case=[{"text": job.outline.case}] if job.outline.case else [],
            plan=plan,
            limits=[in_own_unit(words, language) | counts],
        )
        reply, material = await ask_with_sources(
            replace(WRITE, material_tokens=TOKENS_A_SECTION * (len(part) + 1)),
            preamble,
            self.index,
            lambda material: self._fill(part, material),
            job.ctx,
            lambda reply, _: check_language(reply, language),
        )
        return sections_of(reply, ClaimReader(material))

    def _fill(self, part: range, material: PromptMaterial) -> None:
        own = [(at + 1, self.findings[each]) for at in part for each in self.plan[at].findings]
        for section, finding in own:
            _show(finding, section, material)
        if not (cited := list(material.passages)):
            return
        others = (self.findings[each] for at, it in enumerate(self.plan) if at not in part for each in it.findings)
        taken = {name for finding in others for name in finding.passages}

        def spare(passages: list[Passage]) -> list[Passage]:
            return [each for each in passages if each.id not in taken]

        if self.cited_before:
            material.show(spare(self.cited_before))
            return
        queries = [*(self.plan[at].subject for at in part), *(finding.point for _, finding in own)]
        material.show_within(spare(self.index.samples(queries)), material.room // _SAMPLES_SHARE)
        # The reason for a point is usually next to the passage that states it.
        material.show_within(spare(self.index.around(cited)), material.room - material.room // _RELATED_SHARE)
        material.show_relevant(queries)

    def _plan_lines(self, part: range) -> list[Line]:
        share = self.job.ctx.model.input_budget // 10 // len(self.plan)
        return [
            {
                "section": at + 1,
                "subject": clip(each.subject, share // 2),
                "written_by_another": at not in part,
                "covers": clip(self._points(each), share) if at not in part else "",
            }
            for at, each in enumerate(self.plan)
        ]

    def _points(self, planned: SectionPlan) -> str:
        """None if one of them may repeat a source that has since been refused or ruled out."""
        findings = [self.findings[at] for at in planned.findings]
        ids = {name for finding in findings for name in finding.passages}
        return " | ".join(finding.point for finding in findings) if len(self.index.passages(ids)) == len(ids) else ""


def _show(finding: Finding, section: int, material: PromptMaterial) -> None:
    line = {"section": section, **finding.model_dump(exclude={"passages", "opposing"})}
    with material.saving_room_for(line):
        passages = material.show(material.index.passages(finding.passages))
        opposing = material.show(material.index.passages(finding.opposing))
    if passages:
        material.note("findings", {**line, "passages": passages, "opposing": opposing})


def _open_questions(findings: Findings) -> list[Claim]:
    """They are checked too, since a question can take a fact for granted. Each cites the chief finding."""
    passages = findings.findings[0].passages[:2]
    return [
        Claim(text=text, passages=passages, form="question") for text in map(plain, findings.open_questions) if text
    ]
