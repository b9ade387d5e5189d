"""What each reader gives, and how that becomes a page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import assert_never

from pipeline.sources.documents.limits import MAX_CHARACTERS, Cause
from pipeline.sources.table_rows import Document
from pipeline.values.source import Locator, Mark, Region
from pipeline.values.tables import DataTable

TERMINAL_CODE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0-B])"
"""What a program prints to set a colour, move the cursor or make a link."""
INVISIBLE = re.compile(f"{TERMINAL_CODE}|[\0-\x08\x0e-\x1b\x7f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
"""Raised digits stay raised: 10 to the 6th, or 10 with footnote 6, must not read as 106."""
LONGEST_HEADING = 200
"""A heading is repeated with each passage under it."""


@dataclass(frozen=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Code:
    text: str
    language: str = ""


@dataclass(frozen=True)
class Markdown:
    """The whole of a Markdown file: the only text whose signs are read as markup."""

    text: str


@dataclass(frozen=True)
class Rows:
    """A table to query. It adds nothing to the text."""

    table: DataTable
    packed: str


Block = str | Heading | Table
"""A string is a paragraph."""
Part = Block | Code | Markdown | Locator | Rows
"""A locator gives the place of the blocks that follow it."""


class Refused(Exception):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


def check_length(characters: int) -> None:
    """A file is read whole or not at all: what was cut off could contradict the rest."""
    if characters > MAX_CHARACTERS:
        raise Refused("too_long")


def one_line(text: str) -> str:
    return " ".join(INVISIBLE.sub("", text).split())


def assemble(parts: Iterable[Part]) -> Document:
    texts: list[str] = []
    marks: list[Mark] = []
    regions: list[Region] = []
    tables: list[Rows] = []
    offset, locator, is_markdown = 0, None, False
    for part in parts:
        if isinstance(part, Locator):
            locator = part
            continue
        if isinstance(part, Rows):
            tables.append(part)
            continue
        if isinstance(part, Heading) and not 0 < len(one_line(part.text)) <= LONGEST_HEADING:
            part = part.text
        if not (text := _written(part)):
            continue
        end = offset + len(text)
        check_length(end)
        if locator:
            marks.append(Mark(offset=offset, locator=locator))
        if isinstance(part, Heading | Table):
            regions.append(Region(form="heading" if isinstance(part, Heading) else "table", start=offset, end=end))
        elif isinstance(part, Code):
            regions.append(Region(form="code", start=offset, end=end))
        texts.append(text)
        offset, locator, is_markdown = end + len("\n\n"), None, isinstance(part, Markdown)
    if not texts:
        raise Refused("empty")
    return Document(
        url="",
        title="",
        text="\n\n".join(texts),
        marks=marks,
        regions=None if is_markdown else regions,
        tables=[each.table for each in tables],
        rows={each.table.key: each.packed for each in tables},
    )


def _written(part: Block | Code | Markdown) -> str:
    """Headings, tables and code are written as in Markdown, which is how models read them best."""
    match part:
        case str():
            return "\n".join(INVISIBLE.sub("", part).splitlines()).strip()
        case Markdown():
            return _written(part.text)
        case Code():
            lines = "\n".join(INVISIBLE.sub("", part.text).splitlines()).rstrip().lstrip("\n")
            return f"```{part.language}\n{lines}\n```" if lines else ""
        case Heading():
            return f"{'#' * part.level} {one_line(part.text)}"
        case Table():
            width = max(map(len, [part.header, *part.rows]))
            check_length(width * len(part.rows))
            return "\n".join(_line(row, width) for row in [part.header, ["---"] * width, *part.rows])
        case _:
            assert_never(part)


def _line(row: list[str], width: int) -> str:
    cells = [cell.replace("|", r"\|") for cell in row] + [""] * (width - len(row))
    return f"| {' | '.join(cells)} |"
