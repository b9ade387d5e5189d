"""Pages as they were fetched, and the passages that they are cut into."""

from datetime import date
from typing import Literal

from pydantic import Field

from pipeline.values.tables import Computation, DataTable
from pipeline.values.value import Value

Via = Literal["web", "link", "file", "query", "connected"]
"""A web search, a link that somebody gave, an attached file, a query over attached tables, or a connected source."""


class Sourced(Value):
    """A page, or what stands for one, and where it came from."""

    url: str
    """Empty for an attached file, whose name is its title. A connected source's page may have none either."""
    via: Via = Field(default_factory=lambda fields: "web" if fields.get("url") else "file")
    connection: str = ""
    """The name of the connected source that gave it."""

    @property
    def internal(self) -> bool:
        """Whether it is the team's own material. A link is not: it was read from the open web."""
        return self.via not in ("web", "link")


class Locator(Value):
    """A place in an attached file."""

    unit: Literal["page", "sheet", "slide", "slide_notes"]
    name: str
    further: tuple[str, ...] = ()
    """The other sheets, if a query read several."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.further


class Mark(Value):
    """From `offset` in a page's text up to the next mark, the text is at `locator`."""

    offset: int
    locator: Locator


class Region(Value):
    """A heading, a table or code in a page's text, written as in Markdown."""

    form: Literal["heading", "table", "code"]
    start: int
    end: int


class Page(Sourced):
    title: str
    text: str
    """Light Markdown: headings, tables and fenced code are recognised."""
    published: date | None = None
    excerpt_only: bool = False
    """The page could not be had, and `text` is the search engine's stitched fragments."""
    unread: Literal["none", "end", "all"] = "none"
    """How much of a connected source's page is missing. One that was found but could not be fetched has no text."""
    marks: list[Mark] = []
    regions: list[Region] | None = None
    """Given for a file that is not Markdown. It has no other headings, tables or code, and no sign in it is markup."""
    tables: list[DataTable] = []
    """Those of an attached file, which can be queried."""
    computation: Computation | None = None
    """Set if the text is the result of a query."""


class Passage(Value):
    id: str
    source: str
    """The id of the source that it was cut from."""
    text: str
    """An exact substring of the page's text."""
    form: Literal["prose", "table", "code"] = "prose"
    headings: list[str] = []
    header: str = ""
    """The header row of the table that these rows belong to."""
    language: str = ""
    """Of code, as the page names it."""
    lead_in: str = ""
    """The sentence with which the page introduces this table or code, or the list or formula that this goes on with."""
    locator: Locator | None = None
    literal: bool = False
    """Its words are not Markdown, and are shown as they stand. In a table, `\\|` is a bar within a cell."""
    computation: Computation | None = None
    """Set if it is the result of a query over attached tables."""


class UnreadLink(Value):
    url: str
    error: str


class Extracted(Value):
    pages: list[Page]
    failures: list[UnreadLink]
