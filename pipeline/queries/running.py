"""Runs queries in a process of their own, off the event loop and under limits of time and memory."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal

from pydantic import TypeAdapter

from pipeline.checking.figures.numerals import same_width
from pipeline.checking.figures.reading import read
from pipeline.ledger.concurrency import compute
from pipeline.ledger.once import Ledger
from pipeline.queries import messages
from pipeline.queries.catalogue import Attached
from pipeline.queries.messages import Fault, Order, Result
from pipeline.sources.apart import Ended, places, run_apart
from pipeline.sources.table_rows import recall_rows

_LOADING_SECONDS = 60
_OUTCOMES: TypeAdapter[list[Result | Fault]] = TypeAdapter(list[Result | Fault])


async def run_queries(
    queries: list[str], tables: Mapping[str, Attached], people_wrote: str, today: date, ledger: Ledger
) -> list[Result | Fault]:
    """Only the tables that the queries name are loaded."""
    if not queries:
        return []
    named = {name: each.table for name, each in tables.items() if any(name in sql.lower() for sql in queries)}
    seconds = messages.MAX_SECONDS * len(queries) + _LOADING_SECONDS
    async with places("querying", messages.MAX_AT_ONCE):
        order = Order(
            queries=queries,
            tables=named,
            rows={name: await recall_rows(table.key, ledger) for name, table in named.items()},
            given=[today.isoformat(), *_given(people_wrote)],
            seconds=messages.MAX_SECONDS,
        )
        data, limits = await compute(lambda: order.model_dump_json().encode()), (messages.MAX_MEMORY, seconds)
        try:
            found = _OUTCOMES.validate_json(await run_apart("pipeline.queries.worker", limits, data, seconds))
        except (TimeoutError, Ended):
            found = []
    return found or [Fault(reason="The queries need too much time or memory.") for _ in queries]


def _given(people_wrote: str) -> Iterator[float | str]:
    """19% may be applied as 19, 0.19, 1.19 or 0.81."""
    contents = read(same_width(people_wrote))
    for reading in (reading for figure in contents.figures for reading in figure.readings()):
        if isinstance(value := reading.value, Decimal):
            shares = [value / 100, 1 + value / 100, 1 - value / 100] if reading.unit == "%" else []
            yield from map(float, [abs(value), *shares])
    for day in (day for each in contents.dates for day in each.readings):
        yield f"{day.year:04}-{day.month:02}-{day.day:02}"
