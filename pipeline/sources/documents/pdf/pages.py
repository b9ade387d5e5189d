"""Reads each page, and tells a scan from a text."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from pipeline.sources.documents.limits import MAX_PAGES
from pipeline.sources.documents.parts import Part, Refused, check_length
from pipeline.sources.documents.pdf.glyphs import glyphs_of, quarter_turns
from pipeline.sources.documents.pdf.grids import Grid, with_grids
from pipeline.sources.documents.pdf.lines import Line
from pipeline.sources.documents.pdf.paragraphs import Reflow
from pipeline.sources.documents.pdf.rules import ruled_tables
from pipeline.values.source import Locator

STAMP_CHARACTERS = 60
"""Scanners print about this much real text on a page: their name, a date, a page number."""


def read(data: bytes) -> Iterator[Part]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Refused("encrypted" if locked else "damaged") from None
    if len(document) > MAX_PAGES:
        raise Refused("too_long")
    pages: list[list[Grid | list[Line]]] = []
    characters = 0
    for page in document:
        with closing(page):
            text = page.get_textpage()
            characters += text.count_chars()
            check_length(characters)
            turns = quarter_turns(text)
            if page.get_rotation() != 90 * turns:
                # PDFium orders the text of a line by how the page is shown.
                page.set_rotation(90 * turns)
                text = page.get_textpage()
            glyphs = list(glyphs_of(text, turns))
            pages.append(with_grids(glyphs, ruled_tables(page, turns)) if glyphs else [])
    lines = [list(_lines(content)) for content in pages]
    if all(sum(len(line.text) for line in found) < STAMP_CHARACTERS for found in lines) and any(
        _is_picture(page, has_text=bool(found)) for page, found in zip(document, lines, strict=True)
    ):
        raise Refused("scanned")
    reflow = Reflow([line for found in lines for line in found])
    for number, content in enumerate(pages, 1):
        yield Locator(unit="page", name=str(number))
        for piece in content:
            yield from reflow.blocks(piece)


def _lines(content: list[Grid | list[Line]]) -> Iterator[Line]:
    for piece in content:
        yield from (line for row in piece.rows for cell in row for line in cell) if isinstance(piece, Grid) else piece


def _is_picture(page: pdfium.PdfPage, has_text: bool) -> bool:
    if not has_text:
        return next(page.get_objects(), None) is not None
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > page.get_width() * page.get_height() / 2)
