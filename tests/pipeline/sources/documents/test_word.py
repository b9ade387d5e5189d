from io import BytesIO

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from tests.pipeline.sources.documents.files import read, saved


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_headings_lists_and_tables_keep_their_order_and_form():
    document = docx.Document()
    document.add_heading("Trial", 1)
    document.add_paragraph("热泵的能效比为 2.1。")
    table = document.add_table(3, 2)
    table.cell(1, 0).merge(table.cell(2, 0)).text = "Alpha"
    for row, column, text in (0, 0, "Model"), (0, 1, "Price"), (1, 1, "£4,200"), (2, 1, "£5,100"):
        table.cell(row, column).text = text
    document.add_heading("Costs", 2)
    document.add_paragraph("Servicing", style="List Bullet")

    assert read("trial.docx", saved(document)).text.split("\n\n") == [
        "# Trial",
        "热泵的能效比为 2.1。",
        "| Model | Price |\n| --- | --- |\n| Alpha | £4,200 |\n| Alpha | £5,100 |",
        "## Costs",
        "• Servicing",
    ]


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (f"<w:del>{run('2')}</w:del><w:ins>{run('5')}</w:ins>", "105"),
        (f"<w:sdt><w:sdtContent>{run(' homes')}</w:sdtContent></w:sdt>", "10 homes"),
        (f"<w:hyperlink>{run(' homes')}</w:hyperlink>", "10 homes"),
        (run("0", "<w:vanish/>"), "10"),
        (run(" $120", "<w:strike/>") + run(" $90", '<w:strike w:val="false"/>'), "10 $90"),
        (run("6", '<w:vertAlign w:val="superscript"/>'), "10⁶"),
        (run("6", '<w:position w:val="8"/>'), "10⁶"),
        (run(" of 25 homes", '<w:position w:val="2"/>'), "10 of 25 homes"),
        (f"<w:r><w:pict><w:txbxContent><w:p>{run('In a box')}</w:p></w:txbxContent></w:pict></w:r>", "10\n\nIn a box"),
    ],
    ids=["tracked", "control", "link", "hidden", "struck out", "superscript", "raised", "lined up", "text box"],
)
def test_a_paragraph_reads_as_it_is_seen(xml, text):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{run('10')}{xml}</w:p>"))

    assert read("trial.docx", saved(document)).text == text


def test_footnotes_follow_the_text():
    document = docx.Document()
    document.add_paragraph("It costs £4,200.")
    xml = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run('Before tax.')}</w:p></w:footnote></w:footnotes>"
    notes = Part(PackURI("/word/footnotes.xml"), "application/xml", xml.encode(), document.part.package)
    document.part.relate_to(notes, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)

    assert read("trial.docx", saved(document)).text == "It costs £4,200.\n\nBefore tax."


def test_a_blank_document_is_empty():
    assert read("blank.docx", saved(docx.Document())) == "empty"


def test_a_document_of_pictures_alone_is_a_scan():
    document, picture = docx.Document(), BytesIO()
    Image.new("L", (1, 1)).save(picture, "png")
    document.add_picture(picture)

    assert read("scan.docx", saved(document)) == "scanned"


def test_a_table_within_a_cell_stays_in_that_cell():
    document = docx.Document()
    outer = document.add_table(2, 2)
    inner = outer.cell(1, 1).add_table(2, 2)
    for cell, text in zip(
        [*outer._cells[:3], *inner._cells], ["Plan", "Seats", "Team", "EU", "5", "US", "9"], strict=True
    ):
        cell.text = text

    assert read("plans.docx", saved(document)).text.endswith("| Team | EU, 5; US, 9 |")
