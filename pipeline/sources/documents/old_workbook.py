"""XLS: each visible sheet. The library gives values and dates, but not the formats of numbers."""

import io
import re
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from pipeline.sources.documents import workbook
from pipeline.sources.documents.cells import as_shown
from pipeline.sources.documents.limits import Cause
from pipeline.sources.documents.office import COMPOUND_FILE
from pipeline.sources.documents.parts import Heading, Part, Refused
from pipeline.sources.documents.plain import decode
from pipeline.sources.documents.tables import sheet_blocks
from pipeline.values.source import Locator

ZIP_ARCHIVE = b"PK\x03\x04"


def read(data: bytes) -> Iterator[Part]:
    if data.startswith(ZIP_ARCHIVE):
        yield from workbook.read(data)
        return
    if not data.startswith(COMPOUND_FILE):
        raise Refused(_what_else(data))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Refused("encrypted") from None
    for each in book.sheets_metadata:
        is_shown = each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
        if is_shown and (blocks := list(sheet_blocks(_rows(book.get_sheet_by_name(each.name))))):
            yield from (Locator(unit="sheet", name=each.name), Heading(each.name, 1), *blocks)


def _what_else(data: bytes) -> Cause:
    """Many systems export other things under this ending, because Excel opens them all the same."""
    try:
        text = decode(data).lstrip()
    except Refused:
        return "damaged"
    if re.search(r"<(\w+:)?Workbook\b", text[:2_000]) or text.startswith("MIME-Version"):
        return "old_format"
    return "page_as_xls" if text.startswith("<") else "text_as_xls" if text else "empty"


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    rows = [[as_shown(value, "General") for value in row] for row in sheet.to_python(skip_empty_area=False)]
    # A title is often merged across the whole sheet, so only rows and columns with a value of their own are filled.
    filled_rows = [any(row) for row in rows]
    filled_columns = [any(column) for column in zip(*rows, strict=True)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for row in range(top, min(bottom + 1, len(filled_rows))):
            for column in range(left, min(right + 1, len(filled_columns))):
                if filled_rows[row] and filled_columns[column] and rows[top][left]:
                    rows[row][column] = rows[top][left]
    return rows
