"""A passage as the reader of its page or file saw it. A page is stored as light Markdown, and most files are not."""

import re
from typing import assert_never

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pipeline.report.render.document import Code, Grid, Line, Prose, Span, text_of
from pipeline.report.render.text import one_line, printable
from pipeline.sources.formulas import written_formulas
from pipeline.values.source import Passage

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable(["code", "reference"])
# CommonMark leaves these in place beside Chinese punctuation, where the page had bold.
_BOLD = re.compile(r"\*\*(?=\S)([^*]+)(?<=\S)\*\*")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w+#-]*)[^`]*")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_BAR = re.compile(r"(?<!\\)\|")
_TIMES = re.compile(r"[0-9A-Za-z]\*\*?[0-9]|[0-9]\*[A-Za-z]")


def shown(passage: Passage) -> Prose | Grid | Code:
    if passage.form == "code":
        sample = Code(printable(passage.text), "") if passage.literal else code(passage.text)
        return Code(sample.text, sample.language or passage.language)
    if passage.form == "table" and passage.literal:
        return _literal_table(passage)
    if passage.form == "table" and (rows := cells(passage.text)):
        header = cells(passage.header)[:1]
        return Grid.padded(rows if rows[:1] == header else header + rows)
    return Prose(list(wording(passage.text, passage)), "quote")


def wording(text: str, passage: Passage) -> list[Span]:
    """The passage's prose, lead-in or headings."""
    if not passage.literal:
        return prose(text)
    lines = filter(None, map(str.strip, printable(text).split("\n")))
    return [span for line in lines for span in (Span("\n"), Span(line))][1:]


def as_plain_text(passage: Passage) -> str:
    """The passage after its lead-in, for a place that shows no formatting. Each cell follows its column's heading."""
    match body := shown(passage):
        case Prose():
            lines = [_words(body.line)]
        case Code():
            lines = [body.text]
        case Grid():
            names = list(map(_words, body.header))
            lines = [_row(names, list(map(_words, row))) for row in body.rows] or [_row(names, names)]
        case _:
            assert_never(body)
    return "\n".join(filter(None, [text_of(wording(passage.lead_in, passage)), *lines]))


def _words(line: Line) -> str:
    return "".join(piece.text for piece in line if isinstance(piece, Span))


def _row(names: list[str], values: list[str]) -> str:
    pairs = zip(names, values, strict=True)
    return " · ".join(value if name in ("", value) else f"{name}: {value}" for name, value in pairs if value)


def _literal_table(passage: Passage) -> Grid | Prose:
    """A row that was too long for one passage is quoted, since its parts would stand under the wrong headings."""
    rows = [_BAR.split(line) for line in printable(f"{passage.header}\n{passage.text}").strip().split("\n")]
    if any(row[0] or row[-1] or len(row) != len(rows[0]) for row in rows):
        return Prose(list(wording(passage.text.strip("| ").replace("\\|", "|"), passage)), "quote")
    return Grid.padded([[wording(cell.replace("\\|", "|"), passage) for cell in row[1:-1]] for row in rows])


def prose(markdown: str) -> list[Span]:
    """Its lines, with a line feed between them."""
    found: list[Span] = []
    for block in _MARKDOWN.parse(_with_formulas_as_code(printable(markdown))):
        if inline := [Span(block.content.rstrip())] if block.type == "fence" else _inline(block):
            found += [Span("\n"), *inline]
    return found[1:]


def _with_formulas_as_code(markdown: str) -> str:
    """Markdown would take a formula's backslashes, asterisks and underscores for its own."""
    for formula in reversed(list(written_formulas(markdown, 0, len(markdown)))):
        markdown = f"{markdown[: formula.start]}`` {one_line(formula.latex)} ``{markdown[formula.end :]}"
    return markdown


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
    tokens = block.children or []
    kept: list[bool] = []
    for at, token in enumerate(tokens):
        if token.type == "text":
            # An entity such as &#12; has only now become a character.
            found.append(Span(printable(_BOLD.sub(r"\1", token.content))))
        elif token.type == "code_inline":
            found.append(Span(token.content, "code"))
        elif token.markup in ("*", "**"):
            if token.nesting > 0:
                kept.append(_is_arithmetic(tokens, at))
            if kept[-1] if token.nesting > 0 else kept.pop():
                found.append(Span(token.markup))
        elif token.type.endswith("break"):
            found.append(Span("\n"))
    return [span for span in found if span.text]


def _is_arithmetic(tokens: list[Token], at: int) -> bool:
    """Markdown takes the asterisks of 600*800*2000 for emphasis, and without them the figures would run together."""
    return at > 0 and bool(
        _TIMES.fullmatch(tokens[at - 1].content[-1:] + tokens[at].markup + tokens[at + 1].content[:1])
    )
