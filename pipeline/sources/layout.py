"""Finds the headings, tables, code and prose in light Markdown, as offsets, and leaves out menus and images."""

import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice, tee
from typing import Literal, NamedTuple, TypeVar

T = TypeVar("T")
Range = tuple[int, int]

SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Za-z]\.)(?<!\b(?:Mr|Ms|Dr|St|No|vs|al)\.)(?<!\b(?:Mrs|Inc|Fig|Jan|Feb|Aug|Oct|Nov|Dec)\.)"
    r"(?<!^\d\.)[\"'”’)]?\s++(?![a-z])|[。！？]++[”’」』）]*+",
    re.MULTILINE,
)
_LINE = re.compile(r"[^\r\n]+")
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?=[^`]*+$)|~{3,}+)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t\u00a0\u3000]++(?=\S)")
_UNDERLINE = re.compile(r"(?:={3,}+|-{3,}+)\s*+")
_TABLE_RULE = re.compile(r"(?=[^|]*+\|)(?=[^-]*+-)[\s|:-]++")
_TARGET = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_IMAGE = re.compile(rf"\[!\[[^\[\]\n]*+\]{_TARGET}\]{_TARGET}|!\[[^\[\]\n]*+\]{_TARGET}")
_LINK = re.compile(rf"\[([^\[\]\n]*+)\]{_TARGET}")
_LETTER = re.compile(r"[^\W\d_]")
_CONTENT = re.compile(r"[^\W_]")
_LONGEST_HEADING = 200
_LONGEST_MENU_ENTRY = 60


class Span(NamedTuple):
    form: Literal["heading", "prose", "header", "row", "code", "formula", "skipped"]
    start: int
    end: int
    level: int = 0


def spans(text: str, start: int, end: int, formulas: Iterable[Range] = ()) -> Iterator[Span]:
    """What `text[start:end]` consists of, in order: a span for each line, fenced block and formula."""
    ahead = deque(formulas)
    fenced = dict(fenced_blocks(text, start, end))
    in_table = False
    done = start
    for line, following in with_next(_lines(text, start, end)):
        if line.start() < done:
            continue
        while ahead and ahead[0][0] < line.start():
            ahead.popleft()
        below = following[0] if following and text[line.end() : following.start()] in ("\n", "\r\n", "\r") else ""
        was_in_table, in_table = in_table, False
        if line.start() in fenced:
            code, done = fenced[line.start()]
            yield code
        elif (heading := _HEADING.match(line[0])) and len(label(line[0])) <= _LONGEST_HEADING:
            yield Span("heading", line.start() + heading.end(), line.end(), len(heading[1]))
        elif "|" in line[0] and _TABLE_RULE.fullmatch(below):
            yield Span("header", *line.span())
            in_table, done = True, line.end() + len(below) + 1
        elif line[0].lstrip().startswith("|") or (was_in_table and "|" in line[0]):
            opens = not was_in_table and below.lstrip().startswith("|")
            yield Span("header" if opens else "row", *line.span())
            in_table = True
        elif ahead and ahead[0][0] < line.end():
            done = yield from _with_formulas(text, line.start(), end, ahead)
        elif _UNDERLINE.fullmatch(below) and len(line[0]) <= 80 and not line[0].rstrip().endswith((".", "。")):
            yield Span("heading", *line.span(), 1 if below[0] == "=" else 2)
            done = line.end() + len(below) + 1
        else:
            yield from _prose(text, *line.span())


def with_next(items: Iterable[T]) -> Iterator[tuple[T, T | None]]:
    """Each item with the one after it. A page can have a million lines, so they are never held in a list."""
    current, ahead = tee(items)
    return zip(current, chain(islice(ahead, 1, None), [None]), strict=False)


def label(markdown: str) -> str:
    """The words of a line without its links' targets, images and emphasis."""
    words = _LINK.sub(r"\1", _IMAGE.sub("", markdown)) if "](" in markdown else markdown
    words = words.replace("**", "").replace("\u200b", "")
    return " ".join(word for word in words.split() if word.strip("#¶"))


def _lines(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    return (line for line in _LINE.finditer(text, start, end) if not line[0].isspace())


def fenced_blocks(text: str, start: int, end: int) -> Iterator[tuple[int, tuple[Span, int]]]:
    """Where each block opens, with its code and where it has closed. A fence that is never closed is prose."""
    if text.find("```", start, end) < 0 and text.find("~~~", start, end) < 0:
        return
    opening, opener = None, ""
    for line in _lines(text, start, end):
        if fence := _FENCE.match(line[0]):
            if not opening:
                opening, opener = line, fence[1]
            elif fence[1].startswith(opener) and not line[0][fence.end() :].strip():
                yield opening.start(), (Span("code", opening.end(), line.start()), line.end())
                opening = None


def _with_formulas(text: str, start: int, end: int, ahead: deque[Range]) -> Generator[Span, None, int]:
    """A line's prose and formulas, up to the end of the line on which the last formula closes. Returns that end."""
    line_end = _line_end(text, start, end)
    while ahead and ahead[0][0] < line_end:
        first, last = ahead.popleft()
        yield from _prose(text, start, first)
        yield Span("formula", first, last)
        start = last
        if last > line_end:
            line_end = _line_end(text, last, end)
    yield from _prose(text, start, line_end)
    return line_end


def _line_end(text: str, start: int, end: int) -> int:
    rest = _LINE.match(text, start, end)
    return rest.end() if rest else start


def _prose(text: str, start: int, end: int) -> Iterator[Span]:
    line = text[start:end]
    if "](" in line:
        if _is_menu(line):
            yield Span("skipped", start, end)
            return
        for image in _IMAGE.finditer(text, start, end):
            if _CONTENT.search(text, start, image.start()):
                yield Span("prose", start, image.start())
            yield Span("skipped", *image.span())
            start = image.end()
    if _CONTENT.search(text, start, end):
        yield Span("prose", start, end)


def _is_menu(line: str) -> bool:
    line = _IMAGE.sub("", line)
    rest = _LINK.sub("", line)
    has_content = _LETTER.search(rest) or _CONTENT.search(rest.lstrip().lstrip("0123456789"))
    return not has_content and all(
        len(name.encode(errors="replace")) <= _LONGEST_MENU_ENTRY for name in _LINK.findall(line)
    )
