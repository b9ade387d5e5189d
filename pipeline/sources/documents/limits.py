"""Which files are read, within what limits, and why one may not be."""

from pathlib import PurePath
from typing import Literal

Cause = Literal[
    "unsupported",
    "old_format",
    "too_large",
    "too_long",
    "too_many_rows",
    "too_complex",
    "too_slow",
    "scanned",
    "pictures",
    "page_shell",
    "page_as_xls",
    "text_as_xls",
    "encrypted",
    "damaged",
    "not_text",
    "open_quote",
    "uncalculated",
    "empty",
]

MAX_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_CHARACTERS = 2_000_000
MAX_PAGES = 1_000
MAX_MEMORY = 2**30
MAX_SECONDS = 30
MAX_AT_ONCE = 2

MAX_CSV_ROWS = 500_000
MAX_WORKBOOK_ROWS = 100_000
SPARE_ROWS = 1.05
"""Headers and totals do not count. A file with more than this share of the limit is refused before they are sought."""
MAX_CELLS = 20_000_000
MAX_COLUMNS = 500
"""A wider table is read as text alone."""
MAX_UNPACKED_WORKBOOK_BYTES = 250 * 2**20
MAX_TABLE_MEMORY = 2 * 2**30
MAX_TABLE_SECONDS = 120
TABLE_READERS = {"delimited", "workbook", "old_workbook"}

READERS = {
    ".pdf": "pdf",
    ".docx": "word",
    ".xlsx": "workbook",
    ".xls": "old_workbook",
    ".pptx": "slides",
    ".html": "html",
    ".htm": "html",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
    ".log": "plain",
}
"""The module of this package whose `read` takes each kind of file."""
OLD_FORMATS = {".doc", ".ppt", ".pps"}


class UnreadableFile(Exception):
    def __init__(self, name: str, cause: Cause) -> None:
        super().__init__(f"{name}: {cause}")
        self.name = name
        self.cause = cause


def reader_of(name: str) -> str:
    """Raises `UnreadableFile` for a kind of file that is not read."""
    ending = PurePath(name.strip()).suffix.lower()
    if ending not in READERS:
        raise UnreadableFile(name, "old_format" if ending in OLD_FORMATS else "unsupported")
    return READERS[ending]
