"""Statements whose passages have left their pages are judged on the new text, and compared with the old.

A change takes two readings that agree: the judge's, who sees only the new text, and that of a model that sees both.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from pipeline.errors import ContextOverflow
from pipeline.ledger.batches import in_batches
from pipeline.ledger.concurrency import compute
from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.material import PromptMaterial
from pipeline.sources.index import PassageIndex
from pipeline.sources.ranking import best_matches
from pipeline.sources.terms import terms
from pipeline.sources.versions import counterpart, is_whole, likeness, says_the_same
from pipeline.stages.assignment import Assignment
from pipeline.stages.rewrite import rewrite
from pipeline.stages.statements import ClaimReader, Written, check_language
from pipeline.stages.verify import Verification, verify, verify_draft
from pipeline.stages.watch.reread import address
from pipeline.values.draft import Draft
from pipeline.values.research import Source
from pipeline.values.source import Passage
from pipeline.values.value import Value
from pipeline.values.verdict import Claim, Judged
from pipeline.values.watch import Change, Excerpt, Watched

BATCH = 24
Kind = Literal["same", "changed", "dropped"]


class Difference(BaseModel):
    statements: list[int] = Field(min_length=1, max_length=BATCH)
    kind: Kind
    now: list[Written] = Field([], max_length=1)


class Differences(BaseModel):
    differences: list[Difference] = Field(min_length=1, max_length=BATCH)


COMPARE = Task("compare", "watch", "reasoning", Differences, material_tokens=14_000)


class Compared(Value):
    kind: Kind
    now: Claim | None = None
    first: str = ""
    """The id of the first claim that the same difference touches."""


@dataclass(frozen=True)
class Doubt:
    statement: Watched
    gone: list[Excerpt]
    """Those of its passages that their pages no longer have."""


@dataclass
class Comparison:
    """A statement that is in neither list could not be settled, and is judged again at the next visit."""

    changes: list[Change] = field(default_factory=list)
    moved: list[Watched] = field(default_factory=list)


async def compare(doubts: list[Doubt], current: dict[str, Source], job: Assignment) -> Comparison:
    """`current` has the latest text of each page, by address."""
    result = Comparison()
    index = await job.ctx.pages.index(current[address(it.source)] for each in doubts for it in each.statement.evidence)
    claims = await compute(lambda: [_on_new_text(each.statement, current, index) for each in doubts])
    by_claim = {claim.id: doubt for claim, doubt in zip(claims, doubts, strict=True)}
    verdicts = await verify(claims, Verification.of(job, job.place / "stored" / "verify", index))
    failed = []
    for claim, verdict in zip(claims, verdicts, strict=True):
        if verdict.passed:
            result.moved.append(_resting_on(by_claim[claim.id].statement, verdict.passages, index))
        elif verdict.ruling != "unjudged":
            failed.append(Judged(claim=claim, verdict=verdict))
    failed.sort(key=lambda each: by_claim[each.claim.id].gone[0].source.id)

    readings = await in_batches(
        job.place / "compare",
        failed,
        list[Compared | None],
        lambda batch: _read([each.claim for each in batch], by_claim, index, job),
        lambda _: None,
        job.ctx.ledger,
        BATCH,
    )
    holding = await checked([it.now for it in readings if it and it.now], index, job)
    groups: dict[str, Change] = {}
    for judged, reading in zip(failed, readings, strict=True):
        if reading is None:
            continue
        doubt, now = by_claim[judged.claim.id], holding.get(reading.now.id) if reading.now else None
        if reading.kind == "same" or (reading.kind == "dropped" and judged.verdict.ruling == "supported"):
            result.moved.append(_resting_on(doubt.statement, judged.claim.passages, index))
        elif now:
            twin = next((key for key, it in groups.items() if it.now and is_same_news(it.now, now)), None)
            _add(groups, twin or reading.first, Change(kind="changed", now=now, after=now.evidence), doubt)
        elif reading.kind == "dropped" and await _are_whole(doubt.gone, current, job):
            after = filter(None, (_in_its_place(it, current, index) for it in doubt.gone))
            _add(groups, reading.first, Change(kind="dropped", after=excerpts([it.id for it in after], index)), doubt)
    result.changes = list(groups.values())
    return result


async def checked(claims: list[Claim], index: PassageIndex, job: Assignment) -> dict[str, Watched]:
    """Those that pass stages 12 and 13, by the id of the claim as it was written."""
    if not claims:
        return {}
    statements = await rewrite(await verify_draft(Draft(answer=claims), index, job), index, job)
    return {
        each.claim.id: Watched(
            text=each.kept.claim.wording,
            inference=each.kept.claim.form != "fact",
            evidence=excerpts(each.kept.verdict.passages, index),
        )
        for each in statements
        if each.kept
    }


def is_same_news(one: Watched, other: Watched) -> bool:
    """Two calls may word one change differently, but then give the same figures from the same passage."""
    first, second = ({term for term in terms(each.text) if term.isdigit()} for each in (one, other))
    shared = {it.passage.id for it in one.evidence} & {it.passage.id for it in other.evidence}
    is_alike = bool(first and shared) and first == second and likeness(one.text, other.text) >= 0.5
    return is_alike or says_the_same(one.text, other.text)


def excerpts(ids: list[str], index: PassageIndex) -> list[Excerpt]:
    return [Excerpt(source=index.source_of(passage), passage=passage) for passage in index.passages(ids)]


def as_claim(statement: Watched, passages: list[str]) -> Claim:
    form: Literal["inference", "fact"] = "inference" if statement.inference else "fact"
    return Claim(text=statement.text, about=statement.about, form=form, passages=list(dict.fromkeys(passages)))


def _on_new_text(statement: Watched, current: dict[str, Source], index: PassageIndex) -> Claim:
    """It cites what stands where its passages stood, and what else on their pages is most like it."""
    cited = []
    for excerpt in statement.evidence:
        if excerpt.passage.id in index:
            cited.append(excerpt.passage)
            continue
        page = index.indexes_of([current[address(excerpt.source)].id])
        matches = best_matches(page, f"{statement.about} {statement.text} {excerpt.passage.text}", 2)
        nearest = [*filter(None, [_in_its_place(excerpt, current, index)]), *matches]
        cited += nearest or [passage for each in page for passage in each.passages[:1]]
    return as_claim(statement, [passage.id for passage in cited])


def _in_its_place(excerpt: Excerpt, current: dict[str, Source], index: PassageIndex) -> Passage | None:
    page = index.indexes_of([current[address(excerpt.source)].id])
    return counterpart(
        excerpt.passage, best_matches(page, " ".join([*excerpt.passage.headings, excerpt.passage.text]), 8)
    )


def _resting_on(statement: Watched, ids: list[str], index: PassageIndex) -> Watched:
    return statement.model_copy(update={"evidence": excerpts(ids, index)})


def _add(groups: dict[str, Change], key: str, change: Change, doubt: Doubt) -> None:
    """The plainest statement of a change comes first: a fact, a sentence and not a cell, and like the new one."""
    change = groups.get(key, change)
    now = change.now.text if change.now else ""
    was = sorted([*change.was, doubt.statement], key=lambda it: (it.inference, bool(it.about), -likeness(it.text, now)))
    before = list({it.passage.id: it for it in [*change.before, *doubt.gone]}.values())
    if change.after:
        before.sort(key=lambda it: -likeness(it.passage.text, change.after[0].passage.text))
    groups[key] = change.model_copy(update={"was": was, "before": before})


async def _are_whole(gone: list[Excerpt], current: dict[str, Source], job: Assignment) -> bool:
    page = job.ctx.pages.page
    pairs = [(await page(it.source.key), await page(current[address(it.source)].key)) for it in gone]
    return await compute(lambda: all(is_whole(old, new) for old, new in pairs))


async def _read(
    claims: Sequence[Claim], doubts: dict[str, Doubt], index: PassageIndex, job: Assignment
) -> list[Compared | None]:
    def fill(material: PromptMaterial) -> None:
        old: dict[str, int] = {}
        for number, claim in enumerate(claims, 1):
            fits = True
            for excerpt in doubts[claim.id].gone:
                if (passage := excerpt.passage).id not in old:
                    old[passage.id] = len(old) + 1
                    text = "\n".join(filter(None, [passage.lead_in, passage.header, passage.text]))
                    place = {"site": excerpt.source.site, "under": " > ".join(passage.headings)}
                    fits &= material.note("earlier", {"earlier": old[passage.id], **place, "text": text})
            line = {
                "statement": number,
                **claim.model_dump(include={"form", "about", "text"}),
                "rested_on": [old[excerpt.passage.id] for excerpt in doubts[claim.id].gone],
            }
            with material.saving_room_for(line):
                labels = material.show(index.passages(claim.passages))
            if not (fits and labels and material.note("statements", {**line, "now_see": labels})):
                raise ContextOverflow("The statements and their passages do not fit one prompt.")

    def check(reply: Differences, material: PromptMaterial) -> None:
        check_language(reply, job.brief.language)
        if {number for each in reply.differences for number in each.statements} != set(range(1, len(claims) + 1)):
            raise ValueError(f"List each of the statements 1 to {len(claims)}, and no other.")
        if any(each.kind == "changed" and not each.now for each in reply.differences):
            raise ValueError('Say in "now" what holds in place of each statement that changed.')

    reply, material = await ask_with_sources(COMPARE, job.preamble(), index, fill, job.ctx, check)
    readings: dict[int, Compared] = {}
    for each in reply.differences:
        now = ClaimReader(material).claims(each.now) if each.kind == "changed" else []
        reading = Compared(kind=each.kind, now=next(iter(now), None), first=claims[each.statements[0] - 1].id)
        for number in each.statements:
            if number not in readings or readings[number].kind == "same":
                readings[number] = reading
    return [readings[number] for number in range(1, len(claims) + 1)]
