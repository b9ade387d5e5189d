"""An empty Word document with the report's styles, and the raw XML that python-docx has no call for."""

import re
from datetime import UTC, datetime
from pathlib import Path

import docx
from docx.document import Document
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm
from docx.text.paragraph import Paragraph

from pipeline.report.wording.catalogue import primary

_STYLES = Path(__file__).with_name("templates") / "styles.xml"
_EAST_ASIAN = {"zh": ("zh-CN", "Microsoft YaHei"), "ja": ("ja-JP", "Yu Gothic"), "ko": ("ko-KR", "Malgun Gothic")}
_LONGEST_PROPERTY = 255


def blank(title: str, language: str) -> Document:
    file = docx.Document()
    file.styles.element[:] = parse_xml(_STYLES.read_bytes())[:]
    _set_language(file, language)
    # Otherwise Word opens it in compatibility mode.
    file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']")[0].set(qn("w:val"), "15")

    properties = file.core_properties
    properties.title, properties.author, properties.comments = title[:_LONGEST_PROPERTY], "Footnote", ""
    properties.created = properties.modified = datetime.now(UTC)

    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(23)
    number = element("fldSimple", instr="PAGE")
    number.append(page.footer.paragraphs[0].add_run("1")._r)
    page.footer.paragraphs[0]._p.append(number)
    return file


def restart_numbering(file: Document, items: list[Paragraph]) -> None:
    """Word would go on counting from the list before."""
    numbering = file.part.numbering_part.element
    shared = numbering.num_having_numId(file.styles["List Number"].element.pPr.numPr.numId.val)
    own = numbering.add_num(shared.abstractNumId.val)
    own.add_lvlOverride(ilvl=0).add_startOverride(1)
    for item in items:
        item._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = own.numId


def element(tag: str, **attributes: object) -> BaseOxmlElement:
    named = {qn(name if ":" in name else f"w:{name}"): str(value) for name, value in attributes.items()}
    made: BaseOxmlElement = OxmlElement(f"w:{tag}", named)
    return made


def _set_language(file: Document, language: str) -> None:
    """Decides the spelling checker, and which country's forms Chinese characters take."""
    tag, font = _EAST_ASIAN.get(primary(language), _EAST_ASIAN["zh"])
    defaults = file.styles.element.xpath("//w:rPrDefault/w:rPr")[0]
    defaults.rFonts.set(qn("w:eastAsia"), font)
    is_western = primary(language) not in _EAST_ASIAN and re.fullmatch(r"[A-Za-z-]{2,12}", language)
    defaults.append(element("lang", val=language if is_western else "en-US", eastAsia=tag))
