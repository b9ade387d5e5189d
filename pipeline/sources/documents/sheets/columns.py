"""Gives a column its type and its values, and notes what could not be read or had to be assumed."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field

from pipeline.sources.documents.sheets.dates import Day, date_in, date_in_number
from pipeline.sources.documents.sheets.numbers import Number, number_in
from pipeline.sources.documents.sheets.rows import Cell, Cells, Formatted, Grid, plain, shown
from pipeline.values.tables import ColumnKind, Remark, RemarkKind

Stored = str | float | None

_SAMPLE = 2_000
_MOST_CATEGORIES = 1_000
_MISSING = re.compile(r"[-–—/?.]*|#.*|n\.?/?a\.?|nan|null|none|tb[acd]|unknown|无|暂无|未知|待定|缺失?", re.IGNORECASE)
_IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|no|nr|code|zip|postcode|sku|phone|version)\.?$)|[a-z]I[Dd]$"
    r"|[编单工学账]号|[编代号]码|邮编|电话|版本号?$"
)
_DATED = re.compile(r"(?<![a-z])(?<!to[- _])(?:date|datum)|日期|^(?:month|period|月份|年月|期间)$", re.IGNORECASE)
_PADDED = re.compile(r"'?(?:0\d+|\d{16,})")
_PADDING_FORMAT = re.compile(r"0{3,}")
_WIDE = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}


@dataclass
class Typed:
    kind: ColumnKind
    values: list[Stored]
    unit: str = ""
    remarks: list[Remark] = field(default_factory=list)
    beside: dict[str, list[Stored]] = field(default_factory=dict)
    """Columns of text that keep what the values lose, by the ending of their names."""


def has_decimal_commas(columns: Iterable[Cells]) -> bool | None:
    """What the numbers that can be read in only one way say of the others. None if they say nothing, or disagree."""
    return _custom(number for cells in columns for cell in _sample(cells) if (number := number_in(cell)))


def typed(grid: Grid, at: int, decimal_comma: bool | None) -> Typed:
    """A column is of the type that most of its cells have. `decimal_comma` is the custom of the rest of the table."""
    sample = [cell for cell in _sample(grid.columns[at]) if not is_missing(cell)]
    heading = grid.header[at]

    def mostly(read: Callable[[Cell], object]) -> bool:
        return 2 * sum(read(cell) is not None for cell in sample) > len(sample)

    if mostly(date_in) or (_DATED.search(heading) and mostly(_any_date)):
        return _dates(grid, at, bool(decimal_comma))
    if mostly(number_in) and not _are_identifiers(grid.columns[at], heading):
        return _numbers(grid, at, decimal_comma)
    return _texts(grid, at)


def _sample(cells: Cells) -> Cells:
    filled = list(filter(None, cells))
    return filled[:: len(filled) // _SAMPLE + 1]


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(plain(cell)))


def _any_date(cell: Cell) -> Day | None:
    return date_in(cell) or date_in_number(cell)


def _are_identifiers(cells: Cells, heading: str) -> bool:
    """As numbers they would lose their leading zeros, their last digits or their letters."""

    def is_padded(cell: Cell) -> bool:
        if isinstance(cell, Formatted):
            return bool(_PADDING_FORMAT.fullmatch(cell.number_format))
        return bool(_PADDED.fullmatch(plain(cell)))

    if _IDENTIFIER.search(heading):
        return any(
            is_padded(cell) or not _text(cell).removesuffix(".0").isdecimal()
            for cell in set(cells)
            if not is_missing(cell)
        )
    sample = _sample(cells)
    return 50 * sum(map(is_padded, sample)) > len(sample) and not any(re.search(r"\d[.,]", _text(it)) for it in sample)


def _custom(numbers: Iterable[Number]) -> bool | None:
    customs = {number.with_point is None for number in numbers if None in number}
    return customs.pop() if len(customs) == 1 else None


def _numbers(grid: Grid, at: int, in_table: bool | None) -> Typed:
    cells = grid.columns[at]
    read = {cell: number for cell in set(cells) if (number := number_in(cell))}
    own = _custom(read.values())
    comma = bool(in_table if own is None else own)
    values: dict[Cell, Stored] = {cell: number.value(comma) for cell, number in read.items()}
    is_whole = all(isinstance(value, float) and value.is_integer() and abs(value) < 1e15 for value in values.values())
    column = _with_unread(grid, at, "integer" if is_whole else "decimal", values)
    column.remarks += _about(grid, at, "decimal_comma" if comma else "decimal_point", _in_doubt(read, in_table))
    units = {number.unit for number in read.values()}
    # A bare 1200 beside $900 is dollars too, but a bare 0.12 beside 15% may be 12% or 0.12%.
    units -= set() if "%" in units else {""}
    if len(units) > 1:
        remark = _about(grid, at, "units", read)[0]
        examples = {number.unit: shown(cell) for cell in reversed(cells) if (number := read.get(cell))}
        column.remarks.append(remark.model_copy(update={"examples": sorted(examples.values())[:5], "rows": []}))
        column.beside["unit"] = [(read[cell].unit or None) if cell in read else None for cell in cells]
    else:
        column.unit = next(iter(units), "")
    return column


def _in_doubt(read: Mapping[Cell, Number], in_table: bool | None) -> set[Cell]:
    """Those with two readings, unless the column's other numbers settle it. A slip or two among many do not."""
    ambiguous = {cell for cell, number in read.items() if number.is_ambiguous}
    own, telling = _custom(read.values()), sum(None in number for number in read.values())
    if own is not None and 20 * telling >= len(ambiguous):
        return set()
    if own or (own is None and (telling or in_table)):
        return ambiguous
    # Where nothing speaks of decimal commas, 1,234 is a thousand. 1.234 may be one too, unless other columns tell.
    return {cell for cell in ambiguous if "." in _text(cell) and (telling or in_table is None)}


