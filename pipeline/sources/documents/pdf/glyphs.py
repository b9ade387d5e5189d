"""The glyphs of a PDF's page, in the order in which they were written."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator

import pypdfium2 as pdfium
from pypdfium2 import raw

from pipeline.sources.documents.pdf.lines import Box, Glyph, upright

LINE_END_HYPHEN = "\x02"
SAMPLES = 25


def quarter_turns(text: pdfium.PdfTextPage) -> int:
    """How far anticlockwise most of the text is turned. A wide table is often set sideways."""
    matrix = raw.FS_MATRIX()
    turns: Counter[int] = Counter()
    for index in range(0, text.count_chars(), text.count_chars() // SAMPLES + 1):
        if not raw.FPDFText_IsGenerated(text.raw, index) and raw.FPDFText_GetMatrix(text.raw, index, matrix):
            turns[round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4] += 1
    return max(turns, key=turns.__getitem__, default=0)


def glyphs_of(text: pdfium.PdfTextPage, turns: int) -> Iterator[Glyph]:
    rectangle = raw.FS_RECTF()
    gap, height, size = "\n", 0.0, 0.0
    for index in range(text.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(text.raw, index))
        if character.isspace():
            gap = "\n" if character in "\r\n" else gap or " "
            continue
        # PDFium gives a character beyond U+FFFF as two halves.
        if "\udc00" <= character <= "\udfff":
            continue
        if "\ud800" <= character <= "\udbff":
            halves = character + chr(raw.FPDFText_GetUnicode(text.raw, min(index + 1, text.count_chars() - 1)))
            character = halves.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        raw.FPDFText_GetLooseCharBox(text.raw, index, rectangle)
        box = Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)
        if turns:
            box = upright(box, turns)
        # Asking for the size of every glyph would slow down a long file.
        if box.top - box.bottom != height:
            height, size = box.top - box.bottom, _type_size(text, index)
        yield Glyph(character if " " < character < "\u2e80" else _plain(character), box, size, gap)
        gap = "\n" if character == LINE_END_HYPHEN else ""


def _type_size(text: pdfium.PdfTextPage, index: int) -> float:
    """Many programs set all type at one point, and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    return float(raw.FPDFText_GetFontSize(text.raw, index) * math.hypot(matrix.c, matrix.d))


def _plain(character: str) -> str:
    """Fonts give ligatures, and radicals that look like Chinese characters, which no search would match."""
    if "\u2e80" <= character <= "\u2fdf" or "\uf900" <= character <= "\ufb06":
        return unicodedata.normalize("NFKC", character)
    return "-" if character == LINE_END_HYPHEN else character
