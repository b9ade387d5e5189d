"""What a file's sheets give: each table's rows for queries, and as text either the table or a description of it."""

from collections.abc import Iterable, Iterator

from pipeline.sources.documents.limits import MAX_CELLS, MAX_CHARACTERS, MAX_COLUMNS, MAX_WORKBOOK_ROWS
from pipeline.sources.documents.parts import Block, Heading, Part, Refused, Table
from pipeline.sources.documents.sheets.rows import Cells, Sheet, grid_of, shown_row, tables_in
from pipeline.sources.documents.sheets.storing import stored
from pipeline.sources.documents.tables import table_blocks
from pipeline.values.source import Locator
from pipeline.values.tables import DataTable

_FEW_ROWS = 1_000
_PROSE = 60
"""A cell of so many characters is a comment or an answer, which is worth finding by its words."""


def workbook_parts(sheets: Iterable[Sheet]) -> Iterator[Part]:
    writer = _Writer(MAX_WORKBOOK_ROWS)
    for sheet in sheets:
        if parts := list(writer.parts(sheet)):
            yield from (Locator(unit="sheet", name=sheet.name), Heading(sheet.name, 1), *parts)


def sheet_parts(sheet: Sheet, most_rows: int) -> Iterator[Part]:
    """Of a file that is one sheet."""
    return _Writer(most_rows).parts(sheet)


def is_only_described(table: DataTable, text: str) -> bool:
    """Whether its file's text has a description in place of its rows."""
    return _opening(table) in text


class _Writer:
    def __init__(self, most_rows: int) -> None:
        self._rows = most_rows
        self._characters = MAX_CHARACTERS * 3 // 4

    def parts(self, sheet: Sheet) -> Iterator[Part]:
        for positions in tables_in(sheet.rows):
            rows = [sheet.rows[at] for at in positions]
            width = max(map(len, rows))
            if width * len(rows) > MAX_CELLS:
                raise Refused("too_long")
            grid = grid_of(sheet.rows, positions)
            data = stored(grid, sheet) if grid.numbers and len(grid.columns) <= MAX_COLUMNS else None
            self._rows -= data.table.count if data else 0
            if self._rows < 0:
                raise Refused("too_many_rows")
            is_text = self._takes_as_text(rows, width)
            yield from _description(data.table) if data and not is_text else table_blocks(map(shown_row, rows))
            if data and not (is_text and _is_notes(data.table)):
                yield data

    def _takes_as_text(self, rows: list[Cells], width: int) -> bool:
        sample = rows[:: len(rows) // _FEW_ROWS + 1]
        with_prose = sum(any(isinstance(cell, str) and len(cell) >= _PROSE for cell in row) for row in sample)
        if len(rows) > _FEW_ROWS and 4 * with_prose < len(sample):
            return False
        size = 3 * width * len(rows) + sum(len(it) if isinstance(it, str) else 12 for row in rows for it in row)
        if fits := size <= self._characters:
            self._characters -= size
        return fits


def _is_notes(table: DataTable) -> bool:
    return table.count < _FEW_ROWS and [column.kind for column in table.columns] == ["text"]


def _opening(table: DataTable) -> str:
    return f"A table of {table.count:,} rows, with these columns."


def _description(table: DataTable) -> Iterator[Block]:
    """No row is shown, since a few could pass for all."""
    yield from table.titles
    yield _opening(table)
    rows = []
    for column in table.columns:
        if column.kind != "text":
            holds = "from " + " to ".join(f"{value} {column.unit}".strip() for value in column.values)
        else:
            holds = ("such as " if column.distinct > len(column.values) else "") + "; ".join(column.values)
        rows.append([column.heading or column.name, holds if column.values else ""])
    yield Table(["Column", "Values"], rows)
