"""Puts labelled claims through the product's own verification, and compares its verdicts with the labels."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import date
from typing import NamedTuple

from pipeline.clients.model.client import Model
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.search.client import Search
from pipeline.clients.search.config import SearchConfig
from pipeline.context import Context
from pipeline.errors import ServiceDown
from pipeline.ledger.concurrency import together
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.stages.verify import verify_against_pages
from pipeline.values.usage import Usage, total
from pipeline.values.verdict import Verdict
from verification.claims import LabelledClaim
from verification.rates import balanced_accuracy, share

PUBLISHED = {
    "Bespoke-MiniCheck-7B": {"wice": 83.0, "factcheck-gpt": 77.7},
    "gpt-4o-2024-05-13": {"wice": 78.5, "factcheck-gpt": 77.5},
    "AlignScore": {"wice": 66.0, "factcheck-gpt": 74.3},
}
"""Balanced accuracy on the LLM-AggreFact leaderboard."""


class Comparison(NamedTuple):
    claim: LabelledClaim
    verdict: Verdict
    usage: Usage

    @property
    def failed(self) -> bool:
        return self.verdict.ruling == "unjudged"

    @property
    def is_miss(self) -> bool:
        return self.verdict.passed != self.claim.supported


@asynccontextmanager
async def contexts(config: ModelConfig) -> AsyncIterator[Callable[[], Context]]:
    """Makes a context for each check, so that one's source is never taken for a mirror of another's."""
    model = Model(config)
    search = Search(SearchConfig(api_key="unused"))  # A context needs one. Verification never calls it.
    async with AsyncExitStack() as stack:
        stack.push_async_callback(model.close)
        stack.push_async_callback(search.close)
        yield lambda: Context(model, search, InMemoryLedger(), date.today())


async def judge(claims: list[LabelledClaim], config: ModelConfig) -> list[Comparison]:
    async with contexts(config) as context:
        return await together(_judge(claim, context()) for claim in claims)


async def _judge(claim: LabelledClaim, ctx: Context) -> Comparison:
    try:
        [verdict] = await verify_against_pages(
            [claim.claim], [claim.page], ctx, brief=claim.question, about=claim.about, language=claim.lang
        )
    except ServiceDown as error:
        if error.cause != "outage":
            raise
        verdict = Verdict(ruling="unjudged", faults=[error.detail])
    return Comparison(claim, verdict, total((await ctx.ledger.usage()).values()))


def summary(comparisons: list[Comparison]) -> Iterator[str]:
    sets = sorted({each.claim.dataset for each in comparisons})
    yield f"{'':16}{'rows':>5}{'balanced accuracy (95%)':>26}{'false passes':>18}{'false flags':>18}{'failed':>8}"
    for name in sets:
        yield _row(name, [each for each in comparisons if each.claim.dataset == name])
    yield _row("all", comparisons)
    if failed := [each.claim.id for each in comparisons if each.failed]:
        yield f"\nCounted as flagged, since the check failed: {', '.join(failed)}"
    overruled = [each for each in comparisons if each.verdict.ruling == "supported" and each.verdict.faults]
    rightly = sum(not each.claim.supported for each in overruled)
    yield f"\nCode flagged {len(overruled)} that the judge passed, {rightly} of them rightly."
    usage = total(each.usage for each in comparisons)
    yield f"{usage.model_calls} calls, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out."
    yield "\nPublished balanced accuracy (LLM-AggreFact, on its own versions of the sets, so a guide only):"
    for checker, figures in PUBLISHED.items():
        yield f"{checker:24}{'   '.join(f'{name} {figure}' for name, figure in figures.items())}"


def _row(name: str, comparisons: list[Comparison]) -> str:
    supported = [each.is_miss for each in comparisons if each.claim.supported]
    others = [each.is_miss for each in comparisons if not each.claim.supported]
    accuracy = "-"
    if supported and others:
        rates = balanced_accuracy(*((misses.count(False), len(misses)) for misses in (supported, others)))
        accuracy = "{:.1f} ({:.1f}-{:.1f})".format(*(100 * rate for rate in rates))
    passes, flags = share(sum(others), len(others)), share(sum(supported), len(supported))
    return f"{name:16}{len(comparisons):>5}{accuracy:>26}{passes:>18}{flags:>18}{sum(o.failed for o in comparisons):>8}"
