"""The rows of attached tables. The ledger holds them apart from their page, which every stage reads."""

import base64
import re
import unicodedata
import zlib
from collections.abc import Container

from pipeline.ledger import names
from pipeline.ledger.once import Ledger, keep
from pipeline.values.source import Page

_LONGEST_NAME = 40


class Document(Page):
    """A file as it was just read."""

    rows: dict[str, str] = {}
    """By the key of each of its tables: a packed SQLite database, whose one table is `data`."""


async def keep_rows(document: Document, ledger: Ledger) -> Page:
    """Stores the rows, and gives the page without them."""
    for key, packed in document.rows.items():
        await keep(ledger, names.table_rows(key), str, packed)
    return Page(**{name: getattr(document, name) for name in Page.model_fields})


async def recall_rows(key: str, ledger: Ledger) -> str:
    if (packed := await ledger.recall(names.table_rows(key), str)) is None:
        raise LookupError(f"The ledger has lost the rows of table {key}.")
    return packed


def pack(database: bytes) -> str:
    return base64.b64encode(zlib.compress(database, 1)).decode()


def unpack(packed: str) -> bytes:
    return zlib.decompress(base64.b64decode(packed))


def sql_name(text: str, otherwise: str, taken: Container[str]) -> str:
    """A name of letters, digits and underscores, so that nothing in a file can become part of a statement."""
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", text).lower())[:_LONGEST_NAME].strip("_") or otherwise
    stem = name = f"_{name}" if re.match(r"\d|sqlite_", name) else name
    number = 1
    while name in taken:
        name = f"{stem}_{(number := number + 1)}"
    return name


def written(value: object) -> str:
    """Without the noise that binary fractions leave in a sum."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    places = 4 if abs(value) < 1e9 else 2
    return f"{value + 0.0:.{places if abs(value) >= 0.1 else 10}f}".rstrip("0").rstrip(".")
