"""The shape in which the writing stages ask for a table, and its conversion to a grid of claims."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from pipeline.stages.statements import ClaimReader, Written, heading_over, plain
from pipeline.values.draft import DraftTable
from pipeline.values.verdict import Claim


def _as_heading(written: object) -> str:
    """Dropping a bad heading would move every cell after it to the wrong column."""
    return "" if written is None else str(written)


class Cell(Written):
    column: int = Field(description="From 1")


class WrittenRow(BaseModel):
    label: str = Field("", max_length=150)
    row: int = Field(0, description="Its number in <rows>, in place of a label, where those are given")
    cells: list[Cell] = Field(max_length=8)


class WrittenTable(BaseModel):
    caption: str = Field("", max_length=200)
    corner: str = Field("", max_length=60, description="The heading of the labels' column")
    columns: list[Annotated[str, BeforeValidator(_as_heading)]] = Field(max_length=8)
    rows: list[WrittenRow] = Field(max_length=20)
    chart: Literal["bar", "line"] | None = None


class ChapterTable(WrittenTable):
    example: bool = False


def table_of(
    written: WrittenTable, reader: ClaimReader, rows: Sequence[str] = (), *, advice: bool = False, lead_in: str = ""
) -> DraftTable:
    """Code lays out any `rows` that people named, so that one about which nothing was written is still there."""
    columns = [plain(name) for name in written.columns]
    by_label = {_label(each, rows): each for each in reversed(written.rows)}
    labels = list(rows) or list(filter(None, dict.fromkeys(_label(each, rows) for each in written.rows)))
    is_example = isinstance(written, ChapterTable) and written.example
    form = {"form": "example"} if is_example else {}
    opening = [lead_in if is_example else "", plain(written.caption)]
    above = {column: list(filter(None, opening)) for column in range(1, len(columns) + 1)}

    def cell(label: str, column: int) -> Claim | None:
        cells = by_label[label].cells if label in by_label else []
        if (found := next((each for each in cells if each.column == column and each.prose), None)) is None:
            return None
        heading = columns[column - 1]
        place = {"about": f"{label}: {heading}", "headers": [heading] if rows else [label, heading]}
        setting = " | ".join(above[column])
        if is_example:
            above[column].append(f"{label}: {found.prose}")
        return reader.claim(found, advice=advice, setting=setting, **place, **form)

    # Cells are read row by row, since a sum may go on from an earlier one.
    grid = [[cell(label, column) for column in above] for label in labels]
    corner = [] if rows else list(filter(None, [plain(written.corner)]))
    return DraftTable(
        options=labels,
        criteria=columns,
        cells=grid,
        caption=heading_over(written.caption, (claim for row in grid for claim in row if claim), corner),
        chart=written.chart,
        fixed_rows=bool(rows),
    )


def _label(written: WrittenRow, rows: Sequence[str]) -> str:
    return rows[written.row - 1] if 0 < written.row <= len(rows) else plain(written.label)
