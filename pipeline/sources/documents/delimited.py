"""CSV, whatever it is separated by."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from pipeline.sources.documents.limits import MAX_BYTES, MAX_CSV_ROWS, SPARE_ROWS
from pipeline.sources.documents.parts import Part, Refused
from pipeline.sources.documents.plain import decode
from pipeline.sources.documents.sheets import Sheet, sheet_parts

# On a tie the earlier wins: commas in a file of semicolons are decimal commas.
DELIMITERS = "\t;,|"
DECLARATION = re.compile(r'"?sep=(.)"?.*\n', re.IGNORECASE)
FENCED = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)
"""A table that was copied from a chat comes between fences, which are no rows of it."""
SAMPLE_CHARACTERS = 50_000


def read(data: bytes) -> Iterator[Part]:
    text = decode(data)
    if fenced := FENCED.fullmatch(text):
        text = fenced[1]
    csv.field_size_limit(2 * MAX_BYTES)
    if declared := DECLARATION.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(DELIMITERS, key=lambda each: _regularity(text[:SAMPLE_CHARACTERS], each))
    rows, filled = [], 0
    for row in _rows(f"{text}\n\n", delimiter):
        rows.append(row)
        if (filled := filled + any(row)) > MAX_CSV_ROWS * SPARE_ROWS:
            raise Refused("too_many_rows")
    # A quotation mark that is never closed swallows the rest of the file, our empty last line included.
    if rows[-1]:
        raise Refused("open_quote")
    yield from sheet_parts(Sheet("", rows, decimal_comma=delimiter == ";" or None), MAX_CSV_ROWS)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _regularity(text: str, delimiter: str) -> int:
    """How many rows the delimiter cuts into the same number of cells. `csv.Sniffer` is misled by title rows."""
    widths = Counter(len(row) for row in _rows(text, delimiter) if len(row) > 1)
    return max(widths.values(), default=0)
