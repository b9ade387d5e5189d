"""A run's pages: each stored once in the ledger, and cut and indexed once in memory."""

import asyncio
from collections import defaultdict
from collections.abc import Container, Iterable

from pipeline.ledger import names
from pipeline.ledger.concurrency import compute, together
from pipeline.ledger.names import Place
from pipeline.ledger.once import Ledger, keep
from pipeline.sources.identity import distinct, fingerprints, site, source_id
from pipeline.sources.index import PassageIndex
from pipeline.sources.ranking import PageIndex
from pipeline.sources.scope import is_excluded
from pipeline.values.research import Source
from pipeline.values.source import Page


class PageStore:
    def __init__(
        self, ledger: Ledger, run: Place, excluded: Iterable[str] = (), connected: Container[str] = ()
    ) -> None:
        self._connected = connected
        self._excluded = list(excluded)
        self._run = run
        self._ledger = ledger
        self._sources: dict[str, Source] = {}
        self._indexes: dict[str, PageIndex] = {}
        self._by_print: dict[int, str] = {}
        self._refused: set[str] = set()
        self._unwritten: dict[str, Page] = {}
        self._admitting = asyncio.Lock()
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def add(self, pages: list[Page]) -> list[Source]:
        """The source that each page is. A mirror of a page that is already here is that page."""
        if not pages:
            return []
        async with self._admitting:
            fresh = {key: page for page in pages if (key := self._key(page)) not in self._sources}
            prints = await compute(lambda: [fingerprints(page) for page in fresh.values()])
            for (key, page), marks in zip(fresh.items(), prints, strict=True):
                self._sources[key] = await self._original(page, marks) or self._admit(key, page, marks)
                if self._sources[key].key == key:
                    self._unwritten[key] = page
        keys = dict.fromkeys(self._sources[self._key(page)].key for page in pages)
        await together(map(self._write, keys))
        return [self._sources[key] for key in keys]

    async def index(self, sources: Iterable[Source]) -> PassageIndex:
        listed: dict[str, Source] = {}
        for source in sources:
            if source.key not in listed or (source.rating and not listed[source.key].rating):
                listed[source.key] = source
        # A page that was stored before its site or source was barred is kept from every prompt, as a refused one is.
        self._refused.update(each.id for each in listed.values() if self._is_barred(each))
        indexes = await together(map(self._index, listed.values()))
        return PassageIndex(list(zip(listed.values(), indexes, strict=True)), self._refused)

    async def page(self, key: str) -> Page:
        """Of this run or of another."""
        if key in self._indexes:
            return self._indexes[key].page
        page = self._unwritten.get(key) or await self._ledger.recall(names.page(key), Page)
        if page is None:
            raise LookupError(f"The ledger has lost page {key}.")
        return page

    async def every_index(self, sources: Iterable[Source]) -> list[PageIndex]:
        """Refused and excluded pages too, so it is not for filling a prompt."""
        return await together(map(self._index, {source.key: source for source in sources}.values()))

    async def refuse(self, source: Source) -> None:
        """Takes a source that the model's provider will not read out of every index, for good."""
        await keep(self._ledger, names.refusal(source.id), bool, True)
        self._refused.add(source.id)

    async def refused(self, sources: Iterable[Source]) -> list[Source]:
        listed = {source.id: source for source in sources}
        marks = await together(self._ledger.recall(names.refusal(name), bool) for name in listed)
        return [source for source, mark in zip(listed.values(), marks, strict=True) if mark]

    def _is_barred(self, source: Source) -> bool:
        is_withdrawn = bool(source.connection) and source.connection not in self._connected
        return is_withdrawn or is_excluded(source.url, self._excluded)

    def _key(self, page: Page) -> str:
        return names.page_key(source_id(page), page, self._run)

    def _admit(self, key: str, page: Page, prints: list[int]) -> Source:
        for mark in prints:
            self._by_print.setdefault(mark, key)
        return _source(key, page)

    async def _write(self, key: str) -> None:
        async with self._locks[key]:
            if key in self._unwritten:
                # An earlier attempt may have stored the page under another of its addresses.
                self._sources[key] = _source(key, await keep(self._ledger, names.page(key), Page, self._unwritten[key]))
                del self._unwritten[key]

    async def _original(self, page: Page, prints: list[int]) -> Source | None:
        """Comparing whole pages is slow, so only those that share some of the sampled clauses are compared."""
        shared = [self._by_print[mark] for mark in prints if mark in self._by_print]
        for key in dict.fromkeys(shared):
            if shared.count(key) * 4 >= len(prints):
                known = await self.page(key)
                if await compute(distinct, [known, page]) == [known]:
                    return self._sources[key]
        return None

    async def _index(self, source: Source) -> PageIndex:
        async with self._locks[source.key]:
            if source.key not in self._indexes:
                page = await self.page(source.key)
                self._refused.update(each.id for each in await self.refused([source]))
                # Another run's page is not admitted, or new text at its address would be taken for a mirror of it.
                if source.key not in self._sources and names.is_of_run(source.key, self._run):
                    self._sources[source.key] = self._admit(source.key, page, await compute(fingerprints, page))
                self._indexes[source.key] = await compute(PageIndex, page, names.page_format(source.key))
        return self._indexes[source.key]


def _source(key: str, page: Page) -> Source:
    return Source(
        key=key,
        id=source_id(page),
        url=page.url,
        via=page.via,
        connection=page.connection,
        title=page.title,
        site=site(page),
        published=page.published,
        excerpt_only=page.excerpt_only,
    )
