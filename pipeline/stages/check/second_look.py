"""A second search and ruling for the claims of a text that the first left open, as stage 9 is for a chapter."""

from collections.abc import Callable
from dataclasses import replace

from pipeline.ledger import names
from pipeline.ledger.concurrency import compute
from pipeline.sources.copies import Original
from pipeline.sources.ranking import best_matches
from pipeline.stages.assignment import Assignment
from pipeline.stages.check.claims import TextClaim
from pipeline.stages.check.evidence import Pages, in_own_words, queries_of, search_for
from pipeline.stages.check.rulings import Rulings, by_links_alone, contradicts, judge
from pipeline.stages.searching import merged
from pipeline.stages.verify import Verification
from pipeline.values.research import Source
from pipeline.values.verdict import Claim, Judged, Verdict

_RESULTS = 12
"""More than at first, for the same price, since the top results are mostly pages that the first search gave."""
_NEW_A_QUERY = 3


async def look_again(
    claims: list[TextClaim],
    first: Rulings,
    offered: list[Source],
    web: Pages,
    searches: int,
    original: Original,
    job: Assignment,
) -> tuple[Rulings, Pages]:
    """Claims share the first queries, so each open one is now searched for in its own words, while `searches` last."""
    job = replace(job, place=names.round_of(job.place, 2), part="")
    still_open = [each for each in claims if _is_open(first.get(each.id))]
    unsent = [each for each in map(in_own_words, still_open) if web.found.keys().isdisjoint(queries_of(each))]
    web = web.plus(await search_for(unsent, max(searches - len(web.tried), 0), _RESULTS, original, job))
    index = await job.ctx.pages.index(merged([offered, web.of(web.found)]))

    def sources_of(claim: TextClaim) -> list[Source]:
        return [*offered, *web.of([*queries_of(claim), *queries_of(in_own_words(claim))])]

    return await _judge_again(still_open, first, sources_of, Verification.of(job, job.place / "verify", index)), web


async def look_again_at_own_sources(claims: list[TextClaim], first: Rulings, cited: Pages, job: Assignment) -> Rulings:
    """The judge saw a part of a long page, which is too little to say that the page lacks something."""
    still_open = [each for each in claims if each.id in first and _is_open(first[each.id])]
    check = await by_links_alone(cited, names.round_of(job.place, 2), job)
    return await _judge_again(still_open, first, lambda claim: cited.of(claim.links), check)


async def _judge_again(
    claims: list[TextClaim], first: Rulings, sources_of: Callable[[TextClaim], list[Source]], check: Verification
) -> Rulings:
    """The first rulings, each replaced if passages that the judge had not seen settle its claim."""

    def with_new_passages(claim: TextClaim) -> Claim:
        earlier = first[claim.id].verdict if claim.id in first else Verdict(ruling="unsupported")
        pages = check.index.indexes_of(source.id for source in sources_of(claim))
        new: list[str] = []
        # The judge's reason names what was lacking. It only picks passages here, and is sent nowhere.
        # The queries reach pages in another language, and those that give another name or figure.
        for words in dict.fromkeys(filter(None, [claim.text, earlier.reason, *claim.queries])):
            seen = [*earlier.shown, *new]
            matches = (each.id for each in best_matches(pages, words, len(seen) + _NEW_A_QUERY))
            new += [name for name in matches if name not in seen][:_NEW_A_QUERY]
        kept = earlier.passages if earlier.ruling != "unsupported" else []
        return Claim(text=claim.text, about=claim.about, passages=[*kept, *new] if new else [])

    second = await judge(await compute(lambda: {each.id: with_new_passages(each) for each in claims}), check)
    standing = {name: each for name, each in second.items() if name not in first or _rests_on_more(each, first[name])}
    return first | standing


def _is_open(judged: Judged | None) -> bool:
    """None if there was nothing to judge by."""
    if judged is None:
        return True
    return not (judged.verdict.passed or contradicts(judged.verdict) or judged.verdict.ruling == "unjudged")


def _rests_on_more(second: Judged, first: Judged) -> bool:
    """A judge who only changes its mind about the same passages changes nothing, or asking twice would be laxer."""
    is_settled = second.verdict.ruling in ("supported", "contradicted")
    return is_settled and not set(second.verdict.passages) <= set(first.verdict.shown)
