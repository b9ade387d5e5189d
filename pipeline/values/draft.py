"""A subtopic's report or a summary before the check."""

from collections.abc import Iterator
from typing import Literal

from pipeline.values.research import StageResult
from pipeline.values.value import Value
from pipeline.values.verdict import Claim

SectionRole = Literal["finding", "insights", "outlook", "comparison", "options", "risks", "recommendation"]


class DraftTable(Value):
    """Its labels are the options and criteria of the approved outline."""

    options: list[str]
    criteria: list[str]
    cells: list[list[Claim | None]]


class DraftSection(Value):
    role: SectionRole = "finding"
    heading: Claim | None = None
    claims: list[Claim] = []
    as_list: bool = False
    quotation: str = ""
    """The id of a passage to show word for word."""
    table: DraftTable | None = None
    subsections: list["DraftSection"] = []

    def every_claim(self) -> Iterator[Claim]:
        cells = [cell for row in self.table.cells for cell in row] if self.table else []
        yield from filter(None, [self.heading, *self.claims, *cells])
        for subsection in self.subsections:
            yield from subsection.every_claim()


class Draft(StageResult):
    answer: list[Claim] = []
    caveat: Claim | None = None
    sections: list[DraftSection] = []

    def every_claim(self) -> list[Claim]:
        below = [claim for section in self.sections for claim in section.every_claim()]
        return list({claim.id: claim for claim in [*self.answer, self.caveat, *below] if claim}.values())
