"""Corrects the method's estimates by how this installation's own research has turned out."""

from collections.abc import Iterable
from statistics import median

from bot.conversation.events import Drafted
from pipeline.values.report import Report
from pipeline.values.usage import Usage
from storage.estimates import Baseline, Ratios

RUNS_READ = 30
FEWEST_RUNS = 3
FURTHEST = 5
"""A correction multiplies or divides by this much at most."""
WHOLE_RUN = 0.85
"""An attempt that used this share of its run's tokens did the run. The rest is queries written during the review."""


def corrected(drafted: Drafted, history: list[Ratios], models: list[str], spent: Usage) -> Drafted:
    """Runs of other models say nothing about these. An edition is not measured, since it does no research."""
    alike = [ratios for ratios in history if ratios.models == models]
    usage, tokens = drafted.estimate, _factor(it.tokens for it in alike)
    scaled = {name: round(getattr(usage, name) * tokens) for name in Usage.model_fields if name.endswith("_tokens")}
    cost = usage.cost * _factor(it.cost for it in alike if it.cost is not None)
    baseline = Baseline(usage=usage, minutes=drafted.minutes, spent=spent)
    return drafted.model_copy(
        update={
            "estimate": usage.model_copy(update={**scaled, "cost": cost}),
            "minutes": max(round(drafted.minutes * _factor(it.time for it in alike)), 1),
            "baseline": None if drafted.outline.edition_of else baseline,
        }
    )


def measured(report: Report, baseline: Baseline, spent_before: Usage, seconds: float) -> Ratios | None:
    """`spent_before` and `seconds` are of the last attempt. None for a run that was interrupted or left a part out."""
    tokens = report.usage.tokens - baseline.spent.tokens
    in_one_go = report.usage.tokens - spent_before.tokens >= WHOLE_RUN * tokens
    complete = not (report.cut_short or any(chapter.gap for chapter in report.chapters))
    if not (in_one_go and complete and tokens and baseline.minutes and baseline.usage.tokens):
        return None
    return Ratios(
        models=report.models,
        time=seconds / 60 / baseline.minutes,
        tokens=tokens / baseline.usage.tokens,
        cost=(report.usage.cost - baseline.spent.cost) / baseline.usage.cost if baseline.usage.cost else None,
    )


def _factor(ratios: Iterable[float]) -> float:
    known = list(ratios)
    return min(max(median(known), 1 / FURTHEST), FURTHEST) if len(known) >= FEWEST_RUNS else 1
