"""What prompts say about attached tables, and about the passages that were computed from them."""

from collections.abc import Mapping

from pipeline.queries.catalogue import Attached
from pipeline.report.remarks import remark_text
from pipeline.sources.tokens import count_tokens
from pipeline.values.source import Passage
from pipeline.values.tables import Column

Line = Mapping[str, object]
_VALUES = (30, 8, 2, 0)


def overview(tables: Mapping[str, Attached]) -> list[str]:
    """For planning: what each sheet holds."""
    return [
        f"{' '.join([file.title, table.sheet]).strip()}, {table.count:,} rows, can be computed over: "
        + ", ".join(dict.fromkeys(column.heading or column.name for column in table.columns))
        for file, table in tables.values()
    ]


def table_lines(tables: Mapping[str, Attached], tokens: int) -> list[Line]:
    """For writing queries. Where room is short, columns show fewer of their values, and then the last tables go."""
    for values in _VALUES:
        lines = [_table_line(name, each, values) for name, each in tables.items()]
        if count_tokens(str(lines)) <= tokens:
            return lines
    kept = []
    for line in lines:
        if (size := count_tokens(str(line))) <= tokens:
            kept.append(line)
            tokens -= size
    return kept


def computation_line(passage: Passage) -> Line:
    if not (computation := passage.computation):
        return {}
    return {
        "query": computation.query,
        "over": [f"{table.name}: {table.label}, {table.rows:,} rows" for table in computation.tables],
        "file_says": computation.given,
        "label_columns": [at for at, heading in enumerate(computation.headings, 1) if heading is None],
        "remarks": [remark_text(remark, "en") for remark in computation.remarks],
    }


def _table_line(name: str, attached: Attached, values: int) -> Line:
    file, table = attached
    return {
        "table": name,
        "file": file.title,
        "sheet": table.sheet,
        "titles": table.titles[:3],
        "rows": table.count,
        "columns": [_column(column, values) for column in table.columns],
        "remarks": [remark_text(each.model_copy(update={"table": name}), "en") for each in table.remarks if values],
    }


def _column(column: Column, values: int) -> Line:
    if not values:
        return {column.name: column.kind}
    is_all = column.distinct <= min(values, len(column.values))
    line = {
        "name": column.name,
        "heading": column.heading.lower() != column.name and column.heading,
        "type": column.kind,
        "unit": column.unit,
        "distinct": column.distinct,
        "range" if column.kind != "text" else "values" if is_all else "commonest": column.values[:values],
        "nulls": sum(each.count for each in column.remarks if each.kind in ("unreadable", "empty")),
        "mixed_units": [example for each in column.remarks if each.kind == "units" for example in each.examples],
    }
    return {key: value for key, value in line.items() if value}
