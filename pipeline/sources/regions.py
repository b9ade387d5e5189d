"""The headings, tables, code and prose of a file, as its reader marked them. No sign in it is taken for markup."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from pipeline.sources.layout import Span
from pipeline.values.source import Region

_LINE = re.compile(r"^.*\S.*", re.MULTILINE)


def marked_spans(text: str, start: int, end: int, regions: list[Region]) -> Iterator[Span]:
    """What `text[start:end]` consists of, in order: a span for each line, and for each block of code."""
    first, last = (bisect_left(regions, offset, key=attrgetter("start")) for offset in (start, end))
    for region in regions[first:last]:
        yield from _prose(text, start, region.start)
        if region.form == "heading":
            level = text.index(" ", region.start) - region.start
            yield Span("heading", region.start + level + 1, region.end, level)
        elif region.form == "code":
            yield Span("code", text.index("\n", region.start), text.rindex("\n", region.start, region.end))
        else:
            header, _, *rows = _LINE.finditer(text, region.start, region.end)
            yield Span("header", *header.span())
            yield from (Span("row", *row.span()) for row in rows)
        start = region.end
    yield from _prose(text, start, end)


def _prose(text: str, start: int, end: int) -> Iterator[Span]:
    return (Span("prose", *line.span()) for line in _LINE.finditer(text, start, end))
