"""A report laid out: numbered, labelled and cited, with nothing left for a writer to decide but its looks.

Every string is plain text without control characters, and every `url` is http(s) or empty.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from typing import Literal, get_args

from pipeline.report.render.formulas import Math
from pipeline.values.check import Result

RESULTS = get_args(Result)


@dataclass(frozen=True)
class Span:
    text: str
    style: Literal["plain", "code", "math", "gap", "analysis", "disputed"] | Result = "plain"
    """The text of "math" is LaTeX that `formulas.parse` accepts. A `Result` is the mark on a checked sentence."""
    strong: bool = False


@dataclass(frozen=True)
class Reference:
    """One source within a citation, which reads `{before}{name} [{number}]{detail}`."""

    number: int
    name: str
    """Empty for a web page in a table cell, or after another page of its site."""
    detail: str
    url: str
    passages: list[str]
    """The anchors of the `Evidence` behind it."""
    anchor: str
    """Its own, to which that evidence leads back."""
    before: str = ""


@dataclass(frozen=True)
class Cited:
    """Neighbouring statements and the citation that they share."""

    spans: list[Span]
    opening: str
    references: list[Reference]
    closing: str


Line = list[Span | Cited]


@dataclass(frozen=True)
class Heading:
    level: int
    """From 1, for the summary and each subtopic. The title is not a heading."""
    line: list[Span]


@dataclass(frozen=True)
class Prose:
    line: Line
    role: Literal["body", "label", "quote", "note", "caption"] = "body"
    """A label stays with what follows it, as a caption does with its table. A note is in quiet type."""


@dataclass(frozen=True)
class DirectAnswer:
    """The direct answer, which stands out, a line for each statement."""

    lines: list[Line]


@dataclass(frozen=True)
class Items:
    lines: list[Line]
    ordered: bool = False


@dataclass(frozen=True)
class Grid:
    header: list[Line]
    rows: list[list[Line]]
    """Each as long as the header."""
    has_row_labels: bool = False

    @classmethod
    def padded(cls, rows: Sequence[Sequence[Sequence[Span | Cited]]]) -> "Grid":
        """From rows of any length, of which the first is the header."""
        width = max(map(len, rows))
        header, *body = [[list(cell) for cell in row] + [[]] * (width - len(row)) for row in rows]
        return cls(header, body)


@dataclass(frozen=True)
class Code:
    text: str
    language: str


@dataclass(frozen=True)
class Equation:
    """A formula on a line of its own."""

    latex: str
    math: Math
    is_long: bool
    """It may not fit a page at full size."""


@dataclass(frozen=True)
class Picture:
    """A chart, drawn."""

    caption: list[Span]
    svg: str
    description: str
    """Its alternative text."""
    citation: Line


@dataclass(frozen=True)
class TableOfContents:
    """Where the list of contents stands, in the formats that have one."""


BodyPart = Heading | Prose | DirectAnswer | Items | Grid | Code | Equation | Picture | TableOfContents


@dataclass(frozen=True)
class Evidence:
    anchor: str
    place: str
    """Its page or sheet, or the headings above it."""
    lead_in: list[Span]
    body: Prose | Grid | Code
    url: str
    """Opens the page at the passage."""
    query: str
    """The SQL of which it is the result, if it is one."""
    remarks: list[str]
    """The rows that the query ran over, and those that could not be read or were left out."""
    cited_at: list[str]
    """The anchors of the references to it."""


@dataclass(frozen=True)
class ListedSource:
    number: int
    title: str
    details: str
    url: str
    address: str
    """The `url` as it is printed."""
    evidence: list[Evidence]


@dataclass(frozen=True)
class Change:
    """A statement that was rewritten, or else removed."""

    where: str
    original: list[Span]
    reason: list[Span]
    rewritten: list[Span]


@dataclass(frozen=True)
class Document:
    language: str
    title: list[Span]
    byline: str
    body: list[BodyPart]
    changes: list[Change]
    sources: list[ListedSource]
    closing: list[Prose]
    """What was asked, how it was checked and by which models, after the sources."""


def text_of(spans: list[Span]) -> str:
    return "".join(span.text for span in spans)


def strings(node: object) -> Iterator[str]:
    """All that a reader sees of a document, or of a part of one."""
    if isinstance(node, Span | Code):
        yield node.text
    elif isinstance(node, Reference):
        yield from (node.name, node.detail)
    elif isinstance(node, Picture):
        yield from strings([node.caption, node.description, node.citation])
    elif isinstance(node, Equation):
        yield node.latex
    elif isinstance(node, Prose):
        yield from strings(node.line)
    elif isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for child in node:
            yield from strings(child)
    elif is_dataclass(node):
        yield from strings(list(vars(node).values()))
