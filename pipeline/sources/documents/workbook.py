"""XLSX: each visible sheet, with the values that its formulas had when it was saved."""

from collections import defaultdict
from collections.abc import Iterator

from openpyxl import load_workbook
from openpyxl.worksheet.worksheet import Worksheet

from pipeline.sources.documents.cells import as_shown
from pipeline.sources.documents.office import checked_archive
from pipeline.sources.documents.parts import Part, check_length
from pipeline.sources.documents.tables import sheet_markdown
from pipeline.values.source import Locator


def read(data: bytes) -> Iterator[Part]:
    for sheet in load_workbook(checked_archive(data), data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible" and (text := sheet_markdown(_rows(_cells(sheet)))):
            yield Part(f"# {sheet.title}\n\n{text}", Locator(unit="sheet", name=sheet.title))


def _cells(sheet: Worksheet) -> dict[int, dict[int, str]]:
    """What each cell shows, by row and column."""
    cells: dict[int, dict[int, str]] = defaultdict(dict)
    # The public `iter_rows` would create every empty cell up to the farthest one that is used.
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None:
            cells[row][column] = as_shown(cell.value, cell.number_format)
    for merged in sheet.merged_cells.ranges:
        if text := cells.get(merged.min_row, {}).get(merged.min_col):
            for row, column in merged.cells:
                cells[row][column] = text
    return cells


def _rows(cells: dict[int, dict[int, str]]) -> Iterator[list[str]]:
    """Empty columns are left out, and any run of empty rows becomes one."""
    columns = sorted({column for row in cells.values() for column in row})
    check_length(len(columns) * len(cells))
    for row in sorted(cells):
        if row - 1 not in cells:
            yield []
        yield [cells[row].get(column, "") for column in columns]
