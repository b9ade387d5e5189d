"""What passes between the bot and the process that runs queries."""

from pipeline.values.tables import DataTable
from pipeline.values.value import Value

MAX_QUERY_CHARACTERS = 3_000
MAX_ROWS = 60
MAX_COLUMNS = 12
MAX_CELL_CHARACTERS = 400
MAX_RESULT_CHARACTERS = 4_000
MAX_SECONDS = 20
MAX_MEMORY = 2**30
MAX_AT_ONCE = 2


class BadQuery(Exception):
    """Its message is for the model, which may mend the query."""


class Order(Value):
    queries: list[str]
    tables: dict[str, DataTable]
    """By the name that queries use."""
    rows: dict[str, str]
    """By the same name, packed."""
    given: list[float | str]
    """The figures and dates that people wrote, and today's date."""
    seconds: float
    """For each query."""


class Output(Value):
    name: str
    unit: str
    heading: str | None
    """None if it holds the query's own words."""


class Result(Value):
    columns: list[Output]
    rows: list[list[str]]
    count: int
    """Of all its rows, of which `rows` may be only the first."""
    read: dict[str, list[str]]
    """The columns that the query read, by table."""


class Fault(Value):
    reason: str
