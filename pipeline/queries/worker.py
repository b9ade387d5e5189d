"""The process that runs queries: an `Order` on standard input, and a result or a fault for each on standard output."""

import math
import sys
from itertools import accumulate

from pydantic_core import to_json

from pipeline.queries.database import Database
from pipeline.queries.messages import (
    MAX_CELL_CHARACTERS,
    MAX_COLUMNS,
    MAX_RESULT_CHARACTERS,
    BadQuery,
    Fault,
    Order,
    Output,
    Result,
)
from pipeline.queries.origins import CURRENCIES, Kind, Origin
from pipeline.queries.tracing import trace
from pipeline.sources.apart import confine
from pipeline.sources.table_rows import written


def outcomes(order: Order) -> list[Result | Fault]:
    database = Database(order.rows)
    found: list[Result | Fault] = []
    for sql in order.queries:
        try:
            found.append(_result(sql, database, order))
        except BadQuery as error:
            found.append(Fault(reason=str(error)))
    return found


def _result(sql: str, database: Database, order: Order) -> Result:
    selected = database.select(sql, order.seconds)
    origins = trace(sql, order.tables, order.given)
    if len(origins) != len(selected.names) or len(origins) > MAX_COLUMNS:
        raise BadQuery(f"Name the columns to select, and no more than {MAX_COLUMNS}.")
    if not any(cell is not None for row in selected.rows for cell in row):
        raise BadQuery("It finds nothing. Check the values in its conditions. To show that there is none, count them.")
    for name, origin, cells in zip(selected.names, origins, zip(*selected.rows, strict=True), strict=True):
        _check(name, origin, cells)
    if not selected.read or all(origin.kind != Kind.DATA for origin in origins):
        raise BadQuery("No column of its result comes from the tables alone. Add no text to numbers.")
    columns = [
        Output(name=name[:80], unit=origin.shown_unit, heading=_heading(origin))
        for name, origin in zip(selected.names, origins, strict=True)
    ]
    rows = [[_shown(cell, it.unit) for cell, it in zip(row, columns, strict=True)] for row in selected.rows]
    sizes = accumulate(sum(len(cell) + 3 for cell in row) for row in rows)
    fitting = max(sum(size <= MAX_RESULT_CHARACTERS for size in sizes), 1)
    return Result(columns=columns, rows=rows[:fitting], count=selected.count, read=selected.read)


def _check(name: str, origin: Origin, cells: tuple[object, ...]) -> None:
    if origin.kind != Kind.DATA and any(isinstance(cell, int | float) for cell in cells):
        raise BadQuery(
            f"The numbers in {name} rest on a value that the query supplies, and so are no evidence. "
            "Work them out from the columns, or make them a label of text."
        )
    if origin.kind == Kind.DATA and origin.truncated:
        raise BadQuery(f"{name} divides one integer by another, which drops the remainder. Multiply by 1.0 first.")
    if any(isinstance(cell, bytes) or (isinstance(cell, float) and not math.isfinite(cell)) for cell in cells):
        raise BadQuery(f"{name} holds something other than text and finite numbers.")


def _heading(origin: Origin) -> str | None:
    return None if origin.kind != Kind.DATA else "" if origin.is_rescaled else origin.heading


def _shown(cell: object, unit: str) -> str:
    """Integers without a unit may be years or ids, so their digits are not grouped."""
    text = written(cell)
    if not isinstance(cell, int | float):
        return text if len(text) <= MAX_CELL_CHARACTERS else text[:MAX_CELL_CHARACTERS].rstrip("0123456789.,") + "…"
    sign, (whole, point, decimals) = "-" * text.startswith("-"), text.lstrip("-").partition(".")
    digits = f"{int(whole):,}{point}{decimals}" if unit or isinstance(cell, float) else whole
    if len(decimals) == 1 and (unit.endswith(CURRENCIES) or len(whole) > 3):
        digits += "0"
    if unit.endswith(CURRENCIES):
        return f"{sign}{unit}{digits}"
    return f"{sign}{digits}{unit if unit == '%' else f' {unit}'}".strip()


def main() -> None:
    memory, seconds = map(int, sys.argv[1:])
    confine(memory, seconds)
    try:
        found = outcomes(Order.model_validate_json(sys.stdin.buffer.read()))
    except MemoryError:
        found = []
    sys.stdout.buffer.write(to_json(found))


if __name__ == "__main__":
    main()
