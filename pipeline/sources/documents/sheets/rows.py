"""A sheet's cells, and the tables that they form."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import NamedTuple

from pipeline.sources.documents.cells import as_shown
from pipeline.sources.documents.parts import one_line
from pipeline.sources.documents.tables import MAX_TITLE_ROWS, header_start, opens_table, split_header, tidy, title_of
from pipeline.values.tables import Remark, RemarkKind

_HEAD_ROWS = 3 * MAX_TITLE_ROWS
_MOST_GAPS = 1_000
"""A sheet with more has empty lines between its rows, and not between tables."""
_EXAMPLES = 3
_ROWS_NAMED = 5


class Formatted(NamedTuple):
    """A cell that the workbook knows to be a number, a truth value, a date or a time."""

    value: object
    number_format: str = "General"


Cell = str | Formatted
Cells = Sequence[Cell]


class Sheet(NamedTuple):
    name: str
    rows: Sequence[Cells]
    """From the sheet's first row on, empty ones included."""
    decimal_comma: bool | None = None
    """What the way it was saved suggests, for numbers that do not tell."""


@dataclass
class Grid:
    """One table, by column."""

    titles: list[str]
    header: list[str]
    columns: list[Cells]
    numbers: Sequence[int]
    """Of its rows, in the sheet."""

    def row(self, at: int) -> list[Cell]:
        return [column[at] for column in self.columns]

    def without(self, positions: set[int]) -> "Grid":
        if not positions:
            return self
        kept = [at for at in range(len(self.numbers)) if at not in positions]
        columns: list[Cells] = [[column[at] for at in kept] for column in self.columns]
        return Grid(self.titles, self.header, columns, [self.numbers[at] for at in kept])

    def remark(self, kind: RemarkKind, positions: Sequence[int], column: int | None = None) -> list[Remark]:
        """About these rows, or their cells in one column. None if there are no rows."""
        cells = ([self.columns[column][at]] if column is not None else self.row(at) for at in positions[:100])
        examples = dict.fromkeys(next(filter(None, map(shown, each)), "")[:40] for each in cells)
        remark = Remark(
            kind=kind,
            count=len(positions),
            rows=[self.numbers[at] for at in positions[:_ROWS_NAMED]],
            examples=list(filter(None, examples))[:_EXAMPLES],
        )
        return [remark] if positions else []


def shown(cell: Cell) -> str:
    return one_line(cell if isinstance(cell, str) else as_shown(*cell))


def plain(text: str) -> str:
    """With full-width digits and signs as ordinary ones."""
    if text.isascii():
        return text.strip()
    return re.sub("−|^–", "-", unicodedata.normalize("NFKC", one_line(text)))


def shown_row(cells: Cells) -> list[str]:
    return tidy(list(map(shown, cells)))


def tables_in(rows: Sequence[Cells]) -> Iterator[list[int]]:
    """The positions of each table's rows. A gap ends a table only if a header follows it."""
    filled = [at for at, row in enumerate(rows) if any(row)]
    gaps = [at for at, (above, below) in enumerate(pairwise(filled), 1) if below - above > 1]
    starts = [
        at
        for at in (gaps if len(gaps) <= _MOST_GAPS else [])
        if opens_table(
            [shown_row(row) for row in rows[filled[at] : filled[at] + MAX_TITLE_ROWS]], shown_row(rows[filled[at - 1]])
        )
    ]
    return (filled[start:end] for start, end in pairwise([0, *starts, len(filled)]) if filled)


def grid_of(rows: Sequence[Cells], positions: list[int]) -> Grid:
    columns = [column for column in zip_longest(*(rows[at] for at in positions), fillvalue="") if any(column)]
    head = [shown_row(row) for row in zip(*(column[:_HEAD_ROWS] for column in columns), strict=True)]
    start = header_start(head)
    if start == len(head):
        # No row spans the table, so it is a single column.
        start = 0
    used = [at for at, column in enumerate(columns) if any(column[start:]) or any(head[start][at : at + 1])]
    below = [tidy([row[at] for at in used if at < len(row)]) for row in head[start:]]
    header, body = split_header(below)
    first = len(head) - len(body)
    return Grid(
        titles=[title_of(row) for row in head[:start]],
        header=header + [""] * (len(used) - len(header)),
        columns=[columns[at][first:] for at in used],
        numbers=[at + 1 for at in positions[first:]],
    )
