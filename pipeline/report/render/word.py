"""The report as a Word document. Its looks are all in named styles, so whoever edits it can change them at once."""

from collections.abc import Sequence
from io import BytesIO

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from pipeline.report.render.document import (
    Answer,
    Cited,
    Code,
    Contents,
    Document,
    Equation,
    Grid,
    Heading,
    Items,
    ListedSource,
    Part,
    Prose,
    Reference,
    Span,
    text_of,
)
from pipeline.report.render.text import ascii_url
from pipeline.report.render.word_styles import blank, element, restart_numbering
from pipeline.report.wording import WORDING

_PARAGRAPH_STYLES = {"body": "", "label": "Label", "quote": "Quote", "note": "Note", "caption": "Label"}
_SPAN_STYLES = {
    "plain": "",
    "code": "InlineCode",
    "math": "InlineCode",
    "gap": "Gap",
    "analysis": "Analysis",
    "disputed": "Disputed",
}


def write(document: Document) -> bytes:
    return _Writer(document).write()


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.file = blank(text_of(document.title), document.language)
        self.bookmarks = 0

    def write(self) -> bytes:
        document = self.document
        sources = [Heading(1, [Span(self.say("heading.sources"))])] if document.sources else []
        parts = {f"part{index}": part for index, part in enumerate([*document.body, *sources])}
        self.paragraph("Title", document.title)
        self.paragraph("Subtitle", [Span(document.byline)])
        for name, part in parts.items():
            if isinstance(part, Contents):
                self.contents(parts)
            self.part(part, name)
        for source in document.sources:
            self.source(source)
        for note in document.closing:
            self.part(note)
        content = BytesIO()
        self.file.save(content)
        return content.getvalue()

    def contents(self, parts: dict[str, Part]) -> None:
        """Links, since Word asks the reader's leave before it fills in the page numbers of a contents field."""
        self.paragraph("Label", [Span(self.say("front.contents"), strong=True)])
        for name, part in parts.items():
            if isinstance(part, Heading) and part.level == 1:
                _link(_run(self.paragraph("Contents"), text_of(part.line), "Hyperlink"), anchor=name)

    def part(self, part: Part, name: str = "") -> None:
        match part:
            case Heading():
                self.bookmark(self.paragraph(f"Heading{part.level}", part.line), name)
            case Prose():
                self.paragraph(_PARAGRAPH_STYLES[part.role], part.line)
            case Answer():
                for line in part.lines:
                    self.paragraph("Answer", line)
            case Items():
                items = [self.paragraph("ListNumber" if part.ordered else "ListBullet", line) for line in part.lines]
                if part.ordered:
                    restart_numbering(self.file, items)
            case Grid():
                self.table(part)
            case Code():
                self.paragraph("Code", [Span(part.text)])
            case Equation():
                self.paragraph("Code", [Span(part.latex)])

    def table(self, grid: Grid) -> None:
        table = self.file.add_table(1 + len(grid.rows), len(grid.header), "Report Table")
        table.autofit = False
        for row, lines in zip(table.rows, [grid.header, *grid.rows], strict=True):
            row._tr.get_or_add_trPr().append(element("tblHeader" if lines is grid.header else "cantSplit"))
            for cell, line in zip(row.cells, lines, strict=True):
                cell.paragraphs[0]._p.style = "TableHeading" if lines is grid.header else "TableText"
                self.inline(cell.paragraphs[0], line)

    def source(self, source: ListedSource) -> None:
        paragraph = self.paragraph("Source", [Span(f"[{source.number}]\t{source.title}  ")])
        self.bookmark(paragraph, f"source{source.number}")
        _run(paragraph, source.details, "Citation")
        if source.url:
            paragraph.add_run("\n")
            self.web_link(_run(paragraph, source.url, "CitationLink"), source.url)

    def paragraph(self, style: str, line: Sequence[Span | Cited] = ()) -> Paragraph:
        paragraph = self.file.add_paragraph()
        # By id: python-docx reads through every style each time that it is given a name.
        paragraph._p.style = style or None
        self.inline(paragraph, line)
        return paragraph

    def inline(self, paragraph: Paragraph, line: Sequence[Span | Cited]) -> None:
        for piece in line:
            if isinstance(piece, Cited):
                self.inline(paragraph, piece.spans)
                for index, reference in enumerate(piece.references):
                    _run(paragraph, reference.before if index else piece.opening, "Citation")
                    self.reference(paragraph, reference)
                _run(paragraph, piece.closing, "Citation")
            elif piece.style in ("analysis", "disputed"):
                _run(paragraph, f"\xa0{piece.text}\xa0", _SPAN_STYLES[piece.style])
            else:
                _run(paragraph, piece.text, _SPAN_STYLES[piece.style] or ("Strong" if piece.strong else ""))

    def reference(self, paragraph: Paragraph, reference: Reference) -> None:
        if reference.name and reference.url:
            self.web_link(_run(paragraph, f"{reference.name}\xa0", "CitationLink"), reference.url)
        elif reference.name:
            _run(paragraph, f"{reference.name}\xa0", "Citation")
        _link(_run(paragraph, f"[{reference.number}]", "CitationLink"), anchor=f"source{reference.number}")
        if reference.detail:
            _run(paragraph, reference.detail, "Citation")

    def web_link(self, run: Run, url: str) -> None:
        _link(run, **{"r:id": self.file.part.relate_to(ascii_url(url), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)})

    def bookmark(self, paragraph: Paragraph, name: str) -> None:
        self.bookmarks += 1
        paragraph._p.insert(1, element("bookmarkStart", id=self.bookmarks, name=name))
        paragraph._p.append(element("bookmarkEnd", id=self.bookmarks))

    def say(self, key: str) -> str:
        return WORDING.text(key, self.document.language)


def _run(paragraph: Paragraph, text: str, style: str) -> Run:
    run = paragraph.add_run(text)
    if style:
        run._r.style = style
    return run


def _link(run: Run, **target: str) -> None:
    link = element("hyperlink", **target)
    run._r.addprevious(link)
    link.append(run._r)
