"""XLSX: each visible sheet, with the values that its formulas had when it was saved."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.datetime import from_excel
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.worksheet._reader import WorkSheetParser

from pipeline.sources.documents import limits
from pipeline.sources.documents.office import checked_archive
from pipeline.sources.documents.parts import Part, Refused
from pipeline.sources.documents.sheets import Cell, Formatted, Sheet, workbook_parts

EAST_ASIAN_FORMATS = (
    dict.fromkeys([*range(27, 32), 36, 50, 51, 53, 54, 58], "y-m-d")
    | dict.fromkeys([52, 57], "y-m")
    | dict.fromkeys([*range(32, 36), 55, 56], "h:m")
)
"""Chinese Excel stores formats such as 2026年2月1日 by these numbers alone, which the library does not know."""
_ROW_WITH_VALUE = re.compile(rb"(?:[/:]v|[/:]is)>(?:[^w]++|w(?!>))*+w>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")


def read(data: bytes) -> Iterator[Part]:
    archive = checked_archive(data, limits.MAX_UNPACKED_WORKBOOK_BYTES)
    book = load_workbook(archive, read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    # Counting rows in the XML takes a fraction of the time that parsing it does.
    rows = sum(1 for sheet in sheets for _ in _ROW_WITH_VALUE.finditer(sheet._get_source().read()))
    if rows > limits.MAX_WORKBOOK_ROWS * limits.SPARE_ROWS:
        raise Refused("too_many_rows")
    parts = list(workbook_parts(Sheet(sheet.title, _rows(sheet)) for sheet in sheets))
    if not parts and any(_FORMULA.search(sheet._get_source().read()) for sheet in sheets):
        raise Refused("uncalculated")
    yield from parts


def _rows(sheet: ReadOnlyWorksheet) -> list[list[Cell]]:
    """The public `iter_rows` gives no merged cells here, and makes up every empty one."""
    book, format_of = sheet.parent, cache(partial(_format, sheet))
    parser = WorkSheetParser(
        sheet._get_source(), sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
    )
    cells: dict[int, dict[int, Cell]] = defaultdict(dict)
    for row, found in parser.parse():
        for cell in found:
            value = cell["value"]
            if isinstance(value, str):
                if value.strip():
                    cells[row][cell["column"]] = value
            elif value is not None:
                number_format, is_date = format_of(cell["style_id"])
                value = from_excel(value, book.epoch) if is_date and cell["data_type"] == "n" else value
                cells[row][cell["column"]] = Formatted(value, number_format)
    merged = parser.merged_cells.mergeCell if parser.merged_cells else []
    return rows_of(cells, ((it.min_row, it.max_row, it.min_col, it.max_col) for it in merged))


def _format(sheet: ReadOnlyWorksheet, style: int) -> tuple[str, bool]:
    """A style's number format, and whether it is that of a date which the library takes for a number."""
    cell = ReadOnlyCell(sheet, 1, 1, None, style_id=style or 0)
    date_format = EAST_ASIAN_FORMATS.get(cell.style_array.numFmtId)
    return date_format or cell.number_format, bool(date_format)


def _between(ordered: list[int], first: int, last: int) -> list[int]:
    return ordered[bisect_left(ordered, first) : bisect_right(ordered, last)]


def rows_of(cells: dict[int, dict[int, Cell]], merged: Iterable[tuple[int, int, int, int]]) -> list[list[Cell]]:
    """`cells` is by row and column, from 1. A merged range is its first and last row, then its first and last column.

    Empty columns are left out.
    """
    # A title is often merged across the whole sheet, so only rows and columns with a value of their own are filled.
    filled, columns = sorted(cells), sorted({column for row in cells.values() for column in row})
    for top, bottom, left, right in merged:
        if first := cells.get(top, {}).get(left):
            for row in _between(filled, top, bottom):
                cells[row] |= dict.fromkeys(_between(columns, left, right), first)
    if len(columns) * len(cells) > limits.MAX_CELLS:
        raise Refused("too_long")
    rows = (cells.pop(number, None) for number in range(1, max(cells, default=0) + 1))
    empty: list[Cell] = []
    return [[row.get(column, "") for column in columns] if row else empty for row in rows]
