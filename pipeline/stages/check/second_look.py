"""A second search and ruling for the claims of a text that the first left open, as stage 9 is for a chapter."""

from dataclasses import replace

from pipeline.ledger import names
from pipeline.ledger.concurrency import compute
from pipeline.sources.copies import Original
from pipeline.sources.ranking import best_matches
from pipeline.stages.assignment import Assignment
from pipeline.stages.check.claims import TextClaim
from pipeline.stages.check.evidence import Pages, queries_of, search_for
from pipeline.stages.check.rulings import Rulings, judge
from pipeline.stages.searching import merged
from pipeline.stages.verify import Verification
from pipeline.values.research import Source
from pipeline.values.verdict import Claim, Judged

_CANDIDATES = 12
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
    still_open = [each for each in claims if each.id in first and _is_open(first[each.id])]
    reworded = {each.id: each.model_copy(update={"queries": [each.text]}) for each in still_open}
    unsent = [each for each in reworded.values() if web.found.keys().isdisjoint(queries_of(each))]
    more = await search_for(unsent, max(searches - len(web.found) - len(web.unsent), 0), original, job)
    web = web.model_copy(update={"found": web.found | more.found, "copies": [*web.copies, *more.copies]})
    index = await job.ctx.pages.index(merged([offered, web.of(web.found)]))

    def with_new_passages(claim: TextClaim) -> Claim:
        earlier = first[claim.id]
        sources = [*offered, *web.of([*queries_of(claim), *queries_of(reworded[claim.id])])]
        pages = index.indexes_of(source.id for source in sources)
        new: list[str] = []
        # The judge's reason names what was lacking. It only picks passages here, and is sent nowhere.
        for words in filter(None, [claim.text, earlier.verdict.reason]):
            matches = (each.id for each in best_matches(pages, words, _CANDIDATES))
            new += [name for name in matches if name not in [*earlier.verdict.shown, *new]][:_NEW_A_QUERY]
        kept = earlier.verdict.passages if earlier.verdict.ruling == "partial" else []
        return earlier.claim.model_copy(update={"passages": [*kept, *new] if new else []})

    asked = await compute(lambda: {each.id: with_new_passages(each) for each in still_open})
    second = await judge(asked, Verification.of(job, job.place / "verify", index))
    return first | {name: each for name, each in second.items() if _rests_on_more(each, first[name])}, web


def _is_open(judged: Judged) -> bool:
    return judged.verdict.ruling in ("partial", "unsupported")


def _rests_on_more(second: Judged, first: Judged) -> bool:
    """A judge who only changes its mind about the same passages changes nothing, or asking twice would be laxer."""
    is_settled = second.verdict.ruling in ("supported", "contradicted")
    return is_settled and not set(second.verdict.passages) <= set(first.verdict.shown)