def _dates(grid: Grid, at: int, day_first: bool) -> Typed:
    """Dates with dots have the day first. For slashes and for dashes, those above the 12th of a month tell."""
    read = {cell: day for cell in set(grid.columns[at]) if (day := _any_date(cell))}
    votes = Counter((day.separator, bool(day.day_first)) for day in read.values() if None in day)
    orders, settled = {}, set()
    for separator in ("", ".", "/", "-"):
        days, months = votes[separator, True], votes[separator, False]
        orders[separator] = days > months if days != months else day_first or separator == "."
        if bool(days) != bool(months) or (separator == "." and not months):
            settled.add(separator)
    column = _with_unread(grid, at, "date", {cell: day.value(orders[day.separator]) for cell, day in read.items()})
    doubtful = {
        cell: orders[it.separator] for cell, it in read.items() if it.is_ambiguous and it.separator not in settled
    }
    column.remarks += _about(grid, at, "day_first", {cell for cell, order in doubtful.items() if order})
    column.remarks += _about(grid, at, "month_first", {cell for cell, order in doubtful.items() if not order})
    return column


def _with_unread(grid: Grid, at: int, kind: ColumnKind, values: Mapping[Cell, Stored]) -> Typed:
    cells = grid.columns[at]
    unread = {cell: shown(cell) for cell in set(cells).difference(values)}
    column = Typed(kind, list(map(values.get, cells)))
    column.remarks += _about(grid, at, "unreadable", {cell for cell, text in unread.items() if text})
    column.remarks += _about(grid, at, "empty", {cell for cell, text in unread.items() if not text})
    if not all(map(is_missing, unread)):
        column.beside["unread"] = [unread.get(cell) or None for cell in cells]
    return column


def _texts(grid: Grid, at: int) -> Typed:
    """Categories that differ only in case take their commonest spelling. Identifiers may differ in nothing else."""
    counts = Counter(grid.columns[at])
    texts = {cell: _text(cell) for cell in counts}
    respelt: set[Cell] = set()
    if len(counts) <= _MOST_CATEGORIES and not _IDENTIFIER.search(grid.header[at]):
        usual: dict[str, str] = {}
        for cell, _ in counts.most_common():
            if (spelling := usual.setdefault(texts[cell].casefold(), texts[cell])) != texts[cell]:
                texts[cell] = spelling
                respelt.add(cell)
    empty = {cell for cell, text in texts.items() if not text}
    remarks = [*_about(grid, at, "spelling", respelt), *_about(grid, at, "empty", empty)]
    return Typed("text", [texts[cell] or None for cell in grid.columns[at]], "", remarks)


def _text(cell: Cell) -> str:
    return shown(cell).translate(_WIDE)


def _about(grid: Grid, at: int, kind: RemarkKind, cells: Container[Cell]) -> list[Remark]:
    return grid.remark(kind, [row for row, cell in enumerate(grid.columns[at]) if cell in cells], at) if cells else []
