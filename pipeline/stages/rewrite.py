"""Stages 12 and 13 as one round: check a draft, rewrite what is flagged, and check the rewrites."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from pipeline.checking.links import without_foreign_urls
from pipeline.errors import ContextOverflow
from pipeline.ledger.batches import in_batches
from pipeline.prompting.asking import Task, ask_with_sources
from pipeline.prompting.material import PromptMaterial
from pipeline.sources.index import PassageIndex
from pipeline.stages.assignment import Assignment
from pipeline.stages.statements import Written, claim_of, plain
from pipeline.stages.verify import Verification, rivals, verify
from pipeline.values.draft import Draft
from pipeline.values.research import Checks
from pipeline.values.verdict import Checked, Claim, Judged


class Mended(Written):
    statement: int
    text: str = Field(max_length=700, description="Empty if nothing of it can be saved")
    lead: str = Field("", max_length=100)


class Rewrites(BaseModel):
    rewrites: list[Mended] = Field(min_length=1, max_length=8)


REWRITE = Task("rewrite", "rewrite", "fast", Rewrites, material_tokens=12_000)


async def check(draft: Draft, index: PassageIndex, job: Assignment) -> list[Checked]:
    claims = draft.every_claim()

    async def judge(job: Assignment) -> Checks:
        verdicts = await verify(claims, job.verification("verify", index))
        return Checks(statements=[Checked(claim=c, verdict=v) for c, v in zip(claims, verdicts, strict=True)])

    first = (await job.stage("verify", Checks, judge, len(index.sources))).statements

    async def mend(job: Assignment) -> Checks:
        flagged = [each for each in first if not each.verdict.passed]
        rewrites = await _rewrite(flagged, job.verification("rewrite", index))
        mended = {old.claim.id: new for old, new in zip(flagged, rewrites, strict=True) if new}
        verdicts = await verify(list(mended.values()), job.verification("verify-again", index))
        again = {name: Judged(claim=mended[name], verdict=v) for name, v in zip(mended, verdicts, strict=True)}
        return Checks(statements=[each.model_copy(update={"rewrite": again.get(each.claim.id)}) for each in first])

    return (await job.stage("rewrite", Checks, mend, len(index.sources))).statements


async def _rewrite(flagged: Sequence[Judged], verification: Verification) -> list[Claim | None]:
    def given_up(judged: Judged) -> Claim | None:
        return None

    return await in_batches(
        verification.name,
        flagged,
        list[Claim | None],
        lambda batch: _batch(batch, verification),
        given_up,
        verification.ctx.ledger,
    )


async def _batch(flagged: Sequence[Judged], verification: Verification) -> list[Claim | None]:
    index = verification.index

    def fill(material: PromptMaterial) -> None:
        for number, each in enumerate(flagged, 1):
            claim, verdict = each.claim, each.verdict
            evidence = index.passages([*verdict.passages, *claim.passages, *verdict.shown]) or rivals(claim, index)
            line = {
                "statement": number,
                **claim.model_dump(include={"form", "about", "lead"}),
                "text": without_foreign_urls(claim.text, [passage.text for passage in evidence]),
                "objection": verdict.objection,
            }
            with material.saving_room_for(line):
                labels = material.show(evidence)
            fits = not labels or material.note("flagged", {**line, "passages": labels})
            if len(flagged) > 1 and not (fits and len(labels) == len(evidence)):
                raise ContextOverflow("The statements and their material do not fit one prompt.")

    reply, material = await ask_with_sources(REWRITE, verification.preamble, index, fill, verification.ctx)
    mended = {each.statement: each for each in reply.rewrites}
    return [_claim(mended.get(number), each, material) for number, each in enumerate(flagged, 1)]


def _claim(mended: Mended | None, flagged: Judged, material: PromptMaterial) -> Claim | None:
    original = flagged.claim
    if mended is None or not mended.prose:
        return None
    claim = claim_of(mended, material, advice=original.form == "advice", about=original.about)
    update = {"lead": plain(mended.lead) if original.lead else "", "disputed": original.disputed or claim.disputed}
    if original.form == "heading":
        update["form"] = "heading"
    claim = claim.model_copy(update=update)
    # Sending the same claim to a second judge would only give it another throw of the dice.
    return None if claim == original and flagged.verdict.ruling != "unjudged" else claim
