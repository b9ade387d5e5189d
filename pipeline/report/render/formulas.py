"""LaTeX as a small tree that each writer typesets in its own terms.

Only the kinds listed here come out of it, with plain text at the leaves. So a page's formula cannot bring a link,
a style or markup into a report.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_LONGEST = 2000
_DEEPEST = 24
_MOST_ROWS = _MOST_COLUMNS = 30
# Macros can expand without end, and a comment would hide the rest of the line.
_REFUSED = re.compile(r"\\(?:[egx]?def|let|(?:re)?new[a-z]+|providecommand|DeclareMathOperator|href)\b|(?<!\\)%|&#")
# What is changed before latex2mathml sees it, none of which changes what the formula says.
_REWRITES = [
    (r"\\(?:label|tag\*?)\s*\{[^{}]*\}|\\(?:nonumber|notag)\b", ""),  # Equation numbers belong to the page.
    (r"(?<=\\\\)\[-?[\d.]+[a-z]{2}\]", ""),  # It would print the size of a line break.
    (r"(?<!\\)&[&\s]{0,40}(?=\\end\b)", ""),  # It would drop a last row that ends in an empty cell.
    (r"\\(begin|end)\s*\{(?:align|aligned|split)\}", r"\\\1{align*}"),  # It would number the lines, or not align them.
    (r"\\sim(?![A-Za-z])", " ∼ "),  # It would make a tilde, which is spaced wrongly.
]
_UNPRINTED = re.compile(
    r"\\begin\s*\{array\}\s*\{[^{}]*\}|\\(?:begin|end|(?:text)?color|hspace)\s*\{[^{}]*\}|\\(?:[A-Za-z]+|.)"
)
_CHARACTER = re.compile(r"&#x([0-9A-Fa-f]{4,5});")
ACCENTS = dict(zip("^~¯˙¨→ˇ˘´`˚", "\u0302\u0303\u0304\u0307\u0308\u20d7\u030c\u0306\u0301\u0300\u030a", strict=True))
"""Each accent as a character of its own, which browsers want, and as the combining one that Word wants."""
_BRACKETS = ("()", "[]", "{}", "||", "‖‖")
_ALPHABETS = {"script": "SCRIPT", "double-struck": "DOUBLE-STRUCK", "bold": "BOLD", "bold-italic": "BOLD ITALIC"}

Token = Literal["variable", "upright", "operator", "function", "text", "space"]
Structure = Literal[
    "row", "fraction", "stack", "root", "scripts", "limits", "accent", "over", "under", "fenced", "table"
]


@dataclass(frozen=True)
class Math:
    kind: Token | Structure
    text: str = ""
    """A token's characters; a space's width in ems; the mark of an accent, over or under; a table's alignment."""
    parts: tuple["Math", ...] = ()
    """Base, below and above for scripts and limits; body and index for a root; opening, body and closing if fenced."""


NOTHING = Math("row")


class _Unsupported(Exception):
    pass


@lru_cache(maxsize=256)
def parse(latex: str, *, display: bool = False) -> Math | None:
    """None for LaTeX that cannot be typeset faithfully, which is then shown as it was written."""
    braces = re.sub(r"\\.", "", latex)
    if not latex.strip() or len(latex) > _LONGEST or _REFUSED.search(latex) or braces.count("{") != braces.count("}"):
        return None
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    try:
        math = _node(convert_to_element(latex, display="block" if display else "inline"), 0)
    except Exception:  # latex2mathml's errors have no common class, and it also lets Python's own escape.
        return None
    # It can also leave out what it does not understand, without an error.
    is_whole = _letters(_UNPRINTED.sub("", latex)) <= _letters(_characters(math))
    return math if is_whole and extent(math) else None


def extent(math: Math) -> float:
    """Roughly how wide it is set, in letters."""
    widths = [extent(part) for part in math.parts]
    if math.kind in ("fraction", "stack", "limits", "table"):
        return max(widths)
    if math.kind == "scripts":
        return widths[0] + 0.75 * max(widths[1:])
    return sum(widths) if widths else len(math.text) * (1.4 if math.kind == "operator" else 1)


def _characters(math: Math) -> str:
    if math.parts:
        return "".join(map(_characters, math.parts))
    return "" if math.kind == "space" else math.text


