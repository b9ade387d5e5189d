"""Stage 13: what the check flagged is rewritten in place and checked again."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, Field

from pipeline.checking.links import without_foreign_urls
from pipeline.errors import ContextOverflow
from pipeline.ledger.batches import in_batches
from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.material import PromptMaterial
from pipeline.sources.index import PassageIndex
from pipeline.sources.ranking import best_matches
from pipeline.stages.assignment import Assignment
from pipeline.stages.passed import Passed, with_marks
from pipeline.stages.statements import ClaimReader, Led
from pipeline.stages.verify import Verification, rivals, text_above, verify
from pipeline.values.research import Checks
from pipeline.values.source import Passage
from pipeline.values.verdict import Checked, Claim, Judged, Verdict

BATCH = 3
"""Each rewrite is a whole statement, and people wait for the longest reply."""

_FURTHER_PASSAGES = 3


class Mended(Led):
    statement: int
    text: str = Field(max_length=700, description="Empty if nothing of it can be saved")


class Rewrites(BaseModel):
    rewrites: list[Mended] = Field(min_length=1, max_length=BATCH)


REWRITE = Task("rewrite", "rewrite", "fast", Rewrites, material_tokens=12_000)
CORRECT = replace(REWRITE, template="correct")
"""For a false claim of a checked text, whose point is not to be kept."""


async def rewrite(
    checked: list[Checked],
    index: PassageIndex,
    job: Assignment,
    summary_of: list[Passed] | None = None,
    task: Task[Rewrites] = REWRITE,
) -> list[Checked]:
    """An open question that fails is simply not asked.

    For an answer or a summary, `summary_of` is what any chapters say, whose marks its rewritten figures keep.
    """

    async def work(job: Assignment) -> Checks:
        flagged = [each for each in checked if not each.verdict.passed and each.claim.form != "question"]
        rewrites = await _rewrite(task, flagged, Verification.of(job, job.place / "rewrite", index))
        mended = {old.claim.id: new for old, new in zip(flagged, rewrites, strict=True) if new}
        if summary_of is not None:
            mended = {name: with_marks(claim, summary_of) for name, claim in mended.items()}
        verdicts = await verify(list(mended.values()), Verification.of(job, job.place / "verify-again", index))
        again = {name: Judged(claim=mended[name], verdict=v) for name, v in zip(mended, verdicts, strict=True)}
        return Checks(statements=[each.model_copy(update={"rewrite": again.get(each.claim.id)}) for each in checked])

    return (await job.stage("rewrite", Checks, work, len(index.sources))).statements


async def _rewrite(task: Task[Rewrites], flagged: Sequence[Judged], check: Verification) -> list[Claim | None]:
    def given_up(judged: Judged) -> Claim | None:
        return None

    return await in_batches(
        check.place,
        flagged,
        list[Claim | None],
        lambda batch: _batch(task, batch, check),
        given_up,
        check.ctx.ledger,
        BATCH,
    )


async def _batch(task: Task[Rewrites], flagged: Sequence[Judged], check: Verification) -> list[Claim | None]:
    index = check.index

    def fill(material: PromptMaterial) -> None:
        for number, each in enumerate(flagged, 1):
            claim, verdict = each.claim, each.verdict
            evidence = index.passages([*verdict.passages, *claim.passages, *verdict.shown]) or rivals(claim, index)
            line = {
                "statement": number,
                **claim.model_dump(include={"form", "about", "lead", "arithmetic"}),
                "after": without_foreign_urls(text_above(claim), []),
                "text": without_foreign_urls(claim.text, [passage.text for passage in evidence]),
                "objection": verdict.objection,
            }
            with material.saving_room_for(line):
                labels = material.show(evidence)
                further = material.show(_for_what_lacks(verdict, evidence, index))
            fits = not labels or material.note("flagged", {**line, "passages": labels + further})
            if len(flagged) > 1 and not (fits and len(labels) == len(evidence)):
                raise ContextOverflow("The statements and their material do not fit one prompt.")

    reply, material = await ask_with_sources(task, check.preamble, index, fill, check.ctx)
    mended = {each.statement: each for each in reply.rewrites}
    return [_claim(mended.get(number), each, material) for number, each in enumerate(flagged, 1)]


def _for_what_lacks(verdict: Verdict, evidence: list[Passage], index: PassageIndex) -> list[Passage]:
    """A statement often fails for want of a citation, and the judge's reason names the part that has none."""
    if verdict.ruling not in ("partial", "unsupported"):
        return []
    matches = best_matches(index.indexes, verdict.reason, len(evidence) + _FURTHER_PASSAGES)
    return [each for each in matches if each not in evidence][:_FURTHER_PASSAGES]


def _claim(mended: Mended | None, flagged: Judged, material: PromptMaterial) -> Claim | None:
    original = flagged.claim
    shown = [passage.id for passage in material.index.passages([original.shows])]
    if mended is None or not mended.prose or (original.shows and not shown):
        return None
    kept = original.model_dump(include={"about", "headers", "follows", "setting", "shows", "formula"})
    if original.form in ("heading", "example"):
        kept["form"] = original.form
    claim = ClaimReader(material).claim(mended, advice=original.form == "advice", **kept)
    claim = claim.model_copy(
        update={
            "lead": claim.lead if original.lead else "",
            "disputed": original.disputed or claim.disputed,
            "passages": list(dict.fromkeys([*claim.passages, *shown])),
        }
    )
    # Sending the same claim to a second judge would only give it another throw of the dice.
    return None if claim == original and flagged.verdict.ruling != "unjudged" else claim
