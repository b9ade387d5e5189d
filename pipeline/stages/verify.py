"""Stage 12: a model judges each statement by its passages and their rivals, and code applies the evidence rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from pipeline.checking.links import without_foreign_urls
from pipeline.checking.rules import Fault, broken_rules
from pipeline.context import Context
from pipeline.errors import ContextOverflow
from pipeline.ledger import names
from pipeline.ledger.batches import BATCH, in_batches
from pipeline.ledger.concurrency import compute
from pipeline.ledger.names import Place
from pipeline.prompting.asking import Preamble, Task, ask_with_sources
from pipeline.prompting.briefing import clipped, notes_within
from pipeline.prompting.material import PassageLabel, PromptMaterial, clip
from pipeline.report.faults import FAULTS
from pipeline.sources.index import PassageIndex
from pipeline.sources.ranking import best_matches, best_within
from pipeline.stages.assignment import Assignment
from pipeline.values.draft import Draft
from pipeline.values.research import Checks
from pipeline.values.source import Page, Passage
from pipeline.values.verdict import Checked, Claim, Ruling, Verdict

CITED_CHARACTERS = 3_000
_RIVALS = 2
_RIVALS_OF_REASONING = 1
"""Its words are the writer's own, so its matches bear on it less than a fact's do."""
_LONGEST_RIVAL = 1_500
_SETTING_TOKENS = 250
_LABEL = re.compile(r"\bP\d{1,3}\b", re.ASCII)


class Judgement(BaseModel):
    statement: int
    reason: str = ""
    ruling: Ruling
    passages: list[PassageLabel] = Field(max_length=12)


class Judgements(BaseModel):
    verdicts: list[Judgement] = Field(min_length=1, max_length=BATCH)


VERIFY = Task("verify", "verify", "reasoning", Judgements, material_tokens=18_000)


@dataclass(frozen=True)
class Verification:
    """What one round of checking goes by."""

    place: Place
    index: PassageIndex
    ctx: Context
    people_wrote: str = ""
    language: str = "en"
    assumptions: Sequence[str] = ()
    """Advice may be given under them and an open question may repeat them, but they vouch for no asserted figure."""
    notes: Sequence[str] = ()
    other_pages: bool = True
    """If not, a claim is judged by the pages that it cites alone."""
    chosen_by_writer: bool = True
    """If not, the claims' passages only match their words, and only the pages that the judge names count."""

    @classmethod
    def of(cls, job: Assignment, place: Place, index: PassageIndex) -> "Verification":
        brief = job.brief
        return cls(place, index, job.ctx, job.asked, brief.language, brief.assumptions, brief.request.notes)

    @property
    def preamble(self) -> Preamble:
        share = self.ctx.model.input_budget // 10
        brief = {
            "question": clip(self.people_wrote, share),
            "today": self.ctx.today,
            "assumptions": clipped(list(self.assumptions), share // 4),
            "standing_notes": notes_within(list(self.notes), share),
        }
        return Preamble(language=self.language, sections={"brief": [brief]})


async def verify_draft(draft: Draft, index: PassageIndex, job: Assignment) -> list[Checked]:
    async def work(job: Assignment) -> Checks:
        claims = draft.every_claim()
        verdicts = await verify(claims, Verification.of(job, job.place / "verify", index))
        return Checks(statements=[Checked(claim=c, verdict=v) for c, v in zip(claims, verdicts, strict=True)])

    return (await job.stage("verify", Checks, work, len(index.sources))).statements


async def verify(claims: Sequence[Claim], check: Verification) -> list[Verdict]:
    """A verdict for each claim, in order. One that could not be judged is "unjudged", which is no pass."""

    def unjudged(claim: Claim) -> Verdict:
        return _unjudged(claim, check)

    return await in_batches(
        check.place, claims, list[Verdict], lambda batch: _judge(batch, check), unjudged, check.ctx.ledger
    )


async def verify_against_pages(
    statements: Sequence[str],
    pages: list[Page],
    ctx: Context,
    *,
    brief: str = "",
    about: str = "",
    language: str = "en",
) -> list[Verdict]:
    """Checks statements that come without citations, as if each cited the passages of `pages` that match it best.

    `brief` is what people asked, which a figure may come from. `about` resolves pronouns, and is no evidence.
    """
    index = await ctx.pages.index(await ctx.pages.add(pages))
    cited = await compute(lambda: [_likeliest(text, index) for text in statements])
    claims = [Claim(text=text, passages=ids, about=about) for text, ids in zip(statements, cited, strict=True)]
    place = names.verification(brief, language, ctx.today.isoformat(), *index.keys)
    return await verify(claims, Verification(place, index, ctx, brief, language))


def _likeliest(text: str, index: PassageIndex) -> list[str]:
    found = best_within(index.indexes, text, CITED_CHARACTERS) or best_matches(index.indexes, text, 1)
    return [passage.id for passage in found]


def rivals(claim: Claim, index: PassageIndex, other_pages: bool = True) -> list[Passage]:
    """Uncited passages that may bear on the claim: from its own pages, which go stale in parts, and from others."""
    cited = index.passages(claim.passages)
    own = {passage.source for passage in cited}
    others = {source.id for source in index.sources if other_pages} - own
    # The claim may be in another language than its sources, and its first passage is not.
    text = f"{claim.about} {claim.wording} {cited[0].text[:200] if cited and claim.form != 'question' else ''}"
    most = _RIVALS_OF_REASONING if claim.form in ("inference", "advice", "example") else _RIVALS
    found: list[Passage] = []
    for sources in (own, others):
        matches = best_matches(index.indexes_of(sources), text, len(cited) + most)
        found += [each for each in matches if each not in cited and len(each.text) <= _LONGEST_RIVAL][:most]
    return found


def text_above(claim: Claim) -> str:
    return clip(claim.setting or claim.follows, _SETTING_TOKENS)


async def _judge(claims: Sequence[Claim], check: Verification) -> list[Verdict]:
    shown: dict[int, list[str]] = {}

    def fill(material: PromptMaterial) -> None:
        shown.clear()
        for number, claim in enumerate(claims, 1):
            if _is_cited(claim, check.index):
                shown[number] = _present(number, claim, material, check, alone=len(claims) == 1)

    def check_reply(reply: Judgements, material: PromptMaterial) -> None:
        if sorted(each.statement for each in reply.verdicts if each.statement in shown) != list(shown):
            raise ValueError(f"Give exactly one verdict for each of the statements {list(shown)}.")
        for each in reply.verdicts:
            is_asserted = each.statement in shown and claims[each.statement - 1].form != "question"
            # A verdict that names only another statement's passages was probably meant for that statement.
            is_founded = not set(material.known(each.passages)).isdisjoint(shown.get(each.statement, []))
            if each.ruling == "supported" and is_asserted and not is_founded:
                raise ValueError(f"Name which of statement {each.statement}'s own passages support it.")

    reply, material = await ask_with_sources(VERIFY, check.preamble, check.index, fill, check.ctx, check_reply)
    judgements = {each.statement: each for each in reply.verdicts}
    return await compute(
        lambda: [
            _verdict(claim, judgements[number], material, shown[number], check)
            if number in shown
            else _unjudged(claim, check)
            for number, claim in enumerate(claims, 1)
        ]
    )


def _is_cited(claim: Claim, index: PassageIndex) -> bool:
    return bool(claim.passages) and len(index.passages(claim.passages)) == len(set(claim.passages))


def _present(number: int, claim: Claim, material: PromptMaterial, check: Verification, alone: bool) -> list[str]:
    """Shows a claim with its evidence. Only a claim that is judged alone makes do with the part that fits."""
    cited = material.index.passages(claim.passages)
    uncited = [] if claim.form == "heading" else rivals(claim, material.index, check.other_pages)
    line = {
        "statement": number,
        "form": claim.form,
        "about": claim.about,
        "headers": claim.headers if claim.form == "heading" else bool(claim.headers),
        "after": text_above(claim),
        "text": claim.wording,
        "arithmetic": claim.arithmetic,
        "formula": clip(claim.formula, 60),
    }
    with material.saving_room_for(line):
        cites, see_also = material.show(cited), material.show(uncited)
    shows = material.show(each for each in cited if each.id == claim.shows)
    noted = material.note("statements", {**line, "shows": shows, "cites": cites, "see_also": see_also})
    if not (noted and cites) or (not alone and len(cites + see_also) < len(cited + uncited)):
        raise ContextOverflow("The statements and their evidence do not fit one prompt.")
    return material.known(cites + see_also)


def _verdict(
    claim: Claim, judgement: Judgement, material: PromptMaterial, shown: list[str], check: Verification
) -> Verdict:
    named = material.known(judgement.passages) or (claim.passages if claim.form == "question" else [])
    vouching = "\n".join([check.people_wrote, *check.notes])
    pages = {passage.source for passage in check.index.passages(named)}
    cited = [name for name in claim.passages if check.chosen_by_writer or check.index.cited(name).source in pages]

    def broken_on(ids: list[str]) -> list[Fault]:
        return broken_rules(claim, list(map(check.index.cited, ids)), check.index, vouching, check.assumptions)

    ids, broken = named, broken_on(named)
    if broken:
        # A judge may name only the chief passage, while a figure or a date is in another that the writer cited.
        wider = list(dict.fromkeys([*named, *cited]))
        still_broken = broken_on(wider)
        if check.chosen_by_writer or still_broken != broken:
            ids, broken = wider, still_broken
    return Verdict(
        ruling=judgement.ruling,
        reason=without_foreign_urls(_with_sites(clip(judgement.reason, 200), claim, material), _sites(material)),
        passages=ids if judgement.ruling == "supported" else named,
        shown=list(dict.fromkeys(shown + named)),
        faults=[FAULTS.text(rule, check.language, **values) for rule, values in broken],
    )


def _sites(material: PromptMaterial) -> list[str]:
    return [source.site for source in material.sources]


def _with_sites(reason: str, claim: Claim, material: PromptMaterial) -> str:
    """A label means nothing to the rewriter or the reader. The P99 of a statement on latency is no label."""

    def site(label: re.Match[str]) -> str:
        source = None if label[0] in claim.wording else material.source(label[0])
        return source.site if source else label[0]

    return _LABEL.sub(site, reason)


def _unjudged(claim: Claim, check: Verification) -> Verdict:
    key = "no_verdict" if _is_cited(claim, check.index) else "unknown_passage" if claim.passages else "no_passage"
    return Verdict(ruling="unjudged", faults=[FAULTS.text(key, check.language)])
