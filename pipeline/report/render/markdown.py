"""The report as GitHub-flavoured Markdown, escaped no more than it takes for text to stay text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from pipeline.report.render.document import (
    RESULTS,
    BodyPart,
    Cited,
    Code,
    DirectAnswer,
    Document,
    Equation,
    Grid,
    Heading,
    Items,
    ListedSource,
    Picture,
    Prose,
    Reference,
    Span,
    TableOfContents,
)
from pipeline.report.wording import WORDING

_MARKUP = re.compile(
    r"""[\\`*\[\]<~]
    | (?<![^\W_])_ | _(?![^\W_])
    | &(?=\#?\w+;)
    # A viewer takes no sign before a digit for the end of a formula, so prices need no escape.
    | \$(?!\d)
    | (?<=/)/ | (?<=\S)@
    # Some viewers link whatever ends in a top-level domain.
    | (?<=\S)\.(?=(?!js)(?:[a-z]{2}|com|org|net|edu|gov|biz|pro|web|xxx|aero|asia|coop|info|museum|name|shop|рф)
        (?![a-z0-9]) | xn--)""",
    re.VERBOSE | re.IGNORECASE,
)
# GitHub links an email address however it is escaped, but nothing is linked inside a code span.
_ADDRESS = re.compile(
    r"(\b(?:(?:https?|ftp)://|www\.)[!-~]*[\w/]|\b[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w)", re.ASCII | re.IGNORECASE
)
# What a viewer without formulas would read as HTML, a link or code, or what would end the formula in one with them.
_MARKUP_IN_LATEX = re.compile(r"<.*>|\][(:]|[`$@]|//|&#?\w+;|\w\.[^\W\d]\w")
_BLOCK_OPENER = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[#>+=|:-]))")


def write(document: Document) -> bytes:
    blocks = [_heading(1, document.title), document.byline]
    for _, neighbours in groupby(document.body, type):
        blocks += [_part(part, alternate=bool(index % 2)) for index, part in enumerate(neighbours)]
    if document.sources:
        blocks.append(f"## {WORDING.text('heading.sources', document.language)}")
        blocks.append("\n".join(map(_source, document.sources)))
    blocks += map(_part, document.closing)
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _part(part: BodyPart, alternate: bool = False) -> str:
    match part:
        case Heading():
            return _heading(part.level + 1, part.line)
        case Prose(role="quote"):
            return "\n".join(f"> {_opening(line)}" for line in _inline(part.line).split("\n"))
        case Prose(role="note", line=[Span(style="plain") as only]):
            return f"*{_inline([only])}*"
        case Prose():
            return _opening(_inline(part.line))
        case DirectAnswer():
            return "\n\n".join(_opening(_inline(line)) for line in part.lines)
        case Items():
            # Lists that touch would be read as one if their markers were the same.
            bullet, dot = "*)" if alternate else "-."
            return "\n".join(
                f"{f'{number}{dot}' if part.ordered else bullet} {_opening(_inline(line))}"
                for number, line in enumerate(part.lines, 1)
            )
        case Grid():
            rows = [[_inline(cell).replace("|", "\\|") for cell in row] for row in [part.header, *part.rows]]
            rows.insert(1, ["---"] * len(part.header))
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
        case Code():
            fence = _fence(part.text, 3)
            return f"{fence}{part.language}\n{part.text}\n{fence}"
        case Equation():
            return _part(Code(part.latex, "math")) if _MARKUP_IN_LATEX.search(part.latex) else f"$${part.latex}$$"
        case TableOfContents() | Picture():
            # Viewers list the headings themselves, and a chart's figures are in the table before it.
            return ""
        case _:
            assert_never(part)


def _heading(level: int, line: list[Span]) -> str:
    return f"{'#' * level} " + re.sub(r"(?<!\S)(?=#+$)", r"\\", _inline(line))


def _source(source: ListedSource) -> str:
    described = _opening(_inline([Span(f"{source.title} — {source.details}")]))
    return f"{source.number}. {described}" + (f" · <{source.url}>" if source.url else "")


def _opening(line: str) -> str:
    """Keeps the start of a line from being read as a heading, a list, a quotation or a rule."""
    return _BLOCK_OPENER.sub(r"\1\\", line.lstrip())


def _inline(line: Sequence[Span | Cited]) -> str:
    written = ""
    for is_span, pieces in groupby(line, lambda piece: isinstance(piece, Span)):
        group = list(pieces)
        if is_span:
            written += _spans([piece for piece in group if isinstance(piece, Span)])
        for claim in (piece for piece in group if isinstance(piece, Cited)):
            references = "".join(each.before + _reference(each) for each in claim.references)
            written += f"{_spans(claim.spans)}{claim.opening}{references}{claim.closing}"
    return written


def _reference(reference: Reference) -> str:
    name, number = _escape(reference.name), f"[{reference.number}]"
    if reference.url:
        target = re.sub(r"&(?=#?\w+;)", r"\\&", reference.url)
        target = f"<{target}>" if re.search(r"[()]", target) else target
        # Inside a link a site's name cannot become another one, so its dots may stay as they are.
        name = name.replace("\\.", ".") if re.fullmatch(r"[\w.-]+", reference.name) else name
        cited = f"[{name}]({target}) {number}" if name else f"[{number}]({target})"
    else:
        cited = f"{name} {number}".lstrip()
    return cited + _escape(reference.detail)


def _spans(spans: list[Span]) -> str:
    # The layout puts a space or punctuation on either side of bold text, which is what CommonMark needs to close it.
    runs = [(strong, _run(list(run))) for strong, run in groupby(spans, lambda span: span.strong)]
    return "".join(f"**{text}**" if strong else text for strong, text in runs)


def _run(spans: list[Span]) -> str:
    # Code spans that touch would be read as one with backticks inside.
    touching = groupby(_pieces(spans), lambda piece: piece[0])
    merged = [(is_code, "".join(text for _, text in pieces)) for is_code, pieces in touching]
    return "".join(_code(text) if is_code else text for is_code, text in merged)


def _pieces(spans: list[Span]) -> Iterator[tuple[bool, str]]:
    """Each is code, as it stands, or else finished Markdown."""
    for style, run in groupby(spans, lambda span: span.style):
        text = "".join(span.text for span in run)
        if style == "code":
            yield True, text
        elif style == "math":
            yield from [(False, "$"), (bool(_MARKUP_IN_LATEX.search(text)), text), (False, "$")]
        elif style in RESULTS:
            yield False, f"**[{text}]**" if style == "contradicted" else f"[{text}]"
        elif style == "disputed":
            yield False, f"[{text}]" if text.isascii() else f"【{text}】"
        else:
            for index, piece in enumerate(_ADDRESS.split(text)):
                if piece:
                    yield (True, piece) if index % 2 else (False, _escape(piece))


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _code(text: str) -> str:
    fence = _fence(text, 1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
