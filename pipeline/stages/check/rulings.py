"""Puts a text's claims before the judge of stage 12: first with the pages that they cite, then with all the rest."""

from dataclasses import replace

from pipeline.checking.rules import broken_rules
from pipeline.errors import RequestFailed
from pipeline.ledger.concurrency import compute, together
from pipeline.ledger.names import Place
from pipeline.prompting.briefing import notes_within
from pipeline.report.faults import FAULTS
from pipeline.sources.index import PassageIndex
from pipeline.sources.ranking import best_matches, best_within, select
from pipeline.stages.assignment import Assignment
from pipeline.stages.check.claims import TextClaim
from pipeline.stages.check.evidence import Pages, queries_of
from pipeline.stages.rate import rate
from pipeline.stages.rewrite import CORRECT, rewrite
from pipeline.stages.searching import merged
from pipeline.stages.verify import CITED_CHARACTERS, Verification, verify
from pipeline.values.outline import Subtopic
from pipeline.values.research import Gathered, Source
from pipeline.values.verdict import Checked, Claim, Judged, Verdict

Rulings = dict[str, Judged]
"""By the id of the text's claim. One that there was nothing to judge by is missing."""

EVIDENCE_TOKENS = 800
_BEST = 4
_CLAIMS_TO_RATE_BY = 12


async def by_links_alone(cited: Pages, place: Place, job: Assignment) -> Verification:
    index = await job.ctx.pages.index(cited.of(cited.found))
    return replace(Verification.of(job, place / "links" / "verify", index), other_pages=False)


async def judge_by_own_sources(claims: list[TextClaim], cited: Pages, job: Assignment) -> Rulings:
    check = await by_links_alone(cited, job.place, job)

    def citing(claim: TextClaim) -> Claim:
        pages = check.index.indexes_of(source.id for source in cited.of(claim.links))
        words = " ".join([claim.text, *claim.queries[1:]])
        found = [
            *best_within(pages, words, CITED_CHARACTERS),
            *(p for each in pages for p in best_matches([each], words, 1)),
        ]
        return Claim(text=claim.text, about=claim.about, passages=list(dict.fromkeys(each.id for each in found)))

    return await judge(await compute(lambda: {each.id: citing(each) for each in claims if each.links}), check)


async def judge_by_all(claims: list[TextClaim], offered: list[Source], web: Pages, job: Assignment) -> Rulings:
    """Each is judged as if it cited the passages that match it best, among the pages found for its part of the text."""

    async def judge_part(part: list[TextClaim]) -> Rulings:
        index = await job.ctx.pages.index(merged([offered, web.of(q for claim in part for q in queries_of(claim))]))

        def citing(claim: TextClaim) -> Claim:
            best = best_matches(index.indexes, claim.text, _BEST)
            found = [*best, *select(index.indexes, [claim.text, *claim.queries], EVIDENCE_TOKENS)]
            return Claim(text=claim.text, about=claim.about, passages=list(dict.fromkeys(each.id for each in found)))

        check = Verification.of(job, job.place / "verify", index)
        return await judge(await compute(lambda: {each.id: citing(each) for each in part}), check)

    parts = ([claim for claim in claims if claim.part == part] for part in dict.fromkeys(each.part for each in claims))
    return {name: judged for rulings in await together(map(judge_part, parts)) for name, judged in rulings.items()}


async def judge(claims: dict[str, Claim], check: Verification) -> Rulings:
    cited = {name: claim for name, claim in claims.items() if claim.passages}
    verdicts = await verify(list(cited.values()), replace(check, chosen_by_writer=False))
    return {name: Judged(claim=cited[name], verdict=v) for name, v in zip(cited, verdicts, strict=True)}


def contradicts(verdict: Verdict) -> bool:
    """A judge who names no passage may be going by its memory, or by finding nothing."""
    return verdict.ruling == "contradicted" and bool(verdict.passages)


def reason_of(judged: Judged) -> str:
    """The judge's, unless it was code that objected."""
    return judged.verdict.objection if judged.verdict.ruling == "supported" else judged.verdict.reason


async def with_speakers(rulings: list[Judged], sources: list[Source], job: Assignment) -> tuple[PassageIndex, Gathered]:
    """The pages that the judge saw, with stage 7's ratings of those that a ruling rests on, and how the rating went."""
    index = await job.ctx.pages.index(sources)
    decided = [each for each in rulings if each.verdict.passed or contradicts(each.verdict)]
    deciding = {index.source_of(p).key for each in decided for p in index.passages(each.verdict.passages)}
    seen = {index.source_of(index.cited(name)).key for each in rulings for name in _named(each)}
    found = Gathered(
        sources=[source for source in index.sources if source.key in deciding],
        queries=[each.claim.text for each in decided[:: len(decided) // _CLAIMS_TO_RATE_BY + 1]],
    )
    # Whether a page speaks as a maker or a rival depends on what the claims are about, which a title may not say.
    claims = " ".join(notes_within(found.queries, job.ctx.model.input_budget // 20))
    topic = Subtopic(topic=claims, explain="", priority="low")
    try:
        rated = await rate(found, topic, replace(job, part=""))
    except RequestFailed:
        rated = found
    return await job.ctx.pages.index([*(source for source in sources if source.key in seen), *rated.sources]), rated


def lacks_rating(judged: Judged, index: PassageIndex, rated: Gathered) -> bool:
    """It rests on a page that could not be rated, so the rules on competitors and dates could not be applied."""
    unrated = {source.id for source in rated.sources if not source.rating}
    return any(index.cited(name).source in unrated for name in judged.verdict.passages)


def _named(judged: Judged) -> list[str]:
    return [*judged.verdict.passages, *judged.verdict.shown]


def under_the_rules(judged: Judged, index: PassageIndex, language: str) -> Judged:
    """Some evidence rules go by who speaks and when, which was not known when the judge ruled."""
    if not judged.verdict.passed:
        return judged
    broken = broken_rules(judged.claim, [index.cited(name) for name in judged.verdict.passages], index, "")
    faults = [FAULTS.text(rule, language, **values) for rule, values in broken]
    return judged.model_copy(update={"verdict": judged.verdict.model_copy(update={"faults": faults})})


async def correct(contradicted: Rulings, index: PassageIndex, job: Assignment) -> Rulings:
    """Stage 13's rewrites of them, where those passed."""
    flagged = [Checked(claim=each.claim, verdict=each.verdict) for each in contradicted.values()]
    checked = await rewrite(flagged, index, job, task=CORRECT) if flagged else []
    return {
        name: each.kept
        for name, each in zip(contradicted, checked, strict=True)
        # The same words with other passages are no correction.
        if each.kept and each.kept.claim.text != each.claim.text
    }
