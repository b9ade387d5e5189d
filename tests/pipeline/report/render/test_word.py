from io import BytesIO

import docx
import pytest

from pipeline.report.render import render
from tests.pipeline.report.render.samples import rich, short


@pytest.fixture
async def file():
    return docx.Document(BytesIO(await render(rich(), "docx")))


def test_headings_are_real_styles_and_every_style_is_defined(file):
    styles = {paragraph.text: paragraph.style.name for paragraph in file.paragraphs}
    assert styles[rich().title] == "Title"
    assert [styles[text] for text in ("Throughput", "3. Key insights", "1.2 Retries")] == [
        f"Heading {level}" for level in (1, 2, 3)
    ]
    used = set(file.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val"))
    assert used <= {style.style_id for style in file.styles}


def test_a_table_is_a_table_whose_header_repeats(file):
    table = file.tables[0]
    assert [cell.text for cell in table.rows[0].cells] == ["", "Heron", "Kestrel", "Plover Cloud"]
    assert table.cell(2, 1).text == "4,200 [2]"
    assert len(table._tbl.xpath("w:tr[1]/w:trPr/w:tblHeader")) == 1


def test_each_link_within_the_document_has_its_bookmark(file):
    anchors = set(file.element.xpath("//w:hyperlink/@w:anchor"))
    assert len(anchors) == 5 + len(rich().sources)
    assert anchors <= set(file.element.xpath("//w:bookmarkStart/@w:name"))


def test_each_numbered_list_counts_from_one(file):
    first, second, other_list = file.element.xpath("//w:numId/@w:val")
    assert first == second != other_list
    numbering = file.part.numbering_part.element
    assert numbering.xpath(f"w:num[@w:numId={other_list}]//w:startOverride/@w:val") == ["1"]


async def test_a_title_too_long_for_the_properties_is_whole_on_the_page():
    file = docx.Document(BytesIO(await render(short(title="长" * 300, language="ja"), "docx")))
    assert file.paragraphs[0].text == "长" * 300
    assert file.styles.element.xpath("//w:lang/@w:eastAsia") == ["ja-JP"]
