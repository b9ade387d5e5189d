"""Puts a page's glyphs into the cells of its ruled tables."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from pipeline.sources.documents.pdf.lines import Box, Glyph, Line, lines_of
from pipeline.sources.documents.tables import AMOUNT


@dataclass
class Grid:
    rows: list[list[list[Line]]]
    """The lines in each cell of each row. A merged cell is in each place that it covers."""


def with_grids(glyphs: list[Glyph], tables: list[list[Box]]) -> list[Grid | list[Line]]:
    """The page in reading order: its tables, and the lines between them."""
    grids: dict[int, Grid] = {}
    table_of: dict[int, int] = {}
    for number, cells in enumerate(tables):
        if found := _filled(cells, glyphs):
            grid, held = found
            if table_of.keys().isdisjoint(held):
                grids[number] = grid
                table_of |= dict.fromkeys(held, number)
    page: list[Grid | list[Line]] = []
    for table, run in groupby(range(len(glyphs)), table_of.get):
        if table is None:
            page.append(lines_of(glyphs[at] for at in run))
        elif table in grids:
            page.append(grids.pop(table))
    return page


def _filled(cells: list[Box], glyphs: list[Glyph]) -> tuple[Grid, set[int]] | None:
    """The table and the positions of its glyphs. None if the lines are a chart's, or mark only some of the cells."""
    xs = sorted({x for cell in cells for x in (cell.left, cell.right)})
    ys = sorted({y for cell in cells for y in (cell.bottom, cell.top)})
    cell_at = {
        (row, column): cell
        for cell in cells
        for row in range(bisect(ys, cell.bottom), bisect(ys, cell.top))
        for column in range(bisect(xs, cell.left), bisect(xs, cell.right))
    }
    content: dict[Box | None, list[Glyph]] = defaultdict(list)
    held: set[int] = set()
    for at, glyph in enumerate(glyphs):
        x, y = glyph.box.centre
        if cell := cell_at.get((bisect(ys, y), bisect(xs, x))):
            content[cell].append(glyph)
            held.add(at)
    # Text that a row runs on into is a column with no line on its outer side.
    beside = (at for pair in pairwise(range(len(glyphs))) if len(held.intersection(pair)) == 1 for at in pair)
    if any(at not in held and ys[0] < glyphs[at].box.centre[1] < ys[-1] for at in beside):
        return None
    lines = {cell: lines_of(inside) for cell, inside in content.items()}
    places = [[cell_at.get((row, column)) for column in range(1, len(xs))] for row in range(len(ys) - 1, 0, -1)]
    full_rows = [row for row in places if len(lines.keys() & row) > 1]
    if len(full_rows) < 2 or len(lines) < len(cells) / 4:
        return None
    rows = [[lines.get(cell, []) for cell in row] for row in places]
    return None if any(map(_is_several_rows_or_columns, rows)) else (Grid(rows), held)


def _is_several_rows_or_columns(row: list[list[Line]]) -> bool:
    """Many tables have lines around the header and between groups only. Then figures share a box."""
    for cell in row:
        texts = [stretch.text for line in cell for stretch in line.stretches]
        if sum(bool(AMOUNT.fullmatch(text)) for text in texts) > max(len(texts) / 2, 1):
            return True
    return False
