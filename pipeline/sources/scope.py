"""Which sources a scope admits."""

import re
from collections.abc import Iterable
from datetime import date

from pipeline.sources.identity import site
from pipeline.values.outline import Scope
from pipeline.values.research import Source
from pipeline.values.source import Page

_DOMAIN = re.compile(r"(?:https?://)?(?:www\.|\*\.)?((?:[a-z0-9-]+\.)+[a-z]{2,})(?:/\S*)?")


def domains(written: Iterable[str]) -> list[str]:
    """The bare domain of each site or address. Anything else is left out."""
    return list(dict.fromkeys(found[1] for each in written if (found := _DOMAIN.fullmatch(each.strip().lower()))))


def is_excluded(url: str, excluded: list[str]) -> bool:
    """Whether an address is on one of the domains, or below one."""
    return bool(url and excluded) and _within(site(Page(url=url, title="", text="")).rstrip("."), excluded)


def excluding(scope: Scope, excluded: list[str]) -> Scope | None:
    """None if the scope allows no other site. The excluded come first, since Tavily takes only so many."""
    included = [each for each in scope.include_domains if not _within(each, excluded)]
    if scope.include_domains and not included:
        return None
    every = list(dict.fromkeys(excluded + scope.exclude_domains))
    return scope.model_copy(update={"include_domains": included, "exclude_domains": every})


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
            web=scope.web and other.web,
            without=list(dict.fromkeys(scope.without + other.without)),
        )
    return scope


def overlaid(standing: Scope, asked: Scope) -> Scope:
    """The standing filters, but for what a question says otherwise. The sources in use are those of `asked`."""
    dated = asked if asked.start_date or asked.end_date else standing
    included = [each for each in standing.include_domains if not _within(each, asked.exclude_domains)]
    excluded = [each for each in standing.exclude_domains if not any(_within(x, [each]) for x in asked.include_domains)]
    return Scope(
        include_domains=asked.include_domains or included,
        exclude_domains=list(dict.fromkeys(excluded + asked.exclude_domains)),
        start_date=dated.start_date,
        end_date=dated.end_date,
    ).with_sources_of(asked)


def admits(scope: Scope, source: Source) -> bool:
    """Sites and dates rule out none of the team's own material, and dates no page of unknown date."""
    if not scope.uses(source.via, source.site):
        return False
    if source.internal:
        return True
    if source.dated and not (scope.start_date or date.min) <= source.dated <= (scope.end_date or date.max):
        return False
    included = not scope.include_domains or _within(source.site, scope.include_domains)
    return included and not _within(source.site, scope.exclude_domains)


def _within(host: str, domains: list[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)
