"""The attached tables in one SQLite database in memory, where a query can read them and do nothing else."""

import sqlite3
import time
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from pipeline.queries.messages import MAX_ROWS, BadQuery
from pipeline.sources.table_rows import unpack

FUNCTIONS = frozenset({
    "count", "sum", "total", "avg", "min", "max", "group_concat", "abs", "round", "floor", "ceil", "ceiling", "sqrt",
    "pow", "power", "ln", "exp", "coalesce", "ifnull", "nullif", "iif", "length", "lower", "upper", "trim", "ltrim",
    "rtrim", "substr", "substring", "instr", "replace", "like", "glob", "date", "time", "datetime", "julianday",
    "strftime", "row_number", "rank", "dense_rank", "ntile", "lag", "lead", "first_value", "last_value", "nth_value",
})  # fmt: skip
_LONGEST_VALUE = 4_000_000
_STEPS = 20_000


@dataclass(frozen=True)
class Selected:
    names: list[str]
    rows: list[tuple[object, ...]]
    count: int
    read: dict[str, list[str]]


class Database:
    def __init__(self, rows: Mapping[str, str]) -> None:
        """`rows` is by the name of each table, which `sql_name` made."""
        # A statement from the cache would not pass the authorizer again, which is how we learn what it reads.
        self._connection = connection = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
        self._read: dict[str, list[str]] = {}
        self._tables = set(rows)
        connection.execute("PRAGMA temp_store = MEMORY")
        for name, packed in rows.items():
            connection.execute("ATTACH ':memory:' AS incoming")
            connection.deserialize(unpack(packed), name="incoming")
            connection.execute(f'CREATE TABLE main."{name}" AS SELECT * FROM incoming.data')
            connection.execute("DETACH incoming")
        connection.execute("PRAGMA query_only = ON")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        connection.set_authorizer(self._authorize)

    def select(self, sql: str, seconds: float) -> Selected:
        """The first rows of the result, and how many there are. Raises `BadQuery`."""
        deadline, self._read = time.process_time() + seconds, {}
        self._connection.set_progress_handler(lambda: time.process_time() > deadline, _STEPS)
        try:
            cursor = self._connection.execute(sql)
            rows = list(islice(cursor, MAX_ROWS))
            count = len(rows) + sum(1 for _ in cursor)
        except MemoryError:
            raise BadQuery("It needs too much memory.") from None
        except (sqlite3.Error, ValueError) as error:
            if time.process_time() > deadline:
                raise BadQuery("It takes too long. Group before joining, and avoid correlated subqueries.") from None
            hint = " Only one SELECT over the tables is allowed, with no recursion." * ("authoriz" in str(error))
            raise BadQuery(f"{error}.{hint}") from None
        return Selected([column[0] for column in cursor.description or []], rows, count, self._read)

    def _authorize(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        table = (first or "").lower()
        if action == sqlite3.SQLITE_READ and table in self._tables:
            self._read.setdefault(table, []).append(second or "")
            return sqlite3.SQLITE_OK
        # COUNT(*) over a subquery or a WITH clause is announced as reading no column of it.
        is_count = action == sqlite3.SQLITE_READ and not second and not table.startswith(("sqlite_", "pragma_"))
        is_known = action == sqlite3.SQLITE_FUNCTION and second in FUNCTIONS
        return sqlite3.SQLITE_OK if is_count or is_known or action == sqlite3.SQLITE_SELECT else sqlite3.SQLITE_DENY