def _letters(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def _node(element: Element, depth: int) -> Math:
    if depth > _DEEPEST:
        raise _Unsupported
    parts = tuple(_node(child, depth + 1) for child in element)
    match element.tag, parts:
        case "mi" | "mn" | "mo" | "mtext", ():
            return _token(element)
        case "mspace", ():
            width = re.fullmatch(r"(\d(?:\.\d+)?)em", element.get("width", ""))
            return Math("space", width[1]) if width else NOTHING
        case "math" | "mrow" | "mstyle" | "mtd", _:
            return _lines(list(zip(element, parts, strict=True)))
        case "menclose", _ if element.get("notation") == "box":
            return Math("row", parts=parts)
        case "mfrac", (_, _):
            return Math("stack" if element.get("linethickness") == "0" else "fraction", parts=parts)
        case "msqrt", _:
            return Math("root", parts=(Math("row", parts=parts), NOTHING))
        case "mroot", (_, _):
            return Math("root", parts=parts)
        case "mover", (base, mark) if mark.text in ACCENTS:
            return Math("accent", mark.text, (base,))
        case "mover" | "munder", (base, mark) if mark.text in ("―", "⏞", "⏟"):
            return Math("over" if element.tag == "mover" else "under", mark.text, (base,))
        case "msub" | "munder", (base, below):
            return _attached(element, base, below, NOTHING)
        case "msup" | "mover", (base, above):
            return _attached(element, base, NOTHING, above)
        case "msubsup" | "munderover", (base, below, above):
            return _attached(element, base, below, above)
        case "mtr", _:
            return Math("row", parts=parts)
        case "mtable", (_, *_) if all(row.tag == "mtr" for row in element):
            first = element.find("mtr/mtd[@columnalign]")
            return _table([row.parts for row in parts], "" if first is None else first.attrib["columnalign"])
    raise _Unsupported


def _token(element: Element) -> Math:
    text = _CHARACTER.sub(lambda found: chr(int(found[1], 16)), element.text or "")
    text = re.sub(r"\\([_%&#${}])", r"\1", text)
    # A command that latex2mathml does not know comes through as its name.
    if "\\" in text or not "".join(text.split()).isprintable() or (element.tag == "mi" and element.text == "&"):
        raise _Unsupported
    variant = element.get("mathvariant", "")
    if not text:
        return NOTHING
    if element.tag == "mtext":
        return Math("text", text)
    if variant in _ALPHABETS:
        return Math("upright", "".join(_styled(letter, _ALPHABETS[variant]) for letter in text))
    if element.tag == "mn" or (variant == "normal" and text.isalnum()):
        return Math("upright", text)
    if len(text) > 1:
        return Math("function" if text[0].isalpha() else "upright", text)
    return Math("variable", text) if text.isalpha() else Math("operator", text)


def _styled(character: str, alphabet: str) -> str:
    """Unicode's own letter for a bold or script one. A few, such as ℝ, are named without the word "mathematical"."""
    name = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    for candidate in (f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return character


def _attached(element: Element, base: Math, below: Math, above: Math) -> Math:
    return Math("scripts" if element.tag.startswith("ms") else "limits", parts=(base, below, above))


def _lines(children: list[tuple[Element, Math]]) -> Math:
    runs = groupby(children, lambda child: child[0].get("linebreak") == "newline")
    lines = [_row(list(run)) for is_break, run in runs if not is_break]
    return _table([(line,) for line in lines], "") if len(lines) > 1 else next(iter(lines), NOTHING)


def _row(children: list[tuple[Element, Math]]) -> Math:
    parts = [part for _, part in children]
    if children[0][0].get("form") == "prefix" and children[0][0].get("fence") == "true":
        closing = parts.pop() if children[-1][0].get("form") == "postfix" else NOTHING
        return Math("fenced", parts=(parts[0], Math("row", parts=tuple(parts[1:])), closing))
    row: list[Math] = []
    for part in parts:
        row.append(part)
        # latex2mathml leaves the brackets of a matrix or a binomial beside it.
        if len(row) > 2 and row[-2].kind in ("table", "stack") and row[-3].text + part.text in _BRACKETS:
            row[-3:] = [Math("fenced", parts=tuple(row[-3:]))]
        elif len(row) > 1 and row[-2].kind == part.kind == "upright":
            row[-2:] = [Math("upright", row[-2].text + part.text)]
    return row[0] if len(row) == 1 else Math("row", parts=tuple(row))


def _table(rows: list[tuple[Math, ...]], first_column: str) -> Math:
    """Its alignment is "left", "center", or "right" for columns that meet in pairs, as at an equals sign."""
    filled = [row for row in rows if any(cell != NOTHING for cell in row)]
    width = max(at + 1 for row in filled for at, cell in enumerate(row) if cell != NOTHING)
    if width > _MOST_COLUMNS or len(filled) > _MOST_ROWS:
        raise _Unsupported
    padded = tuple(Math("row", parts=(*row, *[NOTHING] * width)[:width]) for row in filled)
    return Math("table", first_column if first_column in ("left", "right") else "center", padded)
