"""A chapter or a summary before the check."""

from collections.abc import Iterator
from typing import Literal

from pipeline.values.report import Gap
from pipeline.values.research import StageResult
from pipeline.values.value import Value
from pipeline.values.verdict import Claim

SectionRole = Literal["finding", "insights", "outlook", "comparison", "options", "risks", "recommendation"]


class DraftTable(Value):
    options: list[str]
    """The labels of its rows."""
    criteria: list[str]
    """The headings of its columns."""
    cells: list[list[Claim | None]]
    caption: Claim | None = None
    chart: Literal["bar", "line"] | None = None
    fixed_rows: bool = True
    """People named the rows, so one that has nothing in it stays."""
    fixed_columns: list[str] = []
    """The headings that people approved, which stay likewise."""
    missing: Literal["not_found", "unconfirmed"] = "not_found"
    """What an empty cell means."""

    def every_claim(self) -> Iterator[Claim]:
        return filter(None, [self.caption, *(cell for row in self.cells for cell in row)])


class DraftSection(Value):
    role: SectionRole = "finding"
    heading: Claim | None = None
    claims: list[Claim] = []
    as_list: bool = False
    ordered: bool = False
    quotation: str = ""
    """The id of a passage to show after the claims. Only drafts of format 1 have one: see `Claim.shows`."""
    table: DraftTable | None = None
    subsections: list["DraftSection"] = []
    """One without a heading goes on from the one before."""
    deliverable: str = ""
    """The name of the deliverable that it is."""

    def every_claim(self) -> Iterator[Claim]:
        yield from filter(None, [self.heading, *self.claims])
        yield from self.table.every_claim() if self.table else ()
        for subsection in self.subsections:
            yield from subsection.every_claim()


class Review(Value):
    """What reading all the chapters together showed."""

    repeats: list[tuple[str, str]] = []
    """The topic and the text of each statement whose point another chapter makes."""
    unanswered: list[Gap] = []
    open_questions: list[str] | None = None
    """Those that matter most. None if they could not be weighed."""


class Draft(StageResult):
    answer: list[Claim] = []
    caveat: Claim | None = None
    sections: list[DraftSection] = []
    open_questions: list[Claim] = []
    unwritten: list[str] = []
    """The subjects of the sections that a provider would not write."""
    review: Review = Review()

    def every_claim(self) -> list[Claim]:
        below = [claim for section in self.sections for claim in section.every_claim()]
        claims = [*self.answer, self.caveat, *below, *self.open_questions]
        return list({claim.id: claim for claim in claims if claim}.values())
