"""How a table fits a page: the widths of its columns, and its division where one page is too narrow for them all."""

import re
from dataclasses import dataclass

from pipeline.report.render.document import Cited, Grid, Line, Span
from pipeline.report.render.text import width_of

# All widths are in digits of a table's type.
_PAGE = 86.0
_PADDING = 2.4
_NARROWEST_PROSE = 9.0
_WIDEST_PROSE = 45.0
_LONGEST_WORD = 26.0
"""A longer one may be broken anywhere."""
_WORD = re.compile(r"[^\s\u2e80-\ud7ff\uff00-\uffef]+")


@dataclass(frozen=True)
class Band:
    """The columns of a table that stand side by side on a page."""

    header: list[Line]
    rows: list[list[Line]]
    shares: list[float]
    """Each column's part of the page's width."""


def bands(grid: Grid) -> list[Band]:
    """The whole table if it fits with no word or number split. Otherwise parts of it, each with its first column."""
    columns = [[_text(cell) for cell in column] for column in zip(grid.header, *grid.rows, strict=True)]
    least = [_least(column) for column in columns]
    groups = _groups(least, len(least))
    # As few bands as before, but of like size, so that the last is not left with a single column.
    even = _groups(least, -(-(len(least) - 1) // len(groups)))
    return [
        Band(
            [grid.header[at] for at in group],
            [[row[at] for at in group] for row in grid.rows],
            _shares([least[at] for at in group], [_wanted(columns[at]) for at in group]),
        )
        for group in (even if len(even) == len(groups) else groups)
    ]


def _groups(least: list[float], most: int) -> list[list[int]]:
    groups = [[0]]
    for at in range(1, len(least)):
        if len(groups[-1]) > most or sum(least[each] for each in [*groups[-1], at]) > _PAGE:
            groups.append([0])
        groups[-1].append(at)
    return groups


def _shares(least: list[float], wanted: list[float]) -> list[float]:
    """Each column gets what it needs, and the rest goes to those whose text would otherwise wrap most."""
    more = [max(want - need, 1) for need, want in zip(least, wanted, strict=True)]
    if sum(least) + sum(more) < _PAGE:
        more = [need + each for need, each in zip(least, more, strict=True)]
    spare = _PAGE - sum(least)
    return [(need + spare * each / sum(more)) / _PAGE for need, each in zip(least, more, strict=True)]


def _least(column: list[str]) -> float:
    word = max((width_of(word) for cell in column for word in _WORD.findall(cell)), default=0)
    prose = min(max(map(width_of, column[1:]), default=0), _NARROWEST_PROSE)
    return max(min(word, _LONGEST_WORD), prose, 4) + _PADDING


def _wanted(column: list[str]) -> float:
    widths = [min(width_of(cell), _WIDEST_PROSE) for cell in column]
    return (max(widths) + sum(widths) / len(widths)) / 2 + _PADDING


def _text(cell: Line) -> str:
    return "".join(map(_piece, cell))


def _piece(piece: Span | Cited) -> str:
    if isinstance(piece, Cited):
        return _text([*piece.spans]) + "".join(f" {each.name[:10]} [0]" for each in piece.references)
    if piece.style == "math":
        return re.sub(r"[{}_^ ]", "", re.sub(r"\\[A-Za-z]+", "x", piece.text))
    # Each character of code is as wide as a capital.
    return re.sub(r"[!-~]", "X", piece.text) if piece.style == "code" else piece.text
