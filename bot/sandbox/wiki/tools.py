"""The wiki's two tools, served by the official SDK."""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

from bot.sandbox.tavily.corpus import Page
from bot.sandbox.tavily.index import Index, terms_of

MOST_RESULTS = 10


class Hit(BaseModel):
    id: str
    title: str
    url: str


class Hits(BaseModel):
    results: list[Hit]


class Document(Hit):
    text: str


def wiki_server(pages: Sequence[Page]) -> MCPServer:
    """Pages that are added to the list later are served too. A page's id is its address."""
    server = MCPServer("wiki", log_level=None, subscriptions=False)

    @server.tool()
    async def search(query: str) -> Hits:
        """Finds the pages that hold the query's words, best first."""
        with closing(Index(pages)) as index:
            found = islice(index.search(terms_of(query)), MOST_RESULTS)
            return Hits(results=[Hit(id=page.url, title=page.title, url=page.url) for page, _ in found])

    @server.tool()
    async def fetch(id: str) -> Document:
        """Gives the whole text of a page."""
        for page in pages:
            if page.url == id and page.fetchable:
                return Document(id=id, title=page.title, url=page.url, text=page.text)
        raise ToolError("There is no such page.")

    return server
