"""Finds the display formulas in a page's text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.sources.layout import fenced_blocks

_LONGEST = 2000
_OPENING = re.compile(r"\$(?:\$|[ \t]*+\r?\n)|\\(?:\[|begin\{)")
_INLINE_CODE = r"(?<!`)(?P<ticks>`{1,3}+)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
# A dollar sign may stand in a formula only if it is escaped or inside \text.
_LATEX = rf"(?:\\text\{{[^{{}}`]{{0,200}}+\}}|\\[^\[\]]|[^\\$`]){{1,{_LONGEST}}}"
_FORMULA = re.compile(
    rf"{_INLINE_CODE}"
    rf"|(?<![\\$])\$\$(?P<dollars>{_LATEX}+)\$\$(?!\$)"
    rf"|^\$[ \t]*+\r?\n(?P<lines>{_LATEX}+)(?<=\n)\$[ \t\r]*+$"
    rf"|(?<!\\)\\\[(?P<brackets>{_LATEX}+)\\\]"
    rf"|\\begin\{{(?P<name>(?:equation|displaymath|align|alignat|eqnarray|gather|multline)\*?)\}}"
    rf"(?P<body>(?:(?!\\(?:begin|end)\{{(?P=name)\}})[^`]){{1,{_LONGEST}}}+)\\end\{{(?P=name)\}}",
    re.MULTILINE,
)
_CLEARLY_LATEX = re.compile(r"\\[A-Za-z]{2}|\^|_\{")
_OPERATOR = re.compile(r"[=<>+_]")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*+\n")
_PROGRAM_OR_PROSE = re.compile(r"[;\"。]|(?:\b[A-Za-z]{2,20}+ ){3}[A-Za-z]{2}")


class WrittenFormula(NamedTuple):
    start: int
    end: int
    """The extent includes the delimiters."""
    latex: str


def formulas_in(text: str) -> list[str]:
    """The LaTeX of each display formula, as an exact substring without its delimiters.

    An environment of several lines, such as `align`, keeps its `\\begin` and `\\end`, since its `&` and `\\\\` are
    not valid without them.
    """
    return [formula.latex for formula in written_formulas(text, 0, len(text))]


def written_formulas(text: str, start: int, end: int) -> Iterator[WrittenFormula]:
    """The display formulas of `text[start:end]` that are outside code, in order."""
    if not _OPENING.search(text, start, end):
        return
    for opening, (_, closed) in fenced_blocks(text, start, end):
        yield from _between_fences(text, start, opening)
        start = closed
    yield from _between_fences(text, start, end)


def _between_fences(text: str, start: int, end: int) -> Iterator[WrittenFormula]:
    while found := _FORMULA.search(text, start, end):
        latex = _latex(found)
        if latex:
            yield WrittenFormula(*found.span(), latex)
        # What seemed to close a false formula may open a true one.
        start = found.end() if latex or found["ticks"] else found.start() + 2


def _latex(found: re.Match[str]) -> str:
    """Empty if the delimiters were something else: a shell's `$$`, a price class, or Markdown's escaped `\\[1\\]`."""
    inside = found["dollars"] or found["lines"] or found["brackets"] or found["body"] or ""
    latex = inside.strip()
    if not latex or len(latex) > _LONGEST:
        return ""
    if found["name"]:
        return latex if found["name"].startswith(("equation", "displaymath")) else found[0]
    if _PARAGRAPH_BREAK.search(latex):
        return ""
    if _CLEARLY_LATEX.search(latex):
        return latex
    is_set_off = found["dollars"] or (found["brackets"] and inside != latex)
    return latex if is_set_off and _OPERATOR.search(latex) and not _PROGRAM_OR_PROSE.search(latex) else ""
