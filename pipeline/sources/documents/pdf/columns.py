"""Finds the tables that have no lines around their cells, by how their text is lined up."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.sources.documents.pdf.lines import MARKER, Line
from pipeline.sources.documents.tables import AMOUNT

MOST_LINES_IN_CELL = 12
"""More than this is a column of the page."""


class Cell(NamedTuple):
    texts: list[str]
    """One for each line that it wraps over."""
    left: float
    right: float
    top: float
    bottom: float

    def overlaps(self, other: "Cell") -> bool:
        return self.left < other.right and other.left < self.right


class Row(NamedTuple):
    cells: list[Cell]
    end: int
    """The position of the first line after it."""


def table_at(lines: list[Line], at: int) -> tuple[list[list[list[str]]], int] | None:
    """The rows from here on whose cells stand under those of the first, and the position of the line after them."""
    first = _row_at(lines, at)
    columns = list(first.cells)
    if len(columns) < 2 or MARKER.fullmatch(f"{columns[0].texts[0].lower()} ") or first.end == len(lines):
        return None
    # A header may leave the corner above the rows' labels empty.
    if (label := _row_at(lines, first.end).cells[0]).right < columns[0].left:
        columns.insert(0, label)
    rows: list[list[list[str]]] = []
    above = None
    while at < len(lines):
        row = _row_at(lines, at)
        places, height = _places(row.cells, columns), lines[at].height
        if not places or (above is not None and not -height < above - max(cell.top for cell in row.cells) < 2 * height):
            break
        texts = {place: cell.texts for place, cell in zip(places, row.cells, strict=True)}
        rows.append([texts.get(column, []) for column in range(len(columns))])
        at, above = row.end, min(cell.bottom for cell in row.cells)
    return (rows, at) if len(rows) > 1 else None


def _row_at(lines: list[Line], at: int) -> Row:
    """Programs write a row cell by cell, so a cell's further lines come before the cell to its right."""
    single = Row(list(_cells(lines[at])), at + 1)
    cells, end = list(single.cells), at + 1
    while end < len(lines):
        (opening, *rest), last, height = _cells(lines[end]), cells[-1], lines[end].height
        if _wraps(cells, opening, height):
            left, right = min(last.left, opening.left), max(last.right, opening.right)
            cells[-1:] = [Cell(last.texts + opening.texts, left, right, last.top, opening.bottom), *rest]
        elif opening.left > last.right and opening.top > min(cell.bottom for cell in cells) + height / 2:
            cells += [opening, *rest]
        else:
            break
        end += 1
    return Row(cells, end) if len(cells) > 1 and _are_level(cells, lines[at].height) else single


def _cells(line: Line) -> Iterator[Cell]:
    return (Cell([it.text], it.left, it.right, line.bottom + line.height, line.bottom) for it in line.stretches)


def _wraps(cells: list[Cell], line: Cell, height: float) -> bool:
    """Whether the line goes on with the last cell. One figure under another is the next row's."""
    *before, last = cells
    is_below = last.overlaps(line) and height / 2 < last.bottom - line.bottom < 1.7 * height
    is_figure = AMOUNT.fullmatch(last.texts[-1]) and AMOUNT.fullmatch(line.texts[0])
    has_room = len(last.texts) < MOST_LINES_IN_CELL and all(cell.right < line.left for cell in before)
    return is_below and has_room and not is_figure


def _are_level(cells: list[Cell], height: float) -> bool:
    """Whether they share their top or their middle. A label on the line above a row does neither."""
    tops, middles = [cell.top for cell in cells], [(cell.top + cell.bottom) / 2 for cell in cells]
    return any(max(levels) - min(levels) < height / 3 for levels in (tops, middles))


def _places(cells: list[Cell], columns: list[Cell]) -> list[int]:
    """The column of each cell, or nothing if that is in doubt: a figure in the wrong column is worse than none."""
    under = [[at for at, column in enumerate(columns) if cell.overlaps(column)] for cell in cells]
    # Numbers set to the right need not touch a heading set to the left.
    if len(under) == len(columns) and all(found in ([], [at]) for at, found in enumerate(under)) and any(under):
        return list(range(len(columns)))
    places = [found[0] for found in under if len(found) == 1]
    return places if len(set(places)) == len(under) > 1 else []
