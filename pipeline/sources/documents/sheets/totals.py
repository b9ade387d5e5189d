"""Finds the rows that sum up others. Counted in, they would double every total."""

import math
import re
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from pipeline.sources.documents.sheets.numbers import number_in
from pipeline.sources.documents.sheets.rows import Grid, plain, shown

_CERTAIN = re.compile(r"(?:.*\W)?(?:grand total|sub[- ]?total)s?\W*|.*(?<![a-z])[合小总總共]\s*[计計](?:\W.*)?")
_BARE = re.compile(r"(?:totals?|sum|summe|gesamt|汇总|总和|总额|总数|average|mean|平均值?)\W*")
_POSSIBLE = re.compile(
    r"\b(?:total|sum\b|summe|gesamt|average|mean\b)|sub-?total|[合小总總共]\s*[计計]|汇总|总[和额数]|平均"
)
_NO_WORD = re.compile(r"[-–—]*|\d+(?::\d\d)+")
"""A row of totals has these too: a dash for what has no total, and a duration."""
_LONGEST_LABEL = 60
_LAST_ROWS = 3


def totals_in(grid: Grid, decimal_comma: bool) -> tuple[list[int], list[int]]:
    """The positions of the rows that are totals, and of those that only may be.

    Total is also a company and a toothpaste, so a label alone rarely decides. The rows that bear it must mostly lack
    what other rows have, or equal the sum of their neighbours.
    """
    search = _Search(grid, decimal_comma)
    totals, doubtful = set(), set()
    for label, rows in search.labelled.items():
        is_bare, is_alone = bool(_BARE.fullmatch(label)), len(rows) == 1 and not search.words(rows[0]) > 1
        is_last = is_bare and is_alone and rows[0] >= len(grid.numbers) - _LAST_ROWS
        tried = rows[:100]
        # A label that many rows share, and that says more than total, is a name unless those rows have gaps.
        may_add_up = is_bare or len(rows) == len(tried)
        likely = sum(search.has_gaps(row) or (may_add_up and search.adds_up(row, is_bare)) for row in tried)
        if _CERTAIN.fullmatch(label) or is_last or 2 * likely > len(tried):
            totals.update(rows)
        elif is_alone or (is_bare and label not in ("average", "mean")):
            doubtful.update(rows)
    for row in search.unlabelled:
        if search.adds_up(row, is_bare=False):
            totals.add(row)
        elif row == len(grid.numbers) - 1:
            doubtful.add(row)
    return sorted(totals), sorted(doubtful - totals)


class _Search:
    def __init__(self, grid: Grid, decimal_comma: bool) -> None:
        self._grid, self._comma = grid, decimal_comma
        self._usual = [at for at, cells in enumerate(grid.columns) if 2 * cells.count("") < len(cells)]
        self._sums: dict[int, list[float]] = {}
        self.labelled: dict[str, list[int]] = defaultdict(list)
        for cells in grid.columns:
            short = (cell for cell in set(cells) if isinstance(cell, str) and len(cell) <= _LONGEST_LABEL)
            labels = {cell: plain(cell).lower() for cell in short if _POSSIBLE.search(cell.lower())}
            for row, cell in enumerate(cells if labels else ()):
                if isinstance(cell, str) and cell in labels:
                    self.labelled[labels[cell]].append(row)
        first = grid.columns[self._usual[0]] if self._usual else ()
        self.unlabelled = [row for row, cell in enumerate(first) if not cell and not self.words(row)]

    def words(self, row: int) -> int:
        return sum(not (number_in(cell) or _NO_WORD.fullmatch(shown(cell))) for cell in self._grid.row(row) if cell)

    def has_gaps(self, row: int) -> bool:
        return sum(not self._grid.columns[at][row] for at in self._usual) >= self.words(row)

    def adds_up(self, row: int, is_bare: bool) -> bool:
        """Whether half of its numbers are the sum of the group above it, of the group below it, or of all rows."""
        # Any row may happen to equal the one before it.
        fewest = 1 if is_bare or self.words(row) == 1 else 2
        above, below = self._neighbours[row]
        spans = [(above + 1, row), (row + 1, below), (0, row), (0, len(self._grid.numbers))]
        numbers = {at: found for at, cell in enumerate(self._grid.row(row)) if (found := number_in(cell))}
        return any(
            2 * sum(self._equals(at, it.value(self._comma), start, end) for at, it in numbers.items()) >= len(numbers)
            for start, end in spans
            if numbers and end - start >= fewest
        )

    @cached_property
    def _neighbours(self) -> dict[int, tuple[int, int]]:
        """For each row that may be a total, the one before it and the one after it."""
        rows = sorted({*self.unlabelled, *(row for rows in self.labelled.values() for row in rows)})
        edges = [-1, *rows, len(self._grid.numbers)]
        return {row: (edges[at], edges[at + 2]) for at, row in enumerate(rows)}

    def _equals(self, at: int, value: float, start: int, end: int) -> bool:
        if at not in self._sums:
            cells = enumerate(self._grid.columns[at])
            numbers = (None if row in self._neighbours else number_in(cell) for row, cell in cells)
            self._sums[at] = list(accumulate((it.value(self._comma) if it else 0 for it in numbers), initial=0.0))
        return bool(value) and math.isclose(value, self._sums[at][end] - self._sums[at][start], abs_tol=0.011)
