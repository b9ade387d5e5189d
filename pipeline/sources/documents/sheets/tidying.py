"""Leaves a table only its rows of data, each with the labels that apply to it."""

import re
from collections import Counter
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from pipeline.sources.documents.sheets.columns import is_missing
from pipeline.sources.documents.sheets.numbers import number_in
from pipeline.sources.documents.sheets.rows import Cell, Cells, Grid, shown
from pipeline.sources.documents.sheets.totals import totals_in
from pipeline.values.tables import Remark

_NOTE = re.compile(r"\*|(?:notes?|source|exported|generated|printed)\b|备?注|说明|(?:数据)?来源|制表", re.IGNORECASE)
_LONGEST_NAME = 40
_LABEL_COLUMNS = 2


def tidied(grid: Grid, decimal_comma: bool) -> tuple[Grid, list[Remark]]:
    grid, notes = _without_notes(_with_units_in_header(grid))
    totals, doubtful = totals_in(grid, decimal_comma)
    remarks = [*notes, *grid.remark("total", totals), *grid.remark("maybe_total", doubtful)]
    grid = grid.without(set(totals))
    remarks += [*grid.remark("ragged", _ragged(grid)), *grid.remark("repeated", _repeated(grid))]
    for at, cells in enumerate(grid.columns[:_LABEL_COLUMNS]):
        if not _labels_groups(cells):
            break
        blanks = [row for row, cell in enumerate(cells) if not cell]
        grid.columns[at] = _filled_downwards(cells)
        remarks += [each.model_copy(update={"column": grid.header[at]}) for each in grid.remark("filled", blanks, at)]
    return grid, remarks


def _with_units_in_header(grid: Grid) -> Grid:
    """A first row that has nothing but a word above each of some numbers gives their units."""
    if len(grid.numbers) < 2 or len(grid.columns) < 2 or grid.columns[0][0]:
        return grid
    filled = [(first, second) for first, second in zip(grid.row(0), grid.row(1), strict=True) if first]
    if any(number_in(first) or is_missing(first) or not number_in(second) for first, second in filled):
        return grid
    units = (shown(cell).strip("()[]（）") for cell in grid.row(0))
    header = [f"{name} ({unit})" if unit else name for name, unit in zip(grid.header, units, strict=True)]
    return replace(grid.without({0}), header=header)


def _without_notes(grid: Grid) -> tuple[Grid, list[Remark]]:
    """Less headers that are printed again and the notes below it. Lines that head groups of rows become a column."""
    if len(grid.columns) < 2:
        return grid, []
    first, second, *_ = grid.columns
    again = [
        row
        for row, cell in enumerate(first)
        if cell and cell == grid.header[0] and grid.header[1].startswith(shown(second[row]) or "\0")
    ]
    # A cell that is merged across the table is in each of its columns.
    lines = {
        row
        for row, (cell, beside) in enumerate(zip(first, second, strict=True))
        if beside in ("", cell) and set(grid.row(row)) <= {"", cell} and isinstance(cell, str) and not number_in(cell)
    }
    footer = list(takewhile(lines.__contains__, reversed(range(len(first)))))
    if len(grid.columns) == 2:
        footer = [row for row in footer if _is_note(shown(first[row]))]
    headings = lines.difference(footer) if 0 in lines and 1 not in lines and len(grid.columns) > 2 else set()
    dropped = {*again, *footer, *headings}
    # A row that has only its name looks the same, unless a gap sets the notes apart or several lines head groups.
    adjoining = takewhile(lambda row: grid.numbers[row] == grid.numbers[row - 1] + 1, reversed(footer))
    unsure = [*adjoining, *(headings if len(headings) == 1 else ())]
    doubtful = {row for row in unsure if not (second[row] or _is_note(shown(first[row])))}
    remarks = [*grid.remark("note", sorted(dropped - doubtful)), *grid.remark("maybe_data", sorted(doubtful))]
    if not headings:
        return grid.without(dropped), remarks
    sections = _filled_downwards([cell if row in headings else "" for row, cell in enumerate(first)])
    grid = Grid(grid.titles, [*grid.header, "section"], [*grid.columns, sections], grid.numbers)
    return grid.without(dropped), remarks


def _is_note(text: str) -> bool:
    return bool(_NOTE.match(text)) or len(text) > _LONGEST_NAME


def _ragged(grid: Grid) -> list[int]:
    """A few rows that run on past the header were probably cut at a separator within a cell, as in 1,234.50."""
    if len(grid.columns) < 2 or grid.header[-1] or not any(grid.header):
        return []
    beyond = grid.columns[max(at for at, name in enumerate(grid.header) if name) + 1]
    return [row for row, cell in enumerate(beyond) if isinstance(cell, str) and number_in(cell)]


def _repeated(grid: Grid) -> list[int]:
    """Rows that are there twice, in a table whose first column otherwise tells its rows apart."""
    counts = Counter(grid.columns[0])
    if len(grid.columns) < 3 or 10 * len(counts) < 9 * len(grid.numbers):
        return []
    firsts: dict[tuple[Cell, ...], int] = {}
    shared = (row for row, cell in enumerate(grid.columns[0]) if counts[cell] > 1)
    return [row for row in shared if firsts.setdefault(tuple(grid.row(row)), row) != row]


def _labels_groups(cells: Cells) -> bool:
    """Whether each label is written only at the first row of its group, as merged cells are saved in CSV."""
    labels = list(filter(None, cells))
    is_sparse = bool(labels and cells[0]) and 3 * len(labels) <= 2 * len(cells)
    return is_sparse and all(one != other for one, other in pairwise(labels)) and not any(map(number_in, labels))


def _filled_downwards(cells: Cells) -> Cells:
    return list(accumulate(cells, _or_above))


def _or_above(above: Cell, cell: Cell) -> Cell:
    return cell or above
