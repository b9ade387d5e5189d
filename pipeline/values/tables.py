"""The tables of attached files, and what a query computed from them."""

from typing import Literal

from pipeline.values.value import Value

RemarkKind = Literal[
    "unreadable", "day_first", "month_first", "decimal_point", "decimal_comma", "units", "maybe_total", "maybe_data",
    "ragged", "repeated", "filled", "cut", "empty", "total", "note", "spelling",
]  # fmt: skip
ColumnKind = Literal["text", "integer", "decimal", "date"]


class Remark(Value):
    """What reading a table left out, could not read or had to assume. It covers all rows, whatever is selected."""

    kind: RemarkKind
    count: int
    table: str = ""
    column: str = ""
    """Its heading. Empty if whole rows are meant."""
    rows: list[int] = []
    """The first few, numbered as a spreadsheet does."""
    examples: list[str] = []

    @property
    def is_doubt(self) -> bool:
        """Whether it could make a result wrong, so that the report's reader is told."""
        return self.kind not in ("empty", "total", "note", "spelling")


class Column(Value):
    name: str
    """As a query calls it."""
    heading: str
    kind: ColumnKind
    unit: str = ""
    """What its cells are written with, such as € or %."""
    distinct: int = 0
    values: list[str] = []
    """The commonest texts, or the least and the greatest number or date."""
    remarks: list[Remark] = []


class DataTable(Value):
    key: str
    """A digest of its rows, under which the ledger holds them."""
    sheet: str = ""
    titles: list[str] = []
    """The lines above its header."""
    count: int
    """Of its rows, less those that were left out."""
    columns: list[Column]
    remarks: list[Remark] = []


class TableRead(Value):
    name: str
    """As the query calls it."""
    file: str
    sheet: str = ""
    rows: int

    @property
    def label(self) -> str:
        return f"{self.file} ({self.sheet})" if self.sheet else self.file


class Computation(Value):
    """How a passage was computed."""

    query: str
    tables: list[TableRead]
    remarks: list[Remark] = []
    headings: list[str | None]
    """For each column of the result, the file's heading that gives its unit, if any. None marks a column that holds
    the query's own words, which are no evidence."""
    given: list[str] = []
    """What the files say around the result: titles, and the headings of the columns that were read."""
    periods: list[str] = []
    """Years, months and days within the years of those columns. A statement may name them."""
    cited_as: str
    """The id of the source that a report lists for it, which all results from the same files share."""
