"""A session's tables, under the names that queries use."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from pipeline.sources.table_rows import sql_name
from pipeline.values.outline import Scope
from pipeline.values.source import Page
from pipeline.values.tables import DataTable


class Attached(NamedTuple):
    file: Page
    table: DataTable


def catalogue(materials: Iterable[Page]) -> dict[str, Attached]:
    """A table is named after its sheet, or after its file if that has no other."""
    tables: dict[str, Attached] = {}
    for file in materials:
        for table in file.tables:
            name = table.sheet if table.sheet and len(file.tables) > 1 else PurePath(file.title).stem
            tables[sql_name(name, "data", tables)] = Attached(file, table)
    return tables


def tables_in_use(materials: Iterable[Page], scope: Scope) -> dict[str, Attached]:
    """A table keeps its name when another file is ruled out."""
    return {name: it for name, it in catalogue(materials).items() if scope.uses("file", it.file.title)}
