"""Each format as its reader's program sees it: the text, and where the links lead."""

from dataclasses import dataclass
from io import BytesIO
from urllib.parse import unquote

import docx
import lxml.html
import pypdfium2
import pypdfium2.raw as pdfium
from markdown_it import MarkdownIt

from pipeline.report.render import render

FORMATS = ["md", "pdf", "html", "docx"]
# As GitHub reads it: raw HTML allowed, and bare addresses linked.
GITHUB = MarkdownIt("gfm-like")
GITHUB.validateLink = lambda url: True


@dataclass
class Reading:
    text: str
    links: set[str]

    def __post_init__(self):
        self.links = {unquote(link).partition("#:~:")[0] for link in self.links if not link.startswith("#")}

    def shows(self, text):
        """Wherever the lines break."""
        return "".join(text.split()) in "".join(self.text.split())


def texts_of(pdf):
    return [page.get_textpage().get_text_range() for page in pdf]


async def read(report, format):
    content = await render(report, format)
    if format == "pdf":
        pages = list(pypdfium2.PdfDocument(content))
        # PDFium gives a hyphen at the end of a line as U+FFFE.
        text = "\n".join(texts_of(pages)).replace("\ufffe", "-")
        return Reading(text, {link for page in pages for link in _pdf_links(page)})
    if format == "docx":
        file = docx.Document(BytesIO(content))
        text = "\n".join(paragraph.text for paragraph in file.element.body.xpath("//w:p"))
        return Reading(text, {link.target_ref for link in file.part.rels.values() if link.is_external})
    page = tree(content, format)
    for script in page.xpath("//script"):
        script.drop_tree()
    return Reading(page.body.text_content(), set(page.xpath("//@href | //@src")))


async def markdown(report):
    return (await render(report, "md")).decode()


def tree(content, format):
    return lxml.html.document_fromstring(GITHUB.render(content.decode()) if format == "md" else content.decode())


def _pdf_links(page):
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
        target = bytes(8192)
        if size := pdfium.FPDFAction_GetURIPath(page.pdf, action, target, len(target)):
            yield target[: size - 1].decode()
        pdfium.FPDFPage_CloseAnnot(annotation)
