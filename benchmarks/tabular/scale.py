"""Processor time and peak memory of reading a table and of querying it, each in the process that does it."""

import asyncio
import resource
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from multiprocessing import get_context

from benchmarks.tabular import data, files
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.queries.catalogue import catalogue
from pipeline.queries.messages import Result
from pipeline.queries.running import run_queries
from pipeline.sources.documents import read_document
from pipeline.sources.table_rows import Document, keep_rows

_QUERIES = {
    "orders.csv": "SELECT region, SUM(amount_eur) FROM orders GROUP BY 1",
    "billing.xlsx": "SELECT segment, SUM(amount) FROM invoices JOIN customers USING (customer_id) GROUP BY 1",
}
_Used = tuple[float, float]


def measure() -> None:
    print("| File | Rows | Size | Reading | Stored | One query |\n|---|---|---|---|---|---|")
    for name, rows in (
        ("orders.csv", 50_000),
        ("orders.csv", 500_000),
        ("billing.xlsx", 10_000),
        ("billing.xlsx", 100_000),
    ):
        # A process starts with its parent's peak of memory as its own, so each step has a fresh parent.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
            saved = fresh.submit(_saved, name, rows).result()
            document, reading = fresh.submit(_read, name, saved).result()
            querying = fresh.submit(_query, document).result()
        stored = sum(map(len, document.rows.values()))
        cells = [name, f"{rows:,}", f"{len(saved) / 2**20:.1f} MB", _text(reading), f"{stored / 2**20:.1f} MB"]
        print(f"| {' | '.join(cells)} | {_text(querying)} |", flush=True)


def _saved(name: str, rows: int) -> bytes:
    """The workbook's rows include its 400 customers."""
    return (
        files.orders_csv(data.orders(rows)) if name == "orders.csv" else files.billing_xlsx(*data.invoices(rows - 400))
    )


def _read(name: str, saved: bytes) -> tuple[Document, _Used]:
    return asyncio.run(read_document(name, saved)), _used()


def _query(document: Document) -> _Used:
    async def run() -> None:
        ledger = InMemoryLedger()
        tables = catalogue([await keep_rows(document, ledger)])
        (outcome,) = await run_queries([_QUERIES[document.title]], tables, "", date.today(), ledger)
        if not isinstance(outcome, Result):
            raise RuntimeError(outcome.reason)

    asyncio.run(run())
    return _used()


def _used() -> _Used:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def _text(used: _Used) -> str:
    return f"{used[0]:.1f} s, {used[1]:.0f} MB"
