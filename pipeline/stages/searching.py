"""Sends queries, each once, and merges what they find into distinct sources."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from pipeline.checking.links import without_foreign_urls
from pipeline.clients.search.client import shorten
from pipeline.context import Context
from pipeline.ledger.concurrency import Salvage, salvage, together
from pipeline.ledger.names import Place
from pipeline.ledger.once import Meter
from pipeline.sources.index import PassageIndex
from pipeline.sources.scope import excluding, is_excluded
from pipeline.sources.searchable import Attached, Connection, Searchable
from pipeline.values.outline import Scope
from pipeline.values.report import LeftOut
from pipeline.values.research import Gathered, Source
from pipeline.values.source import Page
from pipeline.values.usage import Stage

_TO_PLAN = 5
_CONNECTED = 5
"""The most pages that one query asks a connected source for."""
_UNREAD = {"end": "page_cut", "all": "unfetched"}


def sendable(queries: Iterable[str], people_wrote: str) -> list[str]:
    """Queries are shown to people, so they hold no address but those that people gave."""
    cleaned = (shorten(without_foreign_urls(shorten(query), [people_wrote])) for query in queries)
    return list(dict.fromkeys(filter(None, cleaned)))


async def search_all(
    place: Place, queries: Sequence[str], limit: int, scope: Scope, stage: Stage, ctx: Context
) -> Salvage[list[Source]]:
    return await salvage(search_once(place, query, limit, scope, stage, ctx) for query in queries)


async def search_once(place: Place, query: str, limit: int, scope: Scope, stage: Stage, ctx: Context) -> list[Source]:
    """The web. Nothing is stored for a search that was not allowed, since it may be allowed later."""
    if not scope.web:
        return []

    async def send() -> list[Source]:
        allowed = excluding(scope, ctx.excluded_sites)
        return await _sources(ctx.search, query, limit, allowed, stage, ctx) if allowed else []

    return await ctx.ledger.once(place.query(query), list[Source], send)


async def search_attached(query: str, scope: Scope, stage: Stage, ctx: Context) -> list[Source]:
    return await _sources(Attached(ctx.materials), query, len(ctx.materials), scope, stage, ctx)


async def search_connected(
    place: Place, queries: Sequence[str], limit: int, names: Sequence[str], scope: Scope, stage: Stage, ctx: Context
) -> Gathered:
    """Up to `limit` sources from each. One that fails, or is no longer on offer, is named and holds up no other."""

    async def search(name: str, query: str) -> Gathered:
        async def send() -> Gathered:
            connection = Connection(name, ctx.connected[name])
            pages = await connection.search(query, min(limit, _CONNECTED), scope, Meter(ctx.ledger, stage))
            pages = _allowed(pages, ctx)
            return Gathered(
                sources=await ctx.pages.add([page for page in pages if page.unread != "all"]),
                left_out=[LeftOut(name=it.title, cause=_UNREAD[it.unread]) for it in pages if it.unread in _UNREAD],
            )

        return await ctx.ledger.once(place.query(query, name), Gathered, send)

    used = [name for name in names if scope.uses("connected", name) and name in ctx.connected]
    # A list, since a generator would be read only once `name` had moved on to the last source.
    found = await together(salvage([search(name, query) for query in queries]) for name in used)
    missing = withdrawn(names, scope, ctx)
    missing += [LeftOut(name=name, cause="unreached") for name, each in zip(used, found, strict=True) if each.failure]
    answers = [list(filter(None, each.results)) for each in found]
    return Gathered(
        sources=[source for each in answers for source in merged([it.sources for it in each])[:limit]],
        left_out=list(dict.fromkeys([*missing, *(page for each in answers for it in each for page in it.left_out)])),
        failed=bool(missing),
        cut_short=any(each.cut_short for each in found),
    )


def withdrawn(names: Iterable[str], scope: Scope, ctx: Context) -> list[LeftOut]:
    """The connected sources that people expect to be in use, and that this job may not use."""
    gone = (name for name in names if scope.uses("connected", name) and name not in ctx.connected)
    return [LeftOut(name=name, cause="withdrawn") for name in gone]


async def search_to_plan(place: Place, queries: list[str], scope: Scope, stage: Stage, ctx: Context) -> PassageIndex:
    """No connected source is asked, since web queries are written from the plan."""
    found = await search_all(place, queries, _TO_PLAN, scope, stage, ctx)
    return await ctx.pages.index([*await search_attached(" ".join(queries), scope, stage, ctx), *merged(found.results)])


def can_search(scope: Scope, connected: Iterable[str], ctx: Context) -> bool:
    """Whether any source is in use."""
    own = [*(page.title for page in ctx.materials), *(name for name in connected if name in ctx.connected)]
    return scope.web or any(name not in scope.without for name in own)


async def _sources(where: Searchable, query: str, limit: int, scope: Scope, stage: Stage, ctx: Context) -> list[Source]:
    pages = await where.search(query, limit, scope, Meter(ctx.ledger, stage))
    return await ctx.pages.add(_allowed(pages, ctx))


def _allowed(pages: list[Page], ctx: Context) -> list[Page]:
    return [page for page in pages if not is_excluded(page.url, ctx.excluded_sites)]


def merged(results: Sequence[list[Source] | None]) -> list[Source]:
    """Each query's best, then each one's second, and so on. A page's full text takes the place of its excerpt."""
    sources: dict[str, Source] = {}
    for turn in zip_longest(*filter(None, results)):
        for source in filter(None, turn):
            if source.id not in sources or sources[source.id].excerpt_only > source.excerpt_only:
                sources[source.id] = source
    return list(sources.values())
