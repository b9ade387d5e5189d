"""Makes a page of a query's result, with all that a reader needs in order to trust it."""

import re
from collections.abc import Iterator, Mapping

from pipeline.queries.catalogue import Attached
from pipeline.queries.messages import Result
from pipeline.sources.documents.parts import Table, assemble, one_line
from pipeline.sources.identity import source_id
from pipeline.values.source import Locator, Page
from pipeline.values.tables import Column, Computation, Remark, TableRead
from pipeline.values.value import digest

_PERIOD = re.compile(r"(?<![\d.])(?:19|20)\d\d(?:-\d\d){0,2}(?![\d.])")
_FEW_YEARS = 3


def result_page(sql: str, result: Result, tables: Mapping[str, Attached]) -> Page:
    reads = [
        TableRead(
            name=name, file=tables[name].file.title, sheet=tables[name].table.sheet, rows=tables[name].table.count
        )
        for name in sorted(result.read, key=list(tables).index)
    ]
    remarks, given, periods = [], [], []
    for each in reads:
        table = tables[each.name].table
        columns = [column for column in table.columns if column.name in result.read[each.name]]
        own = [*table.remarks, *(remark for column in columns for remark in column.remarks)]
        remarks += [remark.model_copy(update={"table": each.label}) for remark in own]
        given += [*table.titles, *map(_described, columns)]
        periods += [period for column in columns for period in _periods(sql, column)]
    if result.count > len(result.rows):
        remarks.append(Remark(kind="cut", count=result.count - len(result.rows), table=reads[0].label))
    files = {source_id(tables[each.name].file): each.file for each in reads}
    computation = Computation(
        query=sql,
        tables=reads,
        remarks=remarks,
        headings=[column.heading for column in result.columns],
        given=list(dict.fromkeys(filter(None, given))),
        periods=list(dict.fromkeys(periods)),
        cited_as=digest(*files, length=8) if len(files) > 1 else next(iter(files)),
    )
    sheets = tuple(dict.fromkeys(each.sheet for each in reads if each.sheet))
    header = [one_line(column.name) for column in result.columns]
    body = Table(header, [list(map(one_line, row)) for row in result.rows])
    page = assemble([Locator(unit="sheet", name=sheets[0], further=sheets[1:]), body] if sheets else [body])
    return page.model_copy(update={"via": "query", "title": " + ".join(files.values()), "computation": computation})


def _described(column: Column) -> str:
    return f"{column.heading}: {' to '.join(column.values)}" if column.kind == "date" else column.heading


def _periods(sql: str, column: Column) -> Iterator[str]:
    """The years and days that the query names, if the column reaches them, and the months of those years.

    A query may name a month without its year, so a column of only a few years gives the months of them all.
    """
    span = [found[0][:4] for value in column.values if (found := _PERIOD.match(value))]
    if not span or len(span) < len(column.values):
        return
    years = range(int(min(span)), int(max(span)) + 1)
    named = [period for period in _PERIOD.findall(sql) if int(period[:4]) in years]
    yield from named
    if column.kind == "date":
        for year in years if len(years) <= _FEW_YEARS else {int(period[:4]): None for period in named}:
            yield from (f"{year}-{month:02}" for month in range(1, 13))
