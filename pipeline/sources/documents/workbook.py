"""XLSX: each visible sheet, with the values that its formulas had when it was saved."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from openpyxl import load_workbook
from openpyxl.cell import Cell
from openpyxl.utils.datetime import from_excel
from openpyxl.worksheet.worksheet import Worksheet

from pipeline.sources.documents.cells import as_shown
from pipeline.sources.documents.office import checked_archive
from pipeline.sources.documents.parts import Heading, Part, Refused, check_length
from pipeline.sources.documents.tables import sheet_blocks
from pipeline.values.source import Locator

EAST_ASIAN_FORMATS = (
    dict.fromkeys([*range(27, 32), 36, 50, 51, 53, 54, 58], "y-m-d")
    | dict.fromkeys([52, 57], "y-m")
    | dict.fromkeys([*range(32, 36), 55, 56], "h:m")
)
"""Chinese Excel stores formats such as 2026年2月1日 by these numbers alone, which the library does not know."""


def read(data: bytes) -> Iterator[Part]:
    has_values = False
    for sheet in _visible_sheets(data, values=True):
        if blocks := list(sheet_blocks(_rows(_cells(sheet)))):
            has_values = True
            yield from (Locator(unit="sheet", name=sheet.title), Heading(sheet.title, 1), *blocks)
    if not has_values:
        for sheet in _visible_sheets(data, values=False):
            if any(cell.data_type == "f" for cell in sheet._cells.values()):
                raise Refused("uncalculated")


def _visible_sheets(data: bytes, values: bool) -> list[Worksheet]:
    book = load_workbook(checked_archive(data), data_only=values, keep_links=False)
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _cells(sheet: Worksheet) -> dict[int, dict[int, str]]:
    """What each cell shows, by row and column."""
    cells: dict[int, dict[int, str]] = defaultdict(dict)
    # The public `iter_rows` would create every empty cell up to the farthest one that is used.
    for (row, column), cell in sheet._cells.items():
        if cell.value is not None:
            cells[row][column] = _shown(cell)
    # A title is often merged across the whole sheet, so only rows and columns with a value of their own are filled.
    rows, columns = sorted(cells), sorted({column for row in cells.values() for column in row})
    for merged in sheet.merged_cells.ranges:
        if text := cells.get(merged.min_row, {}).get(merged.min_col):
            for row in _between(rows, merged.min_row, merged.max_row):
                cells[row] |= dict.fromkeys(_between(columns, merged.min_col, merged.max_col), text)
    return cells


def _shown(cell: Cell) -> str:
    date_format = cell.has_style and EAST_ASIAN_FORMATS.get(cell._style.numFmtId)
    if date_format and cell.data_type == "n":
        return as_shown(from_excel(cell.value, cell.parent.parent.epoch), date_format)
    return as_shown(cell.value, cell.number_format)


def _between(ordered: list[int], first: int, last: int) -> list[int]:
    return ordered[bisect_left(ordered, first) : bisect_right(ordered, last)]


def _rows(cells: dict[int, dict[int, str]]) -> Iterator[list[str]]:
    """Empty columns are left out, and any run of empty rows becomes one."""
    columns = sorted({column for row in cells.values() for column in row})
    check_length(len(columns) * len(cells))
    for row in sorted(cells):
        if row - 1 not in cells:
            yield []
        yield [cells[row].get(column, "") for column in columns]
