"""Cuts a page into passages: the pieces that models read and statements cite.

Stored work names passages by id and finds them by cutting the stored page again, so what a format gives must never
change. Format 2 keeps formulas and lists whole and gives passages their lead-ins.
"""

import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import Literal, NamedTuple

from pipeline.sources.formulas import written_formulas
from pipeline.sources.identity import source_id
from pipeline.sources.layout import SENTENCE_END, Range, Span, label, spans, with_next
from pipeline.sources.lead_ins import Group, groups, last_sentence
from pipeline.sources.regions import marked_spans
from pipeline.sources.tokens import count_tokens
from pipeline.values.source import Locator, Page, Passage
from pipeline.values.value import digest

Form = Literal["prose", "table", "code"]
Format = Literal[1, 2]

_TOKENS: dict[Form, int] = {"prose": 110, "table": 200, "code": 2000}
"""A passage grows to about this size. Code is cut only where a small model could not be shown it whole."""
_LONGEST_HEADER = 1600
_FINER_BREAKS = (re.compile(r"[;；]\s*+"), re.compile(r",\s++|[，、]"), re.compile(r"\s++"))
_LANGUAGE = re.compile(r"\s*+[`~]{3,}+ ?([A-Za-z][A-Za-z0-9+#-]{0,19})")
_ELISION = re.compile(r"\[(?:\.\.\.|…)\]")


class _Piece(NamedTuple):
    form: Form
    extent: Range
    headings: list[str]
    header: str
    lead_in: str
    language: str = ""


def cut(page: Page, format: Format = 2) -> list[Passage]:
    """The page's passages, in order. Text that the page repeats in the same setting is given once."""
    source = source_id(page)
    passages: dict[str, Passage] = {}
    for start, end, locator in _stretches(page):
        for form, (first, last), headings, header, lead_in, language in _pieces(page, start, end, format):
            text = page.text[first:last].rstrip().lstrip("\r\n") if form == "code" else page.text[first:last].strip()
            if not text:
                continue
            setting = [header, *(locator.names if locator else [""]), *headings, *([lead_in] if lead_in else [])]
            name = digest(source, text, *setting, length=8)
            passages[name] = Passage(
                id=name,
                source=source,
                text=text,
                form=form,
                headings=headings,
                header=header,
                lead_in=lead_in,
                language=language,
                locator=locator,
                literal=page.regions is not None,
                computation=page.computation,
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


def _spans(page: Page, start: int, end: int, format: Format) -> Iterator[Span]:
    if page.regions is not None:
        return marked_spans(page.text, start, end, page.regions)
    formulas = [(each.start, each.end) for each in written_formulas(page.text, start, end)] if format > 1 else []
    return spans(page.text, start, end, formulas)


def _pieces(page: Page, start: int, end: int, format: Format) -> Iterator[_Piece]:
    if page.computation:
        # A result is never cut, since a rank or a share means little without the other rows.
        header, rule, _ = page.text.split("\n", 2)
        yield _Piece("table", (len(header) + len(rule) + 2, end), [], header, "")
        return
    text, found = page.text, _with_bare_labels_as_text(_spans(page, start, end, format))
    path: list[tuple[int, str]] = []
    header = lead_in = ""
    for form, group in groupby(_with_previous(text, found), key=lambda pair: pair[1].form.replace("formula", "prose")):
        pairs = iter(group)
        before, first = next(pairs)
        run = chain([first], (span for _, span in pairs))
        headings = [name for _, name in path if name]
        if not header:
            lead_in = last_sentence(text, before) if format > 1 and before and before.form == "prose" else ""
        if form == "heading":
            for span in run:
                heading = label(_of(text, span)) if page.regions is None else _of(text, span)
                path = [*(above for above in path if above[0] < span.level), (span.level, heading)]
        elif form == "code":
            for span in run:
                fence = _LANGUAGE.match(text, text.rfind("\n", 0, span.start) + 1, span.start)
                language = fence[1] if fence else ""
                yield from (_Piece("code", piece, headings, "", lead_in, language) for piece in _code(text, span))
                lead_in = ""
        elif form == "row":
            yield from (_Piece("table", piece, headings, header, lead_in) for piece in _rows(text, run))
        elif form == "prose":
            yield from (_Piece("prose", piece, headings, "", carried) for piece, carried in _prose(text, run, format))
        header = _of(text, first).strip()[:_LONGEST_HEADER] if form == "header" else ""


def _with_previous(text: str, found: Iterator[Span]) -> Iterator[tuple[Span | None, Span]]:
    """Each span with the last one before it that was not skipped. The lines of a wrapped sentence count as one."""
    previous = None
    for span in found:
        yield previous, span
        if previous and _is_wrapped(text, previous, span):
            previous = Span("prose", previous.start, span.end)
        elif span.form != "skipped":
            previous = span


def _is_wrapped(text: str, line: Span, following: Span) -> bool:
    """A line that opens in lower case goes on with the sentence of the line before it."""
    is_adjacent = line.form == following.form == "prose" and following.start - line.end <= 2
    return is_adjacent and text[following.start].islower()


def _with_bare_labels_as_text(found: Iterator[Span]) -> Iterator[Span]:
    """A heading or table header with nothing under it would be in no passage, and on a price list it is the price."""
    for span, following in with_next(found):
        if span.form == "heading" and (not following or 0 < following.level <= span.level):
            yield from (span._replace(form="skipped"), span._replace(form="prose"))
        elif span.form == "header" and (not following or following.form != "row"):
            yield from (span._replace(form="skipped"), span._replace(form="row"))
        else:
            yield span


def _prose(text: str, lines: Iterator[Span], format: Format) -> Iterator[tuple[Range, str]]:
    """The extent of each passage of consecutive lines, with its lead-in."""
    sentences = _sentences(text, lines)
    parts = groups(text, sentences) if format > 1 else (Group(span.start, span.end) for span in sentences)
    for lead_in, run in groupby(parts, key=lambda group: group.lead_in):
        for piece in _packed(text, ((group.start, group.end) for group in run), _TOKENS["prose"]):
            yield piece, lead_in


def _sentences(text: str, lines: Iterator[Span]) -> Iterator[Span]:
    """Formulas, short lines, and the sentences of long ones."""
    start = None
    for line, following in with_next(lines):
        if line.form == "formula":
            yield line
            continue
        start = line.start if start is None else start
        if following and _is_wrapped(text, line, following):
            continue
        if count_tokens(text[start : line.end]) <= _TOKENS["prose"]:
            yield Span("prose", start, line.end)
        else:
            for first, last in _split(text, start, line.end, SENTENCE_END):
                yield from (Span("prose", *part) for part in _fitted(text, first, last, 2 * _TOKENS["prose"]))
        start = None


def _rows(text: str, lines: Iterator[Span]) -> Iterator[Range]:
    rows = (piece for line in lines for piece in _fitted(text, line.start, line.end, 3 * _TOKENS["table"]))
    return _packed(text, rows, _TOKENS["table"])


def _code(text: str, block: Span) -> Iterator[Range]:
    lines = _split(text, block.start, block.end, re.compile("\n"))
    return _packed(text, (piece for line in lines for piece in _fitted(text, *line, _TOKENS["code"])), _TOKENS["code"])


def _fitted(text: str, start: int, end: int, limit: int, depth: int = 0) -> Iterator[Range]:
    """The range itself or, if it is over the limit, its parts between the strongest breaks that it has."""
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
    """Neighbouring ranges joined up to the limit. A few words, such as a label, stay with what follows it."""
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
