"""Gathers the pages that a text's claims are judged by: those that it cites, the attached files, and searches."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from pipeline.ledger.concurrency import both, compute, together
from pipeline.ledger.once import Meter
from pipeline.sources.copies import Original
from pipeline.sources.scope import is_excluded
from pipeline.stages.assignment import Assignment
from pipeline.stages.check.claims import TextClaim
from pipeline.stages.searching import merged, search_all, search_connected, sendable
from pipeline.values.report import LeftOut
from pipeline.values.research import Gathered, Source, StageResult
from pipeline.values.source import Page

MOST_LINKS = 100
RESULTS = 5
_CONNECTED_RESULTS = 3
_CONNECTED_AT_ONCE = 8


class Pages(StageResult):
    found: dict[str, list[Source]] = {}
    """By the link or the query that gave them. One that failed, or was not sent, is missing."""
    copies: list[str] = []
    left_out: list[LeftOut] = []
    unsent: list[str] = []
    """The queries that failed, or that the budget did not allow."""
    past_limit: list[str] = []
    """The queries that were not sent because the text had used up its searches."""

    def of(self, keys: Iterable[str]) -> list[Source]:
        return merged([self.found.get(key) for key in keys])

    def plus(self, more: "Pages") -> "Pages":
        return Pages(
            found=self.found | more.found,
            copies=[*self.copies, *more.copies],
            left_out=list(dict.fromkeys([*self.left_out, *more.left_out])),
            unsent=list(dict.fromkeys([*self.unsent, *more.unsent])),
            past_limit=[*self.past_limit, *more.past_limit],
            cut_short=self.cut_short or more.cut_short,
        )

    @property
    def tried(self) -> set[str]:
        return {*self.found, *self.unsent}


async def read_attached(original: Original, job: Assignment) -> Pages:
    """All under the empty name."""
    allowed = [page for page in job.ctx.materials if job.outline.scope.uses(page.via, page.title)]
    pages, copies = await _without_copies(allowed, original)
    return Pages(found={"": await job.ctx.pages.add(pages)}, copies=copies, left_out=job.ctx.left_out)


async def read_cited(claims: list[TextClaim], original: Original, job: Assignment) -> Pages:
    """Where there are too many links, those that most claims rest on are read."""
    ctx, scope = job.ctx, job.outline.scope
    links = [link for link, _ in Counter(link for claim in claims for link in claim.links).most_common()]

    async def read(link: str, is_allowed: bool) -> Pages:
        async def fetch() -> Pages:
            fetched = (await ctx.search.extract([link], scope, Meter(ctx.ledger, "links"))).pages[:1]
            if any(is_excluded(page.url, ctx.excluded_sites) for page in fetched):
                return Pages(left_out=[LeftOut(name=link, cause="excluded")])
            pages, copies = await _without_copies(fetched, original)
            unread = [] if fetched else [LeftOut(name=link, cause="link")]
            return Pages(found={link: await ctx.pages.add(pages)}, copies=copies, left_out=unread)

        if is_excluded(link, [*ctx.excluded_sites, *scope.exclude_domains]):
            return Pages(left_out=[LeftOut(name=link, cause="excluded")])
        if not is_allowed:
            return Pages(left_out=[LeftOut(name=link, cause="too_many_links")])
        return await ctx.ledger.once((job.place / "links").query(link), Pages, fetch)

    async def work(job: Assignment) -> Pages:
        each = await together(read(link, at < MOST_LINKS) for at, link in enumerate(links))
        return Pages(
            found={link: sources for pages in each for link, sources in pages.found.items()},
            copies=[copy for pages in each for copy in pages.copies],
            left_out=[unread for pages in each for unread in pages.left_out],
        )

    return await job.stage("links", Pages, work) if links and scope.web else Pages()


async def search_for(claims: list[TextClaim], most: int, results: int, original: Original, job: Assignment) -> Pages:
    """On the web and in the connected sources. The queries were written from the text alone, before any of this."""
    ctx, scope = job.ctx, job.outline.scope
    names = [name for name in ctx.connected if scope.uses("connected", name)]
    wanted = _chosen(claims) if scope.web or names else []
    queries, turn = wanted[:most], asyncio.Semaphore(_CONNECTED_AT_ONCE)

    async def ask_connected(query: str) -> Gathered:
        async with turn:
            return await search_connected(job.place, [query], _CONNECTED_RESULTS, names, scope, "search", ctx)

    async def work(job: Assignment) -> Pages:
        web, connected = await both(
            search_all(job.place, queries, results, scope, "search", ctx), together(map(ask_connected, queries))
        )
        answers = list(zip(queries, web.results, connected, strict=True))
        found = {
            query: merged([pages, own.sources]) for query, pages, own in answers if pages is not None or own.sources
        }
        index = await ctx.pages.index(source for sources in found.values() for source in sources)
        pairs = list(zip(index.sources, index.indexes, strict=True))
        copies = await compute(lambda: [s for s, each in pairs if original.is_copied_by(each.page, offered=False)])
        copied = {source.id for source in copies}
        return Pages(
            found={query: [each for each in sources if each.id not in copied] for query, sources in found.items()},
            copies=[source.url or source.title for source in copies],
            left_out=list(dict.fromkeys(each for own in connected for each in own.left_out)),
            unsent=[query for query, pages, own in answers if pages is None or own.failed or own.cut_short],
            cut_short=web.cut_short or any(own.cut_short for own in connected),
        )

    searched = await job.stage("search", Pages, work) if queries else Pages()
    return searched.plus(Pages(past_limit=wanted[most:]))


def queries_of(claim: TextClaim) -> list[str]:
    """As they are sent. No address in the text is passed on in a query."""
    return sendable(claim.queries, "")


def in_own_words(claim: TextClaim) -> TextClaim:
    """As it is searched for the second time."""
    return claim.model_copy(update={"queries": [claim.text]})


def _chosen(claims: list[TextClaim]) -> list[str]:
    """The parts of the text take turns, each with the query that serves most claims first."""
    parts: dict[int, Counter[str]] = {}
    for claim in claims:
        for rank, query in enumerate(queries_of(claim)):
            parts.setdefault(claim.part, Counter())[query] += 1 if rank else 2
    turns = zip_longest(*([query for query, _ in part.most_common()] for part in parts.values()))
    return list(dict.fromkeys(query for turn in turns for query in turn if query))


async def _without_copies(pages: list[Page], original: Original) -> tuple[list[Page], list[str]]:
    copies = await compute(lambda: [page for page in pages if original.is_copied_by(page, offered=True)])
    return [page for page in pages if page not in copies], [page.url or page.title for page in copies]
