"""The report as a Word document. Its looks are all in named styles, so whoever edits it can change them at once."""

import json
from collections.abc import Sequence
from io import BytesIO
from typing import assert_never

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Emu, Mm
from docx.text.paragraph import Paragraph
from docx.text.run import Run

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
    text_of,
)
from pipeline.report.render.formulas import parse
from pipeline.report.render.tables import Band, bands
from pipeline.report.render.text import ascii_url
from pipeline.report.render.typesetter import compiler
from pipeline.report.render.word_formulas import equation
from pipeline.report.render.word_styles import blank, element, restart_numbering
from pipeline.report.wording import WORDING

_PARAGRAPH_STYLES = {"body": "", "label": "Label", "quote": "Quote", "note": "Note", "caption": "Caption"}
_TEXT_WIDTH, _TALLEST = 164, 210  # Millimetres.
_SPAN_STYLES = {
    "code": "InlineCode",
    "gap": "Gap",
    "analysis": "Analysis",
    "disputed": "Disputed",
    "supported": "Supported",
    "contradicted": "Contradicted",
    "unconfirmed": "Unconfirmed",
    "not_a_claim": "NoClaim",
}


def write(document: Document) -> bytes:
    return _Writer(document).write()


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.file = blank(text_of(document.title), document.language)
        self.bookmarks = 0
        sources = [Heading(1, [Span(self.say("heading.sources"))])] if document.sources else []
        self.parts = {f"part{index}": part for index, part in enumerate([*document.body, *sources])}

    def write(self) -> bytes:
        document = self.document
        self.paragraph("Title", document.title)
        self.paragraph("Subtitle", [Span(document.byline)])
        for name, part in self.parts.items():
            self.part(part, name)
        for source in document.sources:
            self.source(source)
        for note in document.closing:
            self.part(note)
        content = BytesIO()
        self.file.save(content)
        return content.getvalue()

    def contents(self) -> None:
        """Links and not a contents field, for which Word would show a prompt each time that the file is opened."""
        self.paragraph("Label", [Span(self.say("front.contents"), strong=True)])
        for name, part in self.parts.items():
            if isinstance(part, Heading) and part.level == 1:
                _link(_run(self.paragraph("Contents"), text_of(part.line), "Hyperlink"), anchor=name)

    def part(self, part: BodyPart, name: str = "") -> None:
        match part:
            case Heading():
                self.bookmark(self.paragraph(f"Heading{part.level}", part.line), name)
            case Prose():
                self.paragraph(_PARAGRAPH_STYLES[part.role], part.line)
            case DirectAnswer():
                for line in part.lines:
                    self.paragraph("Answer", line)
            case Items():
                items = [self.paragraph("ListNumber" if part.ordered else "ListBullet", line) for line in part.lines]
                if part.ordered:
                    restart_numbering(self.file, items)
            case Grid():
                for index, band in enumerate(bands(part)):
                    if index:
                        self.paragraph("Caption", [Span(self.say("table.continued"), "gap")])
                    self.table(band)
            case Code():
                self.paragraph("Code", [Span(part.text)])
            case Equation(is_long=True):
                # Word would let it run off the page.
                self.picture(part, part.latex)
            case Equation():
                self.paragraph("Figure")._p.append(equation(part.math, display=True))
            case Picture():
                self.paragraph("Caption", part.caption)
                self.picture(part, part.description)
                self.paragraph("Note", part.citation)
            case TableOfContents():
                self.contents()
            case _:
                assert_never(part)

    def table(self, band: Band) -> None:
        body = self.file.element.body
        if body[-2].tag == qn("w:tbl"):
            self.paragraph("Note")  # Word joins tables that touch.
        table = self.file.add_table(1 + len(band.rows), len(band.header), "Report Table")
        table.autofit = False
        widths = [Mm(_TEXT_WIDTH * share) for share in band.shares]
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        for row, lines in zip(table.rows, [band.header, *band.rows], strict=True):
            row._tr.get_or_add_trPr().append(element("tblHeader" if lines is band.header else "cantSplit"))
            for cell, line, width in zip(row.cells, lines, widths, strict=True):
                cell.width = width
                cell.paragraphs[0]._p.style = "TableHeading" if lines is band.header else "TableText"
                self.inline(cell.paragraphs[0], line)

    def picture(self, part: Picture | Equation, description: str) -> None:
        with compiler("formulas.typ", "picture.typ", part=json.dumps(part, default=vars)) as typesetting:
            png = typesetting.compile(format="png", ppi=220)
        assert isinstance(png, bytes)
        shape = self.paragraph("Figure").add_run().add_picture(BytesIO(png))
        fit = min(Mm(_TEXT_WIDTH) / shape.width, Mm(_TALLEST) / shape.height)
        shape.width, shape.height = Emu(int(shape.width * fit)), Emu(int(shape.height * fit))
        # Without these, LibreOffice pushes the picture into the margin.
        shape._inline.attrib.update({"distL": "0", "distR": "0"})
        shape._inline.docPr.set("descr", description)

    def source(self, source: ListedSource) -> None:
        paragraph = self.paragraph("Source", [Span(f"[{source.number}]\t{source.title}  ")])
        self.bookmark(paragraph, f"source{source.number}")
        _run(paragraph, source.details, "Citation")
        if source.url:
            paragraph.add_run("\n")
            self.web_link(_run(paragraph, source.address, "CitationLink"), source.url)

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
            elif piece.style == "math" and (math := parse(piece.text)):
                paragraph._p.append(equation(math, display=False))
            elif piece.style == "disputed" or piece.style in RESULTS:
                _run(paragraph, f" {piece.text} ".replace(" ", "\xa0"), _SPAN_STYLES[piece.style])
            else:
                _run(paragraph, piece.text, _SPAN_STYLES.get(piece.style) or ("Strong" if piece.strong else ""))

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
