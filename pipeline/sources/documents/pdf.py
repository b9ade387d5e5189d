"""PDF: the lines of each page, with where they stand."""

import math
import unicodedata
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from pipeline.sources.documents.limits import MAX_PAGES
from pipeline.sources.documents.lines import Line, Stretch
from pipeline.sources.documents.paragraphs import Reflow
from pipeline.sources.documents.parts import RAISED, Part, Refused, check_length
from pipeline.values.source import Locator

STAMP_CHARACTERS = 60
"""Scanners print about this much real text on a page: their name, a date, a page number."""
LINE_END_HYPHEN = "\x02"
COLUMN_GAP = 0.7
"""In heights of a line. Spaces between words are narrower."""


def read(data: bytes) -> Iterator[Part]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Refused("encrypted" if locked else "damaged") from None
    if len(document) > MAX_PAGES:
        raise Refused("too_large")
    pages: list[list[Line]] = []
    characters = 0
    for page in document:
        with closing(page):
            text = page.get_textpage()
            characters += text.count_chars()
            check_length(characters)
            pages.append(_lines(text))
    if all(sum(len(line.text) for line in lines) < STAMP_CHARACTERS for lines in pages) and any(
        _is_picture(page, has_text=bool(lines)) for page, lines in zip(document, pages, strict=True)
    ):
        raise Refused("scanned")
    reflow = Reflow([line for lines in pages for line in lines])
    for number, lines in enumerate(pages, 1):
        yield Part(reflow.markdown(lines), Locator(unit="page", name=str(number)))


def _is_picture(page: pdfium.PdfPage, has_text: bool) -> bool:
    if not has_text:
        return next(page.get_objects(), None) is not None
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > page.get_width() * page.get_height() / 2)


def _lines(text: pdfium.PdfTextPage) -> list[Line]:
    lines: list[Line] = []
    box = raw.FS_RECTF()
    gap = "\n"
    for index in range(text.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(text.raw, index))
        if character.isspace():
            gap = "\n" if character in "\r\n" else gap or " "
            continue
        raw.FPDFText_GetLooseCharBox(text.raw, index, box)
        glyph = Stretch(_plain(character), box.left, box.right)
        # PDFium also breaks a line at raised and lowered text.
        if not lines or (gap == "\n" and not lines[-1].goes_on_at(box.left, box.bottom, box.top)):
            lines.append(Line([glyph], box.bottom, box.top - box.bottom, _type_size(text, index)))
        else:
            if lines[-1].is_one_glyph:
                lines[-1].type_size = _type_size(text, index)
            _extend(lines[-1], glyph, box.bottom, box.top - box.bottom, gap)
        gap = "\n" if character == LINE_END_HYPHEN else ""
    return lines


def _type_size(text: pdfium.PdfTextPage, index: int) -> float:
    """Many programs set all type at one point, and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    return float(raw.FPDFText_GetFontSize(text.raw, index) * math.hypot(matrix.c, matrix.d))


def _extend(line: Line, glyph: Stretch, bottom: float, height: float, gap: str) -> None:
    last = line.stretches[-1]
    distance = glyph.left - last.right
    if height < 0.85 * line.height and bottom > line.bottom + 0.2 * line.height:
        glyph.text = glyph.text.translate(RAISED)
    elif line.is_one_glyph:
        line.bottom, line.height = bottom, height
    if gap and distance > COLUMN_GAP * line.height:
        line.stretches.append(glyph)
    else:
        spaced = gap == " " or (gap and distance > line.height / 10)
        last.text += f" {glyph.text}" if spaced else glyph.text
        last.right = max(last.right, glyph.right)


def _plain(character: str) -> str:
    """Fonts give ligatures, and radicals that look like Chinese characters, which no search would match."""
    if "\u2e80" <= character <= "\u2fdf" or "\uf900" <= character <= "\ufb06":
        return unicodedata.normalize("NFKC", character)
    return "-" if character == LINE_END_HYPHEN else character
