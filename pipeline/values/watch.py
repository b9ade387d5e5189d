"""What one visit of a watch read, and what it found changed."""

from datetime import date
from typing import Literal

from pipeline.values.research import Source
from pipeline.values.source import Passage
from pipeline.values.usage import Usage
from pipeline.values.value import Value, digest


class Excerpt(Value):
    """A passage, in the text that its page had at one time."""

    source: Source
    passage: Passage


class Watched(Value):
    """A checked statement, of the report or of an earlier visit, with what it was last found to rest on."""

    text: str
    about: str = ""
    """A table cell's row and column."""
    inference: bool = False
    evidence: list[Excerpt]

    @property
    def id(self) -> str:
        return digest(self.about, self.text)


class Change(Value):
    """One change of fact, however many statements it touches."""

    kind: Literal["changed", "dropped", "new"]
    """A page says otherwise; the page is whole and no longer says it; or a finding that the report lacks."""
    was: list[Watched] = []
    now: Watched | None = None
    """What holds now. None for a point that was dropped."""
    before: list[Excerpt] = []
    after: list[Excerpt] = []
    """For a point that was dropped, the passage that stands in its place, if any does."""


class Visit(Value):
    number: int
    version: int
    """Of the outline whose report was watched."""
    made_on: date
    changes: list[Change] = []
    moved: list[Watched] = []
    """Statements that still hold, with the reworded passages that they now rest on."""
    settled: list[str] = []
    """The ids of statements that repeat, in a later edition's words, what an earlier visit reported as changed."""
    read: list[Source] = []
    """The pages that were new to the watch, or had new text."""
    replaced: list[Source] = []
    """Other text that stood at a cited page's address, such as "not found"."""
    pages: int = 0
    """How many cited pages it tried to read again."""
    unreachable: list[Source] = []
    searched: list[str] = []
    usage: Usage = Usage()
