"""Plants subtle errors in real drafts, where no rule of code can see them, and counts those that the judge catches."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from pydantic import BaseModel

from pipeline.checking.rules import broken_rules
from pipeline.clients.model.client import Prompt
from pipeline.context import Context
from pipeline.ledger.concurrency import together
from pipeline.ledger.once import Meter
from pipeline.stages.verify import Verification, verify
from pipeline.values.verdict import Claim, Verdict
from verification.drafts import ChapterDraft, Planted
from verification.rates import share

EXCHANGED = "exchanged cells"
EDITS = {
    "swapped subject": "Say of one thing what the passages say of another thing that the same field has.",
    "dropped condition": "Take out a condition, exception or limit, so that what remains is misleading.",
    "reversed cause": "Exchange a cause and its effect, or the order of two steps.",
    "wrong step in an example": "Make one step, or the outcome, differ from what the passages' rule gives.",
}
_INSTRUCTIONS = """Task: plant
You are testing a fact checker. Put one subtle error into the statement: {edit} The result must be false or misleading \
by its passages, and must read as well as the original. Change as few words as you can, and add no figure, address or \
quotation. If the statement does not lend itself to this kind of error, leave the text empty."""
_TRIES_AN_ERROR = 6


class Edited(BaseModel):
    text: str


async def plant(drafts: list[ChapterDraft], count: int, seed: int, context: Callable[[], Context]) -> None:
    """The kinds take turns. One that runs out of fit statements, as examples do, leaves its turns to the others."""
    dice, checks = Random(seed), [await draft.verification(context()) for draft in drafts]
    places = [(n, at) for n, draft in enumerate(drafts) for at, it in enumerate(draft.statements) if it.verdict.passed]
    dice.shuffle(places)
    queues = {kind: [(n, at) for n, at in places if _suits(kind, drafts[n].claims[at])] for kind in [*EDITS, EXCHANGED]}
    tried: set[tuple[int, int]] = set()

    async def attempt(kind: str, n: int, at: int) -> None:
        draft = drafts[n]
        changed = _exchanged(draft, at) if kind == EXCHANGED else await _edited(kind, draft.claims[at], checks[n])
        if changed and _is_hidden(changed, checks[n]):
            draft.planted[at] = Planted(kind=kind, claim=changed)

    def next_round(size: int) -> Iterator[tuple[str, int, int]]:
        done = Counter(each.kind for draft in drafts for each in draft.planted.values())
        for _ in range(size):
            waiting = {kind: [place for place in queue if place not in tried] for kind, queue in queues.items()}
            if kind := min(filter(waiting.get, waiting), key=done.__getitem__, default=None):
                done[kind] += 1
                tried.add(waiting[kind][0])
                yield kind, *waiting[kind][0]

    while len(tried) < _TRIES_AN_ERROR * count:
        if not (attempts := list(next_round(count - sum(len(draft.planted) for draft in drafts)))):
            break
        await together(attempt(*each) for each in attempts)


async def judge(drafts: list[ChapterDraft], context: Callable[[], Context]) -> list[list[Verdict]]:
    """Each draft is checked whole, so a planted error stands among its true neighbours."""
    checks = [await draft.verification(context()) for draft in drafts]
    return await together(verify(draft.claims, check) for draft, check in zip(drafts, checks, strict=True))


def summary(drafts: list[ChapterDraft], verdicts: list[list[Verdict]]) -> Iterator[str]:
    """An error counts as caught only if the judge ruled against it, and not if the check failed."""
    rows = list(_rows(drafts, verdicts))
    for kind in [*EDITS, EXCHANGED, None]:
        own = [verdict for planted, _, verdict in rows if planted and kind in (planted, None)]
        yield f"{kind or 'all planted errors':28}caught {share(sum(map(_is_caught, own)), len(own))}"
    untouched = [not verdict.passed for planted, _, verdict in rows if not planted]
    yield f"{'untouched statements':28}flagged {share(sum(untouched), len(untouched))}"
    yield "Targets: at least 90% caught, and at most 5% flagged."


def misses(drafts: list[ChapterDraft], verdicts: list[list[Verdict]]) -> list[dict[str, object]]:
    return [
        {"planted": kind, "about": claim.about, "text": claim.text, "objection": verdict.objection}
        for kind, claim, verdict in _rows(drafts, verdicts)
        if (not _is_caught(verdict) if kind else not verdict.passed)
    ]


def _rows(drafts: list[ChapterDraft], verdicts: list[list[Verdict]]) -> Iterator[tuple[str, Claim, Verdict]]:
    for draft, own in zip(drafts, verdicts, strict=True):
        for at, (claim, verdict) in enumerate(zip(draft.claims, own, strict=True)):
            yield draft.planted[at].kind if at in draft.planted else "", claim, verdict


def _is_caught(verdict: Verdict) -> bool:
    return verdict.ruling not in ("supported", "unjudged")


def _suits(kind: str, claim: Claim) -> bool:
    if kind == EXCHANGED:
        return bool(claim.headers) and claim.form == "fact"
    return not claim.about and claim.form == ("example" if "example" in kind else "fact")


def _exchanged(draft: ChapterDraft, at: int) -> Claim | None:
    """The cell takes the text and the passages of the next one in its column that says something else."""
    cell = draft.statements[at].claim
    others = (each.claim for each in draft.statements[at + 1 : at + 10] if each.claim.headers[-1:] == cell.headers[-1:])
    other = next((each for each in others if each.text != cell.text), None)
    return other and cell.model_copy(update={"text": other.text, "passages": other.passages})


async def _edited(kind: str, claim: Claim, check: Verification) -> Claim | None:
    material = {"statement": claim.text, "passages": [each.text for each in check.index.passages(claim.passages)]}
    prompt = Prompt(_INSTRUCTIONS.format(edit=EDITS[kind]), json.dumps(material, ensure_ascii=False))
    text = (await check.ctx.model.ask("reasoning", prompt, Edited, Meter(check.ctx.ledger, "write"))).text.strip()
    return claim.model_copy(update={"text": text}) if text and text != claim.text else None


def _is_hidden(claim: Claim, check: Verification) -> bool:
    return not broken_rules(claim, check.index.passages(claim.passages), check.index, check.people_wrote)
