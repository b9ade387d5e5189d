"""Searches a connected source and fetches what it finds. However it fails, the rest of the research goes on."""

import asyncio
import importlib
import logging
from typing import TYPE_CHECKING

from pipeline.clients.connected.config import SourceConfig
from pipeline.clients.connected.replies import (
    Document,
    Hit,
    Hits,
    R,
    SourceFault,
    Tool,
    page_of,
    read_reply,
    unfetched_page,
)
from pipeline.clients.connected.secrets import Secrets
from pipeline.clients.wire import storable
from pipeline.errors import RequestFailed
from pipeline.ledger.concurrency import together
from pipeline.ledger.once import Meter
from pipeline.values.outline import Scope
from pipeline.values.source import Page
from pipeline.values.usage import Usage

if TYPE_CHECKING:
    from pipeline.clients.connected.connection import Connection

SEARCHES_AT_ONCE = 4
FAILURES_IN_A_ROW = 3
"""After so many the source is left alone, so that a job does not wait out a deadline for each of its queries."""
RETRY_SECONDS = 0.5

log = logging.getLogger(__name__)


class ConnectedSource:
    """It serves one job. It connects when it is first searched, and fetches no page twice."""

    def __init__(self, config: SourceConfig) -> None:
        self._config = config
        self._secrets = Secrets(config.server)
        self._connections: list[Connection] = []
        self._turns = asyncio.Semaphore(SEARCHES_AT_ONCE)
        self._pages: dict[str, asyncio.Task[Page | SourceFault | None]] = {}
        self._failures: list[str] = []
        self._has_fetched = False

    async def search(self, query: str, limit: int, scope: Scope, meter: Meter) -> list[Page]:
        """Up to `limit` pages, best first. It costs nothing, but the meter ends it when the session is stopped."""
        # The SDK takes a second to import, which neither start-up nor the event loop should wait for.
        await asyncio.to_thread(importlib.import_module, "pipeline.clients.connected.connection")
        async with self._turns, meter.paying(Usage()):
            if len(self._failures) >= FAILURES_IN_A_ROW:
                raise RequestFailed(self._failures[-1])
            try:
                pages = await self._search(storable(query), limit)
            except SourceFault as fault:
                self._failures.append(f"The source {self._config.name} {fault}.")
                log.warning("%s", self._failures[-1])
                raise RequestFailed(self._failures[-1]) from None
            self._failures.clear()
            return pages

    async def close(self) -> None:
        for fetching in self._pages.values():
            fetching.cancel()
        await together(connection.close() for connection in self._connections)

    async def _search(self, query: str, limit: int) -> list[Page]:
        found = await self._call("search", {"query": query}, Hits)
        hits = list({hit.id: hit for hit in found.results}.values())[:limit]
        for hit in hits:
            if hit.id not in self._pages:
                self._pages[hit.id] = asyncio.create_task(self._fetch(hit))
        fetched = await asyncio.gather(*(asyncio.shield(self._pages[hit.id]) for hit in hits))
        if faults := [fault for fault in fetched if isinstance(fault, SourceFault)]:
            # Until some page has been fetched, the fault may be the whole source's.
            if not self._has_fetched:
                raise faults[0]
            log.warning("%d pages are left out: the source %s %s.", len(faults), self._config.name, faults[0])
        return [
            unfetched_page(hit, self._secrets) if isinstance(page, SourceFault) else page
            for hit, page in zip(hits, fetched, strict=True)
            if page
        ]

    async def _fetch(self, hit: Hit) -> Page | SourceFault | None:
        try:
            document = await self._call("fetch", {"id": storable(hit.id)}, Document)
        except SourceFault as fault:
            return fault
        self._has_fetched = True
        return page_of(hit, document, self._secrets)

    async def _call(self, tool: Tool, arguments: dict[str, str], shape: type[R]) -> R:
        try:
            async with asyncio.timeout(self._config.deadline):
                try:
                    forms = await self._connection().call(tool, arguments)
                except SourceFault as fault:
                    if not fault.passing:
                        raise
                    await asyncio.sleep(RETRY_SECONDS)
                    forms = await self._connection().call(tool, arguments)
        except TimeoutError:
            raise SourceFault(f"did not answer `{tool}` in {self._config.deadline:g} s") from None
        return read_reply(forms, shape, tool)

    def _connection(self) -> "Connection":
        from pipeline.clients.connected.connection import Connection

        if not self._connections or self._connections[-1].ended:
            self._connections.append(Connection(self._config.server))
        return self._connections[-1]
