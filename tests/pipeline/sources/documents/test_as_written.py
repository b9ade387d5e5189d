"""Whatever a file says reaches the model, the evidence and every format of the report as it was written."""

import csv
import io
import json
from html import escape

import docx
import pytest
import xlwt
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pipeline.checking.figures import unsupported_figures
from pipeline.report.render.passage import as_plain_text
from pipeline.sources.passages import cut
from pipeline.values.report import Chapter, Quotation, Section
from tests.pipeline.report.render import readers
from tests.pipeline.report.render.samples import short
from tests.pipeline.sources.documents.decks import add_slide, add_table, new_deck
from tests.pipeline.sources.documents.files import read, saved, typeset, workbook

KNOWN = ["600*800*2000", "> 40 engineers", "# of seats", "__init__", r"\\nas\_share", r"a\|b | c\ ", "---", "```"]
PIECES = [
    *KNOWN,
    "[a](b)",
    "![a](b)",
    "<br>",
    "&amp;",
    "$$x^2$$",
    "1.",
    "~~",
    "===",
    "词",
    "a",
    *'*_#>-+=|\\[]()<"`,; ',
]
texts = st.lists(
    st.sampled_from(PIECES) | st.text(st.characters(categories="LNPS"), max_size=4), min_size=1, max_size=6
)
texts = texts.map(lambda pieces: " ".join("".join(pieces).split())).filter(bool)


def rows_with(text):
    return [["Item", "Note", "Units"], ["Pump", text, "12"], ["Pipe", "Copper", "15"]]


def word(text):
    document = docx.Document()
    document.add_heading(text)
    document.add_paragraph(text)
    table = document.add_table(3, 3)
    for cell, value in zip(table._cells, (value for row in rows_with(text) for value in row), strict=True):
        cell.text = value
    return saved(document)


def sheet(text):
    book = workbook(Parts=[[text], *rows_with(text)])
    for cell in "A1", "B3":
        book["Parts"][cell].data_type = "s"
    return saved(book)


def old_sheet(text):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Parts")
    for row, values in enumerate([[text], *rows_with(text)]):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    return saved(book)


def slide(text):
    deck = new_deck()
    add_table(add_slide(deck, text), rows_with(text))
    return saved(deck)


def web_page(text):
    rows = "".join("<tr>" + "".join(f"<td>{escape(cell)}" for cell in row) for row in rows_with(text))
    return f"<meta charset=utf-8><h1>{escape(text)}</h1><p>{escape(text)}</p><table>{rows}</table>".encode()


def delimited(text):
    file = io.StringIO()
    csv.writer(file).writerows([[text, "", ""], *rows_with(text)])
    return file.getvalue().encode("utf-8-sig")


def pdf(text):
    cells = ", ".join(json.dumps(cell, ensure_ascii=False) for row in rows_with(text) for cell in row)
    return typeset(f"#set page(width: auto)\n#{json.dumps(text, ensure_ascii=False)}\n#table(columns: 3, {cells})")


WRITERS = {"docx": word, "xlsx": sheet, "csv": delimited, "pdf": pdf, "xls": old_sheet, "pptx": slide, "html": web_page}


def with_known(test):
    for text in KNOWN:
        test = example(text=text.strip())(test)
    return test


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=25)
@given(text=texts)
@with_known
def test_any_text_in_a_paragraph_or_cell_is_the_evidence(kind, text):
    if kind == "pdf":
        # The fonts that come with the typesetter have no Chinese.
        text = " ".join(text.encode("ascii", "replace").decode().split())

    paragraph, table = cut(read(f"parts.{kind}", WRITERS[kind](text)))

    assert (paragraph.form, paragraph.text, as_plain_text(paragraph)) == ("prose", text, text)
    assert as_plain_text(table).splitlines()[-2] == f"Item: Pump · Note: {text} · Units: 12"
    assert kind not in ("docx", "pptx", "html") or table.headings == [text]


@settings(max_examples=60)
@given(lines=st.lists(texts, min_size=1, max_size=5, unique=True))
@example(lines=["```", "| a | b |", "|---|---|", "```", "Total", "==="])
def test_no_line_of_a_text_file_is_markup(lines):
    passages = cut(read("notes.txt", "\n".join(lines).encode("utf-8-sig")))

    assert {(passage.form, *passage.headings) for passage in passages} == {("prose",)}
    assert "\n".join(map(as_plain_text, passages)).splitlines() == lines


@settings(max_examples=25)
@given(lines=st.lists(texts, min_size=1, max_size=4))
@example(lines=["```", "# of seats", "```"])
def test_any_code_in_a_web_page_is_the_evidence(lines):
    code = "\n  ".join(lines)

    (passage,) = cut(read("notes.html", f"<pre>{escape(code)}</pre>".encode("utf-8-sig")))

    assert (passage.form, as_plain_text(passage)) == ("code", code)


def quoting(passages):
    quoted = {passage.id: passage.model_copy(update={"source": "s"}) for passage in passages}
    section = Section(heading="Parts", blocks=[Quotation(passage=name) for name in quoted])
    report = short(source={"url": "", "site": "parts.csv"}, chapters=[Chapter(topic="Parts", sections=[section])])
    return report.model_copy(update={"passages": report.passages | quoted})


@pytest.mark.parametrize("format", ["md", "html"])
@settings(max_examples=30)
@given(text=texts)
@with_known
async def test_any_text_is_quoted_unchanged(format, text):
    page = readers.tree(await readers.render(quoting(cut(read("parts.csv", delimited(text)))), format), format)

    assert {quote.text_content().strip() for quote in page.xpath("//blockquote")} >= {text}
    assert {cell.text_content().strip() for cell in page.xpath("//tr[*[1] = 'Pump']/*[2]")} == {text}


@pytest.mark.parametrize("format", ["pdf", "docx"])
async def test_signs_of_markdown_are_printed_unchanged(format):
    passages = [passage for text in KNOWN for passage in cut(read("parts.csv", delimited(f"{text} !")))]

    printed = await readers.read(quoting(passages), format)

    for text in KNOWN:
        assert printed.shows(f"Pump {text} ! 12") and printed.shows(f"{text} ! (Source")


def test_the_figures_of_a_size_stay_three_figures():
    evidence = [passage.text for passage in cut(read("parts.xlsx", sheet("600*800*2000")))]

    assert unsupported_figures("The rack measures 600 by 800 by 2000.", evidence) == []
    assert unsupported_figures("The rack measures 6008002000.", evidence) == ["6008002000"]


def test_a_row_too_long_for_one_passage_is_not_shown_under_the_wrong_headings():
    passages = cut(read("parts.csv", delimited("A long note, " * 300)))

    (last_part,) = [as_plain_text(passage) for passage in passages if "| 12 |" in passage.text]
    assert "Item:" not in last_part and "A long note, | 12" in last_part


def test_a_markdown_file_is_markdown():
    (passage,) = cut(read("notes.md", b"# Racks\n\nThe **largest** is 600*800*2000."))

    assert (passage.headings, as_plain_text(passage)) == (["Racks"], "The largest is 600*800*2000.")
