"""Finds the tables in rows of cells. Each passage repeats its table's header, so the right row must be it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, zip_longest
from statistics import median_high

from pipeline.sources.documents.parts import Block, Table, one_line

Row = list[str]

AMOUNT = re.compile(r"[-−+(（]?[$€£¥￥]? ?-?\d[\d.,，． ]*[万亿]?[%％$€£元)）]?")
YEAR = re.compile(r"(19|20)\d\d")
MAX_TITLE_ROWS = 20


def table_blocks(rows: Iterable[Sequence[str]]) -> Iterator[Block]:
    return _blocks([row for row in map(tidy, rows) if row])


def _blocks(rows: list[Row]) -> Iterator[Block]:
    """One table, after the titles and notes that stand above its header."""
    rows = _without_empty_columns(rows)
    start = header_start(rows)
    yield from map(title_of, rows[:start])
    if rows := _without_empty_columns(rows[start:]):
        yield Table(*split_header(rows))


def header_start(rows: list[Row]) -> int:
    """The position of the header's first row. A name there that covers several columns is written into each."""
    start = _header_index(rows)
    if 0 < start < len(rows) and _names_groups(rows[start - 1], rows[start]):
        start -= 1
    elif start + 2 >= len(rows) or not _has_second_row(*rows[start : start + 3]):
        return start
    rows[start] = _filled_rightwards(rows[start], len(rows[start + 1]))
    return start


def title_of(row: Row) -> str:
    return " ".join(text for text, _ in groupby(filter(None, row)))


def tidy(cells: Sequence[str]) -> Row:
    row = list(map(one_line, cells))
    while row and not row[-1]:
        row.pop()
    return row


def opens_table(rows: list[Row], above: Row) -> bool:
    wide = [row for row in rows if not _is_title(row)]
    if len(wide) < 2 or _amounts(wide[0]) or not _amounts(above):
        return False
    # Where the rows go on as before, a row without amounts is only one whose amounts are missing.
    named = {column for column, cell in enumerate(wide[0]) if len(cell) > 1 and cell.lower() not in ("n/a", "na")}
    return _amounts(wide[1]) <= named and bool(_amounts(wide[1]) or _amounts(above) & named)


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = {column for row in rows for column, cell in enumerate(row) if cell}
    return [[cell for column, cell in enumerate(row) if column in used] for row in rows]


def _header_index(rows: list[Row]) -> int:
    """The first row that spans the table. In a single column there is none, and every row is a line of text."""
    wide = [row for row in rows if not _is_title(row)]
    if not wide:
        return len(rows)
    width, filled = median_high(map(len, wide)), median_high(map(_filled, wide))
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        labels_one_column = width == 2 and row[0] == "" and at + 1 < len(rows) and rows[at + 1] is wide[0]
        spans = len(row) >= width and _filled(row) > filled / 2
        below = rows[at + 1 : at + MAX_TITLE_ROWS]
        if labels_one_column or (not _is_title(row) and (spans or _lacks_only_notes(row, below))):
            return at
    return 0


def _names_groups(row: Row, header: Row) -> bool:
    """Saved as CSV, a merged cell is in its first column only. Such a row tells apart headings that are repeated."""
    names = list(filter(None, header))
    if _is_title(row):
        return False
    # Or it names the columns that the row below leaves unnamed.
    completes = len(row) <= len(header) and "" in header and all(a or b for a, b in zip_longest(row, header))
    return ("" in row[1:] and len(set(names)) < len(names)) or (completes and not _amounts(header) | _amounts(row))


def _has_second_row(first: Row, second: Row, third: Row) -> bool:
    """Whether the second row names, above amounts, the columns that the first leaves unnamed."""
    unnamed = {column for column in range(1, len(second)) if column >= len(first) or not first[column]}
    is_named = all(second[column] for column in unnamed)
    return bool(unnamed) and is_named and "" in second and not _amounts(second) and unnamed <= _amounts(third)


def _filled_rightwards(row: Row, width: int) -> Row:
    filled = [""]
    for cell in row + [""] * (width - len(row)):
        filled.append(cell or filled[-1])
    return filled[1:]


def _lacks_only_notes(row: Row, below: list[Row]) -> bool:
    """Whether the row is a header, although the rows below it go on into a column that it does not name."""
    if not below or _amounts(row) or "" in row[1:]:
        return False
    wider = next((pair for pair in pairwise(below) if len(pair[0]) > len(row)), None)
    if wider and all(wider[0]) and not _amounts(wider[0]) and _amounts(wider[1]):
        # That one is the header, and this is of a summary above it.
        return False
    if amounts := _amounts(below[0]):
        return max(amounts) < len(row)
    # Two cells above a row of words are more likely a note such as "Author, Ann".
    return len(row) > 2 and len(below[0]) == len(row) + 1


def split_header(rows: list[Row]) -> tuple[Row, list[Row]]:
    first, *body = rows
    if not body:
        return first, body
    if _amounts(first) and _amounts(first) == _amounts(body[0]) and first[0]:
        return [], rows
    if body[1:] and _divides_merged_cells(first, *body[:2]):
        pairs = zip_longest(first, body[0], fillvalue="")
        return [" ".join(dict.fromkeys(pair)).strip() for pair in pairs], body[1:]
    return first, body


def _divides_merged_cells(first: Row, second: Row, third: Row) -> bool:
    """A merged heading is repeated in each column that it covers. Below it come further headings, or else the data."""
    merged = {at + side for at, (left, right) in enumerate(pairwise(first)) if left == right != "" for side in (0, 1)}
    others = (pair for at, pair in enumerate(zip(first, second, strict=False)) if at not in merged)
    is_heading = bool(merged & _amounts(third)) or all(map(_is_title, map(list, others)))
    return bool(merged) and not _amounts(second) and is_heading


def _is_title(row: Row) -> bool:
    return len(set(row) - {""}) < 2


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _amounts(row: Row) -> set[int]:
    """The columns that hold a number. Years head columns too often to count."""
    return {column for column, cell in enumerate(row) if AMOUNT.fullmatch(cell) and not YEAR.fullmatch(cell)}
