"""Writes rows of cells as Markdown tables. Each passage repeats its table's header, so the right row must be it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from statistics import median_high

from pipeline.sources.documents.parts import check_length

Row = list[str]

AMOUNT = re.compile(r"[-−+(]?[$€£¥￥]? ?-?\d[\d., ]*[%$€£元)]?")
YEAR = re.compile(r"(19|20)\d\d")
MAX_TITLE_ROWS = 20


def sheet_markdown(rows: Iterable[Sequence[str]]) -> str:
    """A sheet may hold several tables, with empty rows between them."""
    return "\n\n".join(map(table_markdown, _tables([_tidy(row) for row in rows])))


def table_markdown(cells: Sequence[Sequence[str]]) -> str:
    """One table, after the titles and notes that stand above its header."""
    rows = _without_empty_columns([row for row in map(_tidy, cells) if row])
    start = _header_index(rows)
    blocks = [" ".join(dict.fromkeys(filter(None, row))) for row in rows[:start]]
    if rows := _without_empty_columns(rows[start:]):
        header, body = _split_header(rows)
        width = max(map(len, rows))
        check_length(width * len(rows))
        blocks.append("\n".join(_line(row, width) for row in [header, ["---"] * width, *body]))
    return "\n\n".join(blocks)


def _tidy(cells: Sequence[str]) -> Row:
    row = [" ".join(cell.split()) for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


def _tables(rows: list[Row]) -> Iterator[list[Row]]:
    """A gap ends a table only if a header follows it: people also leave gaps between rows that belong together."""
    table: list[Row] = []
    for at, row in enumerate(rows):
        if row and table and not rows[at - 1] and _opens_table(rows[at : at + MAX_TITLE_ROWS], table[-1]):
            yield table
            table = []
        if row:
            table.append(row)
    yield table


def _opens_table(rows: list[Row], above: Row) -> bool:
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
        if labels_one_column or (not _is_title(row) and len(row) >= width and _filled(row) > filled / 2):
            return at
    return 0


def _split_header(rows: list[Row]) -> tuple[Row, list[Row]]:
    first, *body = rows
    if not body:
        return first, body
    if _amounts(first) and _amounts(first) == _amounts(body[0]) and first[0]:
        return [], rows
    # A merged cell is repeated in each column that it covers, and the row below it tells those columns apart.
    if any(left and left == right for left, right in pairwise(first)) and not _amounts(body[0]) and body[1:]:
        pairs = zip_longest(first, body[0], fillvalue="")
        return [" ".join(dict.fromkeys(pair)).strip() for pair in pairs], body[1:]
    return first, body


def _is_title(row: Row) -> bool:
    return len(set(row) - {""}) < 2


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _amounts(row: Row) -> set[int]:
    """The columns that hold a number. Years head columns too often to count."""
    return {column for column, cell in enumerate(row) if AMOUNT.fullmatch(cell) and not YEAR.fullmatch(cell)}


def _line(row: Row, width: int) -> str:
    cells = [cell.replace("|", r"\|") for cell in row] + [""] * (width - len(row))
    return f"| {' | '.join(cells)} |"
