"""Reads tables and queries them, without the processes that take longer."""

from pipeline.queries.catalogue import catalogue
from pipeline.queries.evidence import result_page
from pipeline.queries.messages import Fault, Order
from pipeline.queries.worker import outcomes
from pipeline.sources.passages import cut
from tests.pipeline.sources.documents.files import read


def document(data, name="t.csv"):
    return read(name, data.encode() if isinstance(data, str) else data).model_copy(update={"title": name})


def run(sql, *documents, given=(), seconds=5):
    """The result as a passage, or the reason why there is none."""
    tables = catalogue(documents)
    rows = {name: each.file.rows[each.table.key] for name, each in tables.items()}
    named = {name: each.table for name, each in tables.items()}
    (outcome,) = outcomes(Order(queries=[sql], tables=named, rows=rows, given=list(given), seconds=seconds))
    if isinstance(outcome, Fault):
        return outcome.reason
    (passage,) = cut(result_page(sql, outcome, tables))
    return passage


def cells(passage):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in passage.text.split("\n")]


def remarks(passage):
    return {remark.kind: remark.count for remark in passage.computation.remarks}
