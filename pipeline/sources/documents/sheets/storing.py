"""Turns a table into a small SQLite database, and describes it."""

import re
import sqlite3
from collections import Counter
from contextlib import closing

from pipeline.sources.documents.parts import Rows
from pipeline.sources.documents.sheets.columns import Typed, has_decimal_commas, typed
from pipeline.sources.documents.sheets.rows import Grid, Sheet
from pipeline.sources.documents.sheets.tidying import tidied
from pipeline.sources.table_rows import pack, sql_name, written
from pipeline.values.tables import Column, ColumnKind, DataTable
from pipeline.values.value import digest

_AFFINITY: dict[ColumnKind, str] = {"text": "TEXT", "integer": "INTEGER", "decimal": "REAL", "date": "TEXT"}
_CATEGORIES = 30
_EXAMPLES = 5
_LONGEST_VALUE = 60


def stored(grid: Grid, sheet: Sheet) -> Rows | None:
    """None if no row of data is left."""
    if (decimal_comma := has_decimal_commas(grid.columns)) is None:
        decimal_comma = sheet.decimal_comma
    grid, remarks = tidied(grid, bool(decimal_comma))
    if not grid.numbers:
        return None
    columns: dict[str, tuple[str, Typed]] = {}
    for at, heading in enumerate(grid.header):
        column = typed(grid, at, decimal_comma)
        name = sql_name(re.sub("[%％]", " pct ", heading), f"column_{at + 1}", columns)
        columns[name] = heading, column
        for ending, values in column.beside.items():
            columns[sql_name(f"{name}_{ending}", "", columns)] = heading, Typed("text", values)
    with closing(sqlite3.connect(":memory:")) as database:
        declared = ", ".join(f'"{name}" {_AFFINITY[column.kind]}' for name, (_, column) in columns.items())
        database.execute(f"CREATE TABLE data ({declared})")
        rows = zip(*(column.values for _, column in columns.values()), strict=True)
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(columns))})", rows)
        database.commit()
        packed = pack(database.serialize())
    table = DataTable(
        key=digest(packed, length=16),
        sheet=sheet.name,
        titles=[title[:200] for title in grid.titles],
        count=len(grid.numbers),
        columns=[_described(name, heading[:200], column) for name, (heading, column) in columns.items()],
        remarks=remarks,
    )
    return Rows(table, packed)


def _described(name: str, heading: str, column: Typed) -> Column:
    counts = Counter(value for value in column.values if value is not None)
    if column.kind == "text":
        values = [value for value, _ in counts.most_common(_CATEGORIES if len(counts) <= _CATEGORIES else _EXAMPLES)]
    else:
        values = [min(counts), max(counts)] if counts else []
    return Column(
        name=name,
        heading=heading,
        kind=column.kind,
        unit=column.unit,
        distinct=len(counts),
        values=[written(value)[:_LONGEST_VALUE] for value in values],
        remarks=[remark.model_copy(update={"column": heading or name}) for remark in column.remarks],
    )
