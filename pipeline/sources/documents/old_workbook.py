"""XLS: each visible sheet, with its numbers and dates read by the same rules as those of an XLSX."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import xlrd
from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from pipeline.sources.documents import workbook
from pipeline.sources.documents.limits import Cause
from pipeline.sources.documents.office import COMPOUND_FILE, LOCKED_ARCHIVE
from pipeline.sources.documents.parts import Part, Refused
from pipeline.sources.documents.plain import decode
from pipeline.sources.documents.sheets import Cell, Formatted, Sheet, workbook_parts

ZIP_ARCHIVE = b"PK\x03\x04"


def read(data: bytes) -> Iterator[Part]:
    if data.startswith(ZIP_ARCHIVE):
        yield from workbook.read(data)
        return
    if not data.startswith(COMPOUND_FILE):
        raise Refused(_what_else(data))
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            # Its warnings would go to standard output, which carries the result.
            logfile=io.StringIO(),
            # Some exporters let two parts of the file share a sector, and Excel does not mind.
            ignore_workbook_corruption=True,
        )
    except MemoryError:
        raise
    except Exception as error:
        raise Refused("encrypted" if LOCKED_ARCHIVE in data or "is encrypted" in str(error) else "damaged") from None
    yield from workbook_parts(Sheet(sheet.name, _rows(sheet)) for sheet in book.sheets() if not sheet.visibility)


def _what_else(data: bytes) -> Cause:
    """Many systems export other things under this ending, because Excel opens them all the same."""
    try:
        text = decode(data).lstrip()
    except Refused:
        return "damaged"
    if re.search(r"<(\w+:)?Workbook\b", text[:2_000]) or text.startswith("MIME-Version"):
        return "old_format"
    return "page_as_xls" if text.startswith("<") else "text_as_xls" if text else "empty"


def _rows(sheet: xlrd.sheet.Sheet) -> list[list[Cell]]:
    cells: dict[int, dict[int, Cell]] = defaultdict(dict)
    for row, found in enumerate(sheet.get_rows(), 1):
        for column, cell in enumerate(found, 1):
            if value := _value(cell, sheet.book):
                cells[row][column] = value
    # The library counts from 0, and a range ends before its second number.
    return workbook.rows_of(
        cells, ((top + 1, bottom, left + 1, right) for top, bottom, left, right in sheet.merged_cells)
    )


def _value(cell: xlrd.sheet.Cell, book: xlrd.Book) -> Cell:
    match cell.ctype:
        case xlrd.XL_CELL_NUMBER | xlrd.XL_CELL_DATE:
            return _number(cell.value, cell.xf_index, book)
        case xlrd.XL_CELL_BOOLEAN:
            return Formatted(bool(cell.value))
        case xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return str(cell.value) if cell.value.strip() else ""


def _number(value: float, style: int, book: xlrd.Book) -> Cell:
    number_format, is_date, is_duration = _format(style, book)
    if not is_date:
        return Formatted(int(value) if value.is_integer() and abs(value) < 10**15 else value, number_format)
    try:
        return Formatted(from_excel(value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH, is_duration), number_format)
    except (OverflowError, ValueError):
        return "#VALUE!"


@cache
def _format(style: int, book: xlrd.Book) -> tuple[str, bool, bool]:
    """A style's number format, whether it is that of a date or a time, and whether of a duration."""
    key = book.xf_list[style].format_key
    text = book.format_map[key].format_str or workbook.EAST_ASIAN_FORMATS.get(key, "General")
    return text, is_date_format(text), is_timedelta_format(text)
