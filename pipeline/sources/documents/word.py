"""DOCX, as it reads with all tracked changes accepted.

The library's own `text` leaves out insertions, content controls and text boxes, so its XML tree is walked here.
"""

import re
from collections.abc import Iterator, Mapping

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement

from pipeline.sources.documents.office import checked_archive
from pipeline.sources.documents.parts import RAISED, Block, Heading, Part, Refused, Table, check_length
from pipeline.sources.documents.tables import table_blocks

PARAGRAPH, TABLE, ROW, CELL, RUN, VALUE = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:r", "w:val"))
# A fallback repeats a text box for old versions of Word.
UNSEEN = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
HIDDEN_OR_STRUCK_OUT = ("w:vanish", "w:strike", "w:dstrike")
LONGEST_EXPONENT = 3
"""Longer text that was moved up by hand is only being lined up with something."""


def read(data: bytes) -> Iterator[Part]:
    document = docx.Document(checked_archive(data))
    # Word stores the names of its own styles in English in every language.
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    notes = [
        parse_xml(relation.target_part.blob)
        for relation in document.part.rels.values()
        if relation.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    blocks = [block for story in (document.element.body, *notes) for block in _blocks(story, styles)]
    if not blocks and any(relation.reltype.endswith("/image") for relation in document.part.rels.values()):
        raise Refused("scanned")
    yield from blocks


def _blocks(parent: BaseOxmlElement, styles: Mapping[str, str]) -> Iterator[Block]:
    for block in _nearest(parent, PARAGRAPH, TABLE):
        if block.tag == TABLE:
            yield from table_blocks(_rows(block))
            continue
        runs = list(_nearest(block, RUN))
        if text := "".join(map(_run_text, runs)).strip():
            yield _paragraph(text, block, styles.get(_property(block, "w:pPr", "w:pStyle") or "", ""))
        for text_box_holder in runs:
            yield from _blocks(text_box_holder, styles)


def _paragraph(text: str, element: BaseOxmlElement, style: str) -> Block:
    if heading := re.fullmatch(r"title|heading ([1-9])", style):
        return Heading(text, min(int(heading[1] or 1), 6))
    numbered = _property(element, "w:pPr", "w:numPr", "w:numId") not in (None, "0")
    return f"• {text}" if numbered or style.startswith(("list bullet", "list number")) else text


def _in_cell(block: Block) -> str:
    if isinstance(block, Table):
        return "; ".join(", ".join(filter(None, row)) for row in [block.header, *block.rows] if any(row))
    return block.text if isinstance(block, Heading) else block


def _run_text(run: BaseOxmlElement) -> str:
    if any(_property(run, "w:rPr", effect) not in (None, "0", "false") for effect in HIDDEN_OR_STRUCK_OUT):
        return ""
    text: str = run.text or ""
    lifted = re.match("[1-9]", _property(run, "w:rPr", "w:position") or "") and len(text) <= LONGEST_EXPONENT
    return text.translate(RAISED) if lifted or _property(run, "w:rPr", "w:vertAlign") == "superscript" else text


def _rows(table: BaseOxmlElement) -> Iterator[list[str]]:
    """A merged cell's text is repeated in each row and column that it covers."""
    above: list[str] = []
    for row in _nearest(table, ROW):
        cells = [""] * int(_property(row, "w:trPr", "w:gridBefore") or 0)
        for cell in _nearest(row, CELL):
            continues = _property(cell, "w:tcPr", "w:vMerge") in ("", "continue") and len(cells) < len(above)
            text = above[len(cells)] if continues else " ".join(map(_in_cell, _blocks(cell, {})))
            span = int(_property(cell, "w:tcPr", "w:gridSpan") or 1)
            check_length(span * (len(text) + 1))
            cells += [text] * span
        yield cells
        above = cells


def _nearest(parent: BaseOxmlElement, *tags: str) -> Iterator[BaseOxmlElement]:
    """The elements with these tags, through whatever wraps them."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in UNSEEN:
            yield from _nearest(child, *tags)


def _property(element: BaseOxmlElement, *path: str) -> str | None:
    found = element.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(VALUE, ""))
