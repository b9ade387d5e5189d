"""The words in a shape, a cell or a chart's title."""

from collections.abc import Iterator

from pptx.oxml.ns import qn
from pptx.oxml.xmlchemy import BaseOxmlElement

from pipeline.sources.documents.parts import RAISED, one_line

EQUATION = "{http://schemas.microsoft.com/office/drawing/2010/main}m"


def paragraphs(element: BaseOxmlElement, bulleted: bool = False) -> Iterator[str]:
    """With `bulleted`, a paragraph has a bullet unless it says otherwise."""
    for paragraph in element.iter(qn("a:p")):
        if one_line(text := "".join(map(_run_text, paragraph))):
            own = {child.tag for child in paragraph.iterfind(f"{qn('a:pPr')}/*")}
            has_bullet = own & {qn("a:buChar"), qn("a:buAutoNum")} or (bulleted and qn("a:buNone") not in own)
            yield f"• {text.strip()}" if has_bullet else text.strip()


def _run_text(run: BaseOxmlElement) -> str:
    if run.tag == qn("a:br"):
        return "\n"
    if run.tag == EQUATION:
        # In a row, the signs of a fraction or a power would make another figure.
        return "…"
    text: str = run.findtext(qn("a:t")) or ""
    style = run.find(qn("a:rPr"))
    if style is None:
        return text
    if style.get("strike", "noStrike") != "noStrike":
        return ""
    return text.translate(RAISED) if float(style.get("baseline", "0").rstrip("%")) > 0 else text
