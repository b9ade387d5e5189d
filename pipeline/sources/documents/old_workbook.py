"""XLS: each visible sheet. The library gives values and dates, but not the formats of numbers."""

import io
import re
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pipeline.sources.documents import workbook
from pipeline.sources.documents.limits import Cause
from pipeline.sources.documents.office import COMPOUND_FILE, LOCKED_ARCHIVE
from pipeline.sources.documents.parts import Part, Refused
from pipeline.sources.documents.plain import decode
from pipeline.sources.documents.sheets import Cell, Formatted, Sheet, workbook_parts

ZIP_ARCHIVE = b"PK\x03\x04"
LOCKED = re.compile(rb"\x09\x08(?:\x10\0.{16}|\x08\0.{8})(?:\x86\0\0\0)?\x2f\0", re.DOTALL)
"""A workbook's opening record, followed by that of its password. The library says so only of a file on disk."""


def read(data: bytes) -> Iterator[Part]:
    if data.startswith(ZIP_ARCHIVE):
        yield from workbook.read(data)
        return
    if not data.startswith(COMPOUND_FILE):
        raise Refused(_what_else(data))
    try:
        sheets = _visible_sheets(data)
    except MemoryError:
        raise
    # A panic in the library's native code is no `Exception`.
    except BaseException:
        raise Refused("encrypted" if LOCKED_ARCHIVE in data or LOCKED.search(data) else "damaged") from None
    yield from workbook_parts(Sheet(sheet.name, _rows(sheet)) for sheet in sheets)


def _visible_sheets(data: bytes) -> list[CalamineSheet]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [
        book.get_sheet_by_name(sheet.name)
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _what_else(data: bytes) -> Cause:
    """Many systems export other things under this ending, because Excel opens them all the same."""
    try:
        text = decode(data).lstrip()
    except Refused:
        return "damaged"
    if re.search(r"<(\w+:)?Workbook\b", text[:2_000]) or text.startswith("MIME-Version"):
        return "old_format"
    return "page_as_xls" if text.startswith("<") else "text_as_xls" if text else "empty"


def _rows(sheet: CalamineSheet) -> list[list[Cell]]:
    values = sheet.to_python(skip_empty_area=False)
    rows: list[list[Cell]] = [[it if isinstance(it, str) else Formatted(it) for it in row] for row in values]
    # A title is often merged across the whole sheet, so only rows and columns with a value of their own are filled.
    filled_rows = [any(row) for row in rows]
    filled_columns = [any(column) for column in zip(*rows, strict=True)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for row in range(top, min(bottom + 1, len(filled_rows))):
            for column in range(left, min(right + 1, len(filled_columns))):
                if filled_rows[row] and filled_columns[column] and rows[top][left]:
                    rows[row][column] = rows[top][left]
    return rows
