"""A passage as a visitor to its page saw it, without the light Markdown that it is stored in."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pipeline.report.render.document import Code, Grid, Prose, Span
from pipeline.report.render.text import one_line, printable
from pipeline.values.source import Passage

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable(["code", "reference"])
# CommonMark leaves these in place beside Chinese punctuation, where the page had bold.
_BOLD = re.compile(r"\*\*(?=\S)([^*]+)(?<=\S)\*\*")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w+#-]*)[^`]*")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_BAR = re.compile(r"(?<!\\)\|")


def shown(passage: Passage) -> Prose | Grid | Code:
    if passage.form == "code":
        return code(passage.text)
    if passage.form == "table" and (rows := cells(passage.text)):
        header = cells(passage.header)[:1]
        return Grid.padded(rows if rows[:1] == header else header + rows)
    return Prose(list(prose(passage.text)), "quote")


def prose(markdown: str) -> list[Span]:
    """Its lines, with a line feed between them."""
    found: list[Span] = []
    for block in _MARKDOWN.parse(printable(markdown)):
        if inline := [Span(block.content.rstrip())] if block.type == "fence" else _inline(block):
            found += [Span("\n"), *inline]
    return found[1:]


def code(markdown: str) -> Code:
    lines = printable(markdown).strip("\n").split("\n")
    language = ""
    if opening := _FENCE.fullmatch(lines[0]):
        language = opening[2]
        closed = len(lines) > 1 and lines[-1].strip().startswith(opening[1])
        lines = lines[1:-1] if closed else lines[1:]
    return Code("\n".join(lines), language)


def cells(markdown: str) -> list[list[list[Span]]]:
    """The rows of a table, each a list of cells."""
    lines = [line.strip() for line in printable(markdown).split("\n") if line.strip() and not _RULE.fullmatch(line)]
    return [[_cell(cell) for cell in _BAR.split(re.sub(r"^\||(?<!\\)\|$", "", line))] for line in lines]


def _cell(markdown: str) -> list[Span]:
    return _inline(_MARKDOWN.parseInline(one_line(markdown.replace("\\|", "|").replace("<br>", " ")))[0])


def _inline(block: Token) -> list[Span]:
    found = []
    for token in block.children or []:
        if token.type == "text":
            # An entity such as &#12; has only now become a character.
            found.append(Span(printable(_BOLD.sub(r"\1", token.content))))
        elif token.type == "code_inline":
            found.append(Span(token.content, "code"))
        elif token.type.endswith("break"):
            found.append(Span("\n"))
    return [span for span in found if span.text]
