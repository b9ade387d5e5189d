"""Sends queries, each once, and merges what they find into distinct sources."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from pipeline.checking.links import without_foreign_urls
from pipeline.clients.search.client import shorten
from pipeline.context import Context
from pipeline.ledger.concurrency import Salvage, salvage
from pipeline.ledger.names import Place
from pipeline.ledger.once import Meter
from pipeline.sources.scope import excluding, is_excluded
from pipeline.values.outline import Scope
from pipeline.values.research import Source
from pipeline.values.usage import Stage


def sendable(queries: Iterable[str], people_wrote: str) -> list[str]:
    """Queries are shown to people, so they hold no address but those that people gave."""
    cleaned = (shorten(without_foreign_urls(shorten(query), [people_wrote])) for query in queries)
    return list(dict.fromkeys(filter(None, cleaned)))


async def search_all(
    place: Place, queries: Sequence[str], limit: int, scope: Scope, stage: Stage, ctx: Context
) -> Salvage[list[Source]]:
    return await salvage(search_once(place, query, limit, scope, stage, ctx) for query in queries)


async def search_once(place: Place, query: str, limit: int, scope: Scope, stage: Stage, ctx: Context) -> list[Source]:
    async def send() -> list[Source]:
        allowed = excluding(scope, ctx.excluded_sites)
        pages = await ctx.search.search(query, limit, allowed, Meter(ctx.ledger, stage)) if allowed else []
        return await ctx.pages.add([page for page in pages if not is_excluded(page.url, ctx.excluded_sites)])

    return await ctx.ledger.once(place.query(query), list[Source], send)


def merged(results: Sequence[list[Source] | None]) -> list[Source]:
    """Each query's best, then each one's second, and so on. A page's full text takes the place of its excerpt."""
    sources: dict[str, Source] = {}
    for turn in zip_longest(*filter(None, results)):
        for source in filter(None, turn):
            if source.id not in sources or sources[source.id].excerpt_only > source.excerpt_only:
                sources[source.id] = source
    return list(sources.values())
