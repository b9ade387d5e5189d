"""An update's findings: those of the report, with the changes that a watch has reported since."""

from dataclasses import dataclass

from pipeline.context import Context
from pipeline.ledger import names
from pipeline.ledger.concurrency import compute
from pipeline.ledger.once import keep
from pipeline.ledger.runs import Origin, result_at
from pipeline.sources.index import PassageIndex
from pipeline.sources.ranking import best_matches
from pipeline.sources.versions import likeness
from pipeline.stages.assignment import Assignment
from pipeline.stages.verify import Verification, verify
from pipeline.stages.watch.reread import address, may_use
from pipeline.values.outline import Outline
from pipeline.values.research import ChapterResult, Finding, Findings, Gathered
from pipeline.values.verdict import Claim
from pipeline.values.watch import Change, Visit


@dataclass(frozen=True)
class Update:
    """What has changed for one chapter."""

    changes: list[Change]
    """All of them, oldest first. Each brings the new text of its page, and puts what rested on the old in doubt."""
    own: list[Change]
    """Those that this chapter reports."""

    async def applied_to(
        self, result: ChapterResult, findings: Findings, job: Assignment
    ) -> tuple[ChapterResult, Findings]:
        """They are stored where later editions and the record look for a chapter's research."""
        newer = {address(it.source): it.source for change in self.changes for it in change.after}
        drawn = {address(it): it for it in result.sources if it.key in result.drawn_on}
        old = await job.ctx.pages.index(drawn.values())
        drawn |= {
            at: newer[at]
            for at in [*drawn, *(address(it.source) for each in self.own for it in each.after)]
            if at in newer
        }
        sources = list(({address(it): it for it in result.sources} | drawn).values())
        index = await job.ctx.pages.index(drawn.values())
        findings = await job.once(job.place / "integrate", Findings, lambda: self._amended(findings, old, index, job))
        gathered = Gathered(sources=sources, queries=result.searched)
        await keep(job.ctx.ledger, (job.place / "search").name, Gathered, gathered)
        return result.model_copy(update={"sources": sources, "drawn_on": index.keys}), findings

    async def _amended(self, findings: Findings, old: PassageIndex, index: PassageIndex, job: Assignment) -> Findings:
        added = [_finding(change) for change in self.own if change.now]
        every = [*findings.findings, *added]
        claims = await compute(lambda: {at: self._doubted(each, old, index) for at, each in enumerate(every)})
        doubted = {at: claim for at, claim in claims.items() if claim}
        verdicts = await verify(list(doubted.values()), Verification.of(job, job.place / "integrate", index))
        kept = dict(enumerate(every))
        for at, verdict in zip(doubted, verdicts, strict=True):
            if verdict.passed:
                opposing = [name for name in every[at].opposing if name in index]
                kept[at] = every[at].model_copy(update={"passages": verdict.passages, "opposing": opposing})
            else:
                del kept[at]
        sections = [list(section.findings) for section in findings.plan]
        for at in range(len(findings.findings), len(every)):
            max(sections, key=lambda section: _nearness(every[at], [every[each] for each in section])).append(at)
        positions = {at: position for position, at in enumerate(kept)}
        plan = [
            planned.model_copy(update={"findings": left})
            for planned, section in zip(findings.plan, sections, strict=True)
            if (left := [positions[at] for at in section if at in kept])
        ]
        return findings.model_copy(update={"findings": list(kept.values()), "plan": plan})

    def _doubted(self, finding: Finding, old: PassageIndex, index: PassageIndex) -> Claim | None:
        """The finding as a claim on the new text, if its passages have gone or a change rested on them."""
        touching = [each for each in self.changes if any(it.passage.id in finding.passages for it in each.before)]
        gone = [name for name in finding.passages if name not in index]
        if not (touching or gone):
            return None
        about = " ".join([finding.point, *(passage.text for passage in old.passages(gone))])
        nearest = best_matches(index.indexes_of({it.source for it in old.passages(gone)}), about, 2 * len(gone))
        cited = [
            *finding.passages,
            *(it.id for it in nearest),
            *(it.passage.id for each in touching for it in each.after),
        ]
        # A finding is never printed, so it needs no date or attribution, which only a fact is asked for.
        return Claim(text=finding.point, passages=[it.id for it in index.passages(cited)], form="inference")


async def updates_of(outline: Outline, origin: Origin, ctx: Context) -> list[Update]:
    """One for each chapter. A change is reported by the chapters whose findings it touches, or else by the nearest."""
    visits = [await ctx.ledger.recall(names.visit_run(number).name, Visit) for number in outline.visits]
    told = [(visit, change) for visit in filter(None, visits) for change in visit.changes]
    told = [(visit, change) for visit, change in told if all(may_use(it.source, ctx) for it in change.after)]
    outdated_at = {old.id: at for at, (_, change) in enumerate(told) for old in change.was}
    chapters: list[list[Finding]] = []
    updates = []
    for place in origin.chapters:
        result, findings = (
            await result_at(place, ctx.ledger),
            await ctx.ledger.recall((place / "integrate").name, Findings),
        )
        # A chapter that was researched after a visit has newer text than the visit saw.
        since = [change for visit, change in told if origin.visits or (result and result.version <= visit.version)]
        chapters.append(findings.findings if findings and result and not result.chapter.gap else [])
        updates.append(Update(since, []))
    for at, (_, change) in enumerate(told):
        if change.now is None or outdated_at.get(change.now.id, -1) > at:
            continue
        before = {it.passage.id for it in change.before}
        homes = [n for n, each in enumerate(chapters) if any(before.intersection(it.passages) for it in each)]
        nearest = max(range(len(chapters)), key=lambda n: _nearness(_finding(change), chapters[n]))
        for number in homes or [nearest]:
            if change in updates[number].changes:
                updates[number].own.append(change)
    return updates


def _finding(change: Change) -> Finding:
    assert change.now
    return Finding(
        point=change.now.text,
        importance="high",
        passages=[it.passage.id for it in change.after],
        agreement="one_source",
        dated=max((it.source.dated for it in change.after if it.source.dated), default=None),
    )


def _nearness(finding: Finding, others: list[Finding]) -> float:
    return max((likeness(finding.point, other.point) for other in others), default=-1)
