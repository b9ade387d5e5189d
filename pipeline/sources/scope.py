"""Which sources a scope admits."""

from datetime import date

from pipeline.values.outline import Scope
from pipeline.values.research import Source


def narrowed(scope: Scope, others: list[Scope]) -> Scope:
    """What all of them allow. One that would leave no site or no day is passed over in that respect."""
    for other in others:
        ours, theirs = scope.include_domains, other.include_domains
        both = [each for each in theirs if _within(each, ours)] + [each for each in ours if _within(each, theirs)]
        start = max(filter(None, [scope.start_date, other.start_date]), default=None)
        end = min(filter(None, [scope.end_date, other.end_date]), default=None)
        if start and end and end <= start:
            start, end = scope.start_date, scope.end_date
        scope = Scope(
            include_domains=list(dict.fromkeys(both or ours or theirs)),
            exclude_domains=list(dict.fromkeys(scope.exclude_domains + other.exclude_domains)),
            start_date=start,
            end_date=end,
        )
    return scope


def admits(scope: Scope, source: Source) -> bool:
    """An attached file is always admitted, and a page of unknown date is not ruled out by dates."""
    if not source.url:
        return True
    if source.dated and not (scope.start_date or date.min) <= source.dated <= (scope.end_date or date.max):
        return False
    included = not scope.include_domains or _within(source.site, scope.include_domains)
    return included and not _within(source.site, scope.exclude_domains)


def _within(host: str, domains: list[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)
