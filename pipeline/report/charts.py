"""Reads a chart's points from the checked cells of a table."""

from collections import defaultdict
from typing import Literal, NamedTuple

from pipeline.checking.figures.amounts import Amount, sole_amount
from pipeline.checking.figures.units import Measure, declared
from pipeline.values.report import Chart, Series, Statement, Table

_FEWEST_POINTS = {"bar": 2, "line": 3}


class _Kind(NamedTuple):
    """What two figures must share to stand on one axis."""

    unit: str
    per: frozenset[str]
    in_headings: frozenset[Measure]
    column: int | None
    """Set where no unit is known, since such figures compare only within their column."""


class _Column(NamedTuple):
    name: str
    kind: _Kind
    amounts: dict[int, Amount]
    """By row. A gap has none."""
    passages: list[str]


def chart_of(table: Table, kind: Literal["bar", "line"]) -> Chart | None:
    """A chart of the largest set of columns whose cells each give one exact figure, all in one unit."""
    alike: dict[_Kind, list[_Column]] = defaultdict(list)
    for at in range(len(table.columns)):
        if (column := _column(table, at)) and len(column.amounts) >= _FEWEST_POINTS[kind]:
            alike[column.kind].append(column)
    if not alike:
        return None
    columns = max(alike.values(), key=lambda group: sum(len(column.amounts) for column in group))
    amounts = [amount for column in columns for amount in column.amounts.values()]
    # The axis is in the smallest scale that a cell uses, so that the unit can be given in that cell's words.
    smallest = min(amounts, key=lambda amount: amount.scale)
    return Chart(
        kind=kind,
        title=table.caption,
        unit=f"{smallest.written_unit}{smallest.written_per}".strip(),
        labels=[row.label for row in table.rows],
        series=[_series(column, len(table.rows), smallest.scale) for column in columns],
        passages=list(dict.fromkeys(passage for column in columns for passage in column.passages)),
    )


def _column(table: Table, at: int) -> _Column | None:
    amounts: dict[int, Amount] = {}
    kinds: set[_Kind] = set()
    passages: list[str] = []
    for position, row in enumerate(table.rows):
        cell = row.cells[at] if at < len(row.cells) else None
        if not isinstance(cell, Statement):
            continue
        amount = None if cell.example or cell.disputed else sole_amount(f"{cell.lead} {cell.text}".strip())
        if amount is None:
            return None
        in_headings = frozenset(() if amount.unit else declared(table.columns[at]) | declared(row.label))
        has_unit = amount.unit or any(measure.unit for measure in in_headings)
        kinds.add(_Kind(amount.unit, amount.per, in_headings, None if has_unit else at))
        amounts[position] = amount
        passages += cell.passages
    return _Column(table.columns[at], kinds.pop(), amounts, passages) if len(kinds) == 1 else None


def _series(column: _Column, rows: int, scale: int) -> Series:
    values = {row: float(amount.number * amount.scale / scale) for row, amount in column.amounts.items()}
    return Series(name=column.name, values=[values.get(row) for row in range(rows)])
