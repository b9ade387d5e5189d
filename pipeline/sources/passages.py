"""Cuts a page into passages: the pieces that models read and statements cite."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import Literal

from pipeline.sources.identity import source_id
from pipeline.sources.layout import Span, label, spans, with_next
from pipeline.sources.tokens import count_tokens
from pipeline.values.source import Locator, Page, Passage
from pipeline.values.value import digest

Form = Literal["prose", "table", "code"]
Range = tuple[int, int]

_TOKENS: dict[Form, int] = {"prose": 110, "table": 200, "code": 2000}
"""A passage grows to about this size. Code is cut only where a small model could not be shown it whole."""
_LONGEST_HEADER = 1600
_SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Za-z]\.)(?<!\b(?:Mr|Ms|Dr|St|No|vs|al)\.)(?<!\b(?:Mrs|Inc|Fig|Jan|Feb|Aug|Oct|Nov|Dec)\.)"
    r"(?<!^\d\.)[\"'”’)]?\s++(?![a-z])|[。！？]++[”’」』）]*+",
    re.MULTILINE,
)
_FINER_BREAKS = (re.compile(r"[;；]\s*+"), re.compile(r",\s++|[，、]"), re.compile(r"\s++"))
_ELISION = re.compile(r"\[(?:\.\.\.|…)\]")


def cut(page: Page) -> list[Passage]:
    """The page's passages, in order. Text that the page repeats in the same setting is given once."""
    source = source_id(page)
    passages: dict[str, Passage] = {}
    for start, end, locator in _stretches(page):
        for form, headings, header, (first, last) in _pieces(page.text, start, end):
            text = page.text[first:last].rstrip().lstrip("\r\n") if form == "code" else page.text[first:last].strip()
            if not text:
                continue
            name = digest(source, text, header, locator.name if locator else "", *headings, length=8)
            passages[name] = Passage(
                id=name, source=source, text=text, form=form, headings=headings, header=header, locator=locator
            )
    return list(passages.values())


def _stretches(page: Page) -> Iterator[tuple[int, int, Locator | None]]:
    """The parts of the text that no passage may run out of."""
    marks = sorted(page.marks, key=lambda mark: mark.offset)
    edges = pairwise([0, *(mark.offset for mark in marks), len(page.text)])
    for (start, end), locator in zip(edges, [None, *(mark.locator for mark in marks)], strict=True):
        if page.excerpt_only:
            for elision in _ELISION.finditer(page.text, start, end):
                yield start, elision.start(), locator
                start = elision.end()
        yield start, end, locator


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[Form, list[str], str, Range]]:
    path: list[tuple[int, str]] = []
    header = ""
    for form, group in groupby(_with_idle_labels_as_text(spans(text, start, end)), key=lambda span: span.form):
        run = iter(group)
        headings = [name for _, name in path if name]
        if form == "heading":
            for span in run:
                path = [*(above for above in path if above[0] < span.level), (span.level, label(_of(text, span)))]
        elif form == "code":
            for span in run:
                yield from (("code", headings, "", piece) for piece in _code(text, span))
        elif form == "row":
            rows = (piece for span in run for piece in _fitted(text, span.start, span.end, 3 * _TOKENS["table"]))
            yield from (("table", headings, header, piece) for piece in _packed(text, rows, _TOKENS["table"]))
        elif form == "prose":
            yield from (("prose", headings, "", piece) for piece in _packed(text, _sentences(text, run), _TOKENS[form]))
        header = _of(text, next(run)).strip()[:_LONGEST_HEADER] if form == "header" else ""


def _with_idle_labels_as_text(found: Iterator[Span]) -> Iterator[Span]:
    """A heading or table header with nothing under it would be in no passage, and on a price list it is the price."""
    for span, following in with_next(found):
        if span.form == "heading" and (not following or 0 < following.level <= span.level):
            yield from (span._replace(form="furniture"), span._replace(form="prose"))
        elif span.form == "header" and (not following or following.form != "row"):
            yield from (span._replace(form="furniture"), span._replace(form="row"))
        else:
            yield span


def _sentences(text: str, lines: Iterator[Span]) -> Iterator[Range]:
    """The sentences of consecutive lines. A line that opens in lower case goes on with a wrapped sentence."""
    start = None
    for line, following in with_next(lines):
        start = line.start if start is None else start
        if following and following.start - line.end <= 2 and text[following.start].islower():
            continue
        if count_tokens(text[start : line.end]) <= _TOKENS["prose"]:
            yield start, line.end
        else:
            for first, last in _split(text, start, line.end, _SENTENCE_END):
                yield from _fitted(text, first, last, 2 * _TOKENS["prose"])
        start = None


def _code(text: str, block: Span) -> Iterator[Range]:
    lines = _split(text, block.start, block.end, re.compile("\n"))
    return _packed(text, (piece for line in lines for piece in _fitted(text, *line, _TOKENS["code"])), _TOKENS["code"])


def _fitted(text: str, start: int, end: int, limit: int, depth: int = 0) -> Iterator[Range]:
    """The range itself or, if it is over the limit, its parts between the weightiest breaks that it has."""
    if end - start <= limit // 2 or count_tokens(text[start:end]) <= limit:
        yield start, end
    elif depth < len(_FINER_BREAKS):
        for first, last in _split(text, start, end, _FINER_BREAKS[depth]):
            yield from _fitted(text, first, last, limit, depth + 1)
    else:
        yield from pairwise([*range(start, end, limit // 2), end])


def _split(text: str, start: int, end: int, breaks: re.Pattern[str]) -> Iterator[Range]:
    return pairwise(chain([start], (at.end() for at in breaks.finditer(text, start, end) if at.end() < end), [end]))


def _packed(text: str, ranges: Iterator[Range], limit: int) -> Iterator[Range]:
    """Neighbouring ranges joined up to the limit. A mere label stays with what follows it."""
    start = end = size = 0
    for first, last in ranges:
        tokens = count_tokens(text[end if size else first : last])
        if size + tokens > limit and (size > limit // 5 or tokens > 3 * limit) and size:
            yield start, end
            size, tokens = 0, count_tokens(text[first:last])
        start, end, size = start if size else first, last, size + tokens
    if size:
        yield start, end


def _of(text: str, span: Span) -> str:
    return text[span.start : span.end]
