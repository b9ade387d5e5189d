"""The one way to search: the web, the attached files and each connected source answer a query with pages."""

from dataclasses import dataclass
from typing import Protocol

from pipeline.ledger.once import Meter
from pipeline.values.outline import Scope
from pipeline.values.source import Page


class Searchable(Protocol):
    async def search(self, query: str, limit: int, scope: Scope, meter: Meter) -> list[Page]:
        """Up to `limit` pages, best first. Raises `RequestFailed` if this one search cannot be made."""


@dataclass(frozen=True)
class Attached:
    """The files and links that people offered."""

    pages: list[Page]

    async def search(self, query: str, limit: int, scope: Scope, meter: Meter) -> list[Page]:
        """All that are in use, whatever the limit: each prompt's queries then choose among all their passages."""
        return [page for page in self.pages if scope.uses(page.via, page.title)]


@dataclass(frozen=True)
class Connection:
    """A connected source, whose pages are marked as its own whatever it says of them."""

    name: str
    source: Searchable

    async def search(self, query: str, limit: int, scope: Scope, meter: Meter) -> list[Page]:
        pages = await self.source.search(query, limit, scope, meter)
        return [page.model_copy(update={"via": "connected", "connection": self.name}) for page in pages[:limit]]
