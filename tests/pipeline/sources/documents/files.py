"""Makes files as their programs do, and reads them without a process of their own, which takes longer."""

import io
import zipfile
from importlib import import_module

import openpyxl
import typst

from pipeline.sources.documents.limits import reader_of
from pipeline.sources.documents.worker import outcome


def read(name, data):
    """A page, or the cause why there is none."""
    return outcome(import_module(f"pipeline.sources.documents.{reader_of(name)}").read, data)


def located(page):
    """The text at each of a page's marks."""
    ends = [mark.offset for mark in page.marks[1:]] + [None]
    return {
        f"{mark.locator.unit} {mark.locator.name}": page.text[mark.offset : end].strip()
        for mark, end in zip(page.marks, ends, strict=True)
    }


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def edited(archive, member, old, new):
    """An Office file with one change made to the XML in it."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        assert old in source.read(member)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new) if name == member else source.read(name))
    return file.getvalue()


def typeset(source):
    return typst.compile(source.encode(), ignore_system_fonts=True)


def bare_pdf(content, pages=1, trailer=""):
    """A PDF of pages that each run these drawing commands, with Helvetica as /F."""
    page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 3 0 R/Resources<</Font<</F 4 0 R>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{' '.join(f'{5 + number} 0 R' for number in range(pages))}]>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        *[page] * pages,
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()
