"""A visit reads the cited pages again, and keeps the text of those that have changed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from pipeline.context import Context
from pipeline.ledger.concurrency import both, compute, salvage, together
from pipeline.ledger.once import Meter
from pipeline.ledger.runs import find_run, result_at
from pipeline.sources.identity import source_id
from pipeline.sources.scope import is_excluded
from pipeline.sources.searchable import Connection
from pipeline.sources.versions import is_same_page, is_unchanged
from pipeline.stages.assignment import Assignment
from pipeline.values.outline import Outline, Scope
from pipeline.values.research import Source
from pipeline.values.source import Page
from pipeline.values.value import Value
from pipeline.values.watch import Visit

_BY_TITLE = 5


class Reread(Value):
    changed: list[Source] = []
    replaced: list[Source] = []
    unreachable: list[Source] = []
    """As they were last read. It includes those that were replaced."""


def address(page: Source | Page) -> str:
    """What stays the same when a page's text changes. The id does not, for a connected page that has no link."""
    if page.connection and not page.url:
        return f"{page.connection}/{page.title}"
    return page.id if isinstance(page, Source) else source_id(page)


@dataclass(frozen=True)
class KnownPages:
    """All that the research and the earlier visits read."""

    researched: dict[str, Source]
    """By id."""
    latest: dict[str, Source]
    """By address."""
    texts: dict[str, list[Source]]
    """By address, every text that was ever found there."""

    @classmethod
    async def of(cls, outline: Outline, earlier: list[Visit], ctx: Context) -> "KnownPages":
        run = await find_run(outline, ctx.ledger)
        results = [await result_at(place, ctx.ledger) for place in run.chapters] if run else []
        found = [source for result in filter(None, results) for source in result.sources]
        found.sort(key=lambda source: (not source.excerpt_only, source.rating is not None))
        read = [*found, *(source for visit in earlier for source in visit.read)]
        texts: defaultdict[str, list[Source]] = defaultdict(list)
        for source in {it.key: it for it in [*read, *(it for visit in earlier for it in visit.replaced)]}.values():
            texts[address(source)].append(source)
        # What an earlier visit told may rest on a page that a later version's research did not find.
        told = [it.source for visit in earlier for change in visit.changes for it in change.after]
        told += [it.source for visit in earlier for statement in visit.moved for it in statement.evidence]
        return cls({it.id: it for it in found}, {address(it): it for it in [*told, *read]}, dict(texts))


def may_use(source: Source, ctx: Context) -> bool:
    """The operator may since have excluded its site, or taken its connected source from the channel."""
    if source.connection:
        return source.connection in ctx.connected
    return not is_excluded(source.url, ctx.excluded_sites)


def can_be_reread(source: Source, scope: Scope, ctx: Context) -> bool:
    in_use = scope.uses("connected", source.connection) if source.connection else scope.web and not source.internal
    return in_use and may_use(source, ctx)


async def reread(cited: list[Source], scope: Scope, job: Assignment) -> Reread:
    """`cited` has the latest text of each page."""
    ctx = job.ctx

    async def work() -> Reread:
        meter, links = Meter(ctx.ledger, "watch"), [source.url for source in cited if not source.connection]
        extracted, connected = await both(
            ctx.search.extract(links, scope, meter), _from_connections(cited, scope, meter, ctx)
        )
        fetched = {address(page): page for page in [*connected, *extracted.pages]}
        ends = await together(_compared(source, fetched.get(address(source)), ctx) for source in cited)
        return Reread(**{name: [it for end in ends for it in getattr(end, name)] for name in Reread.model_fields})

    return await job.once(job.place / "links", Reread, work)


async def _from_connections(cited: Iterable[Source], scope: Scope, meter: Meter, ctx: Context) -> list[Page]:
    """A connected source fetches by ids of its own, so a page is found again by its title."""

    async def find(source: Source) -> list[Page]:
        connection = Connection(source.connection, ctx.connected[source.connection])
        return await connection.search(source.title, _BY_TITLE, scope, meter)

    found = await salvage(find(source) for source in cited if source.connection)
    return [page for pages in found.results for page in pages or [] if page.unread != "all"]


async def _compared(source: Source, page: Page | None, ctx: Context) -> Reread:
    if page is None:
        return Reread(unreachable=[source])
    old = await ctx.pages.page(source.key)
    if await compute(is_unchanged, old, page):
        return Reread()
    title = source.title if page.title == page.url else page.title
    (new,) = await ctx.pages.add([page.model_copy(update={"via": source.via, "title": title})])
    # Several dead links of one site may lead to one page, which is then taken for its own mirror.
    if address(new) != address(source):
        return Reread(unreachable=[source])
    if not await compute(is_same_page, old, page):
        return Reread(unreachable=[source], replaced=[new])
    return Reread(changed=[rated_as(source, new)])


def rated_as(old: Source, new: Source) -> Source:
    """The same publisher speaks, but the date of the old text is not that of the new."""
    return new.model_copy(update={"rating": old.rating and old.rating.model_copy(update={"published": None})})
