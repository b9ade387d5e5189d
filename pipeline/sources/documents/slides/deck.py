"""Each slide that is shown: its title, its shapes in reading order, and its speaker's notes."""

from collections.abc import Iterable, Iterator

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.slide import Slide
from pptx.table import Table

from pipeline.sources.documents.office import checked_archive
from pipeline.sources.documents.parts import Block, Heading, Part, Refused, one_line
from pipeline.sources.documents.slides.charts import chart_blocks
from pipeline.sources.documents.slides.order import in_reading_order
from pipeline.sources.documents.slides.text import paragraphs
from pipeline.sources.documents.tables import table_blocks
from pipeline.values.source import Locator

ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
TITLES = {PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE}
MARGINS = {PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.FOOTER}
LISTS = {PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT}


def read(data: bytes) -> Iterator[Part]:
    deck = pptx.Presentation(checked_archive(data))
    shown = {str(at): it for at, it in enumerate(deck.slides, 1) if it.element.get("show") not in ("0", "false")}
    parts = [part for number, slide in shown.items() for part in _slide(slide, number)]
    if not parts and any(slide.element.xpath(".//a:blip") for slide in shown.values()):
        raise Refused("pictures")
    yield from parts


def _slide(slide: Slide, number: str) -> Iterator[Part]:
    # The library passes over a shape that comes with a picture of itself, as any text with an equation in it does.
    for alternatives in list(slide.element.iter(ALTERNATIVES)):
        alternatives.getparent().replace(alternatives, next(alternatives.iterfind("*/*"), alternatives))
    titles = [shape for shape in slide.shapes if _role(shape) in TITLES]
    title = one_line(" ".join(line for shape in titles if _is_shown(shape) for line in paragraphs(shape.element)))
    heading: list[Block] = [Heading(title, 1)] if title else []
    # A slide's title is often its claim, so it is also a paragraph, which can be quoted.
    blocks: list[Block] = [title] if title else []
    blocks += _blocks(shape for shape in slide.shapes if shape not in titles)
    if blocks:
        yield Locator(unit="slide", name=number)
        yield from heading + blocks
    placeholder = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
    if notes := [] if placeholder is None else list(paragraphs(placeholder.element)):
        yield Locator(unit="slide_notes", name=number)
        yield from [*heading, Heading("Speaker notes", 2), *notes]


def _blocks(shapes: Iterable[BaseShape]) -> Iterator[Block]:
    # Shapes without words, such as a backdrop, would hide the gaps between those with words.
    worded = [(shape, blocks) for shape in shapes if _is_shown(shape) and (blocks := list(_shape(shape)))]
    for at in in_reading_order([shape for shape, _ in worded]):
        yield from worded[at][1]


def _shape(shape: BaseShape) -> Iterable[Block]:
    if isinstance(shape, GroupShape):
        return _blocks(shape.shapes)
    if not isinstance(shape, GraphicFrame):
        return ["\n".join(lines)] if (lines := list(paragraphs(shape.element, _role(shape) in LISTS))) else []
    if shape.has_table:
        return table_blocks(_rows(shape.table))
    if shape.has_chart:
        return chart_blocks(shape.chart_part._element)
    smart_art = [shape.part.related_part(key) for key in shape.element.xpath(".//@r:dm")]
    return [line for part in smart_art for line in paragraphs(parse_xml(part.blob))]


def _rows(table: Table) -> list[list[str]]:
    """A merged cell's text is repeated in each row and column that it covers."""
    cells = [list(row.cells) for row in table.rows]
    rows = [[" ".join(paragraphs(cell._tc)) for cell in row] for row in cells]
    for top, row in enumerate(cells):
        for left, cell in enumerate(row):
            if not cell.is_spanned:
                for covered in rows[top : top + cell.span_height]:
                    across = slice(left, left + cell.span_width)
                    covered[across] = [rows[top][left]] * len(covered[across])
    return rows


def _role(shape: BaseShape) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _is_shown(shape: BaseShape) -> bool:
    return _role(shape) not in MARGINS and not shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']")
