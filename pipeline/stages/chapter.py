"""A chapter between its first verdicts and its end: as text that passed the check, or as a gap."""

from dataclasses import dataclass, field
from typing import Literal

from pipeline.checking.figures import unsupported_figures
from pipeline.checking.links import foreign_urls
from pipeline.checking.quotes import foreign_quotations
from pipeline.errors import RequestFailed
from pipeline.ledger.once import keep
from pipeline.prompting.asking import NoEvidence
from pipeline.report.assembly import Assembly
from pipeline.report.references import may_point_ahead, points_back
from pipeline.report.tree import running_text
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.passed import Passed, passed_statements
from pipeline.stages.rate import worth_reading
from pipeline.stages.rewrite import rewrite
from pipeline.values.draft import Draft
from pipeline.values.outline import Subtopic
from pipeline.values.progress import ChiefFinding, Progress
from pipeline.values.report import Chapter, Gap, GapReason
from pipeline.values.research import ChapterResult, Gathered
from pipeline.values.verdict import Checked


@dataclass(frozen=True)
class DraftChapter:
    topic: Subtopic
    gathered: Gathered
    draft: Draft = field(default_factory=Draft)
    checked: list[Checked] = field(default_factory=list)
    index: PassageIndex | None = None
    """What its writer and judge could see. None if there was nothing to write from."""

    @property
    def passed(self) -> list[Passed]:
        return passed_statements(self.topic.topic, self.draft, self.checked)

    @property
    def open_questions(self) -> list[str]:
        return Assembly(self.checked, self.index).open_questions(self.draft) if self.index else []


async def finish_chapter(chapter: DraftChapter | ChapterResult, job: Assignment) -> ChapterResult:
    async def work() -> ChapterResult:
        return await _rewritten(chapter, job) if isinstance(chapter, DraftChapter) else chapter

    result = await job.once(job.place / "outcome", ChapterResult, work)
    stage: Literal["done", "gap"] = "gap" if result.chapter.gap else "done"
    finding = _chief_finding(result.chapter, chapter.index) if isinstance(chapter, DraftChapter) else None
    job.ctx.progress(Progress(part=job.part, stage=stage, sources=len(worth_reading(result.sources)), finding=finding))
    return result


async def failed_chapter(topic: Subtopic, error: RequestFailed, job: Assignment) -> ChapterResult:
    found = await job.ctx.ledger.recall((job.place / "search").name, Gathered) or Gathered()
    gap = gap_result(topic, found, "not_found" if isinstance(error, NoEvidence) else "failed", job)
    return await keep(
        job.ctx.ledger, (job.place / "outcome").name, ChapterResult, gap.model_copy(update={"error": str(error)})
    )


def gap_result(topic: Subtopic, gathered: Gathered, reason: GapReason, job: Assignment) -> ChapterResult:
    if gathered.cut_short and reason == "not_found":
        reason = "cut_short"
    elif not gathered.sources and any(each.cause == "unreached" for each in gathered.left_out):
        reason = "failed"
    return ChapterResult(
        version=job.outline.version,
        chapter=Chapter(topic=topic.topic, gap=Gap(reason=reason, subject=topic.topic, searched=gathered.queries)),
        left_out=gathered.left_out,
        sources=gathered.sources,
        searched=gathered.queries,
        cut_short=gathered.cut_short,
    )


async def _rewritten(chapter: DraftChapter, job: Assignment) -> ChapterResult:
    topic, gathered, draft, index = chapter.topic, chapter.gathered, chapter.draft, chapter.index
    if index is None:
        return gap_result(topic, gathered, "not_found", job)
    checked = await rewrite(chapter.checked, index, job)
    assembly = Assembly(checked, index)
    update = {"corrections": assembly.corrections(topic.topic), "counts": assembly.counts(), "drawn_on": index.keys}
    if sections := assembly.sections(draft.sections):
        reason: GapReason = "cut_short" if gathered.cut_short else "not_found"
        unwritten = [subject if _asserts_nothing(subject, job) else topic.topic for subject in draft.unwritten]
        never_judged = any(each.verdict.ruling == "unjudged" and not each.kept for each in checked)
        update |= {
            "chapter": Chapter(topic=topic.topic, sections=sections),
            "open_questions": [
                *(Gap(reason="failed", subject=subject) for subject in unwritten),
                *(Gap(reason=reason, subject=text) for text in assembly.open_questions(draft)),
            ],
            "failed": gathered.failed or draft.failed or never_judged,
        }
    return gap_result(topic, gathered, "unconfirmed", job).model_copy(update=update)


def _asserts_nothing(subject: str, job: Assignment) -> bool:
    words = [job.people_wrote]
    return not (
        foreign_urls(subject, words) or unsupported_figures(subject, words) or foreign_quotations(subject, words)
    )


def _chief_finding(chapter: Chapter, index: PassageIndex | None) -> ChiefFinding | None:
    """It is shown alone and unmarked, so it is the first self-contained statement that a source makes outright."""
    for statement in running_text(chapter.sections):
        if points_back(statement.text) or may_point_ahead(statement.text):
            continue
        passages = index.passages(statement.passages) if index else []
        if index and passages and not (statement.inference or statement.disputed or statement.example):
            source = index.source_of(passages[0])
            return ChiefFinding(text=statement.text, site=source.site, url=source.url)
    return None
