"""A table of 14 columns on paper. Chromium's print of it is in test_html.py."""

from io import BytesIO

import docx
import pytest

from pipeline.report.render import render
from tests.pipeline.report.render.readers import read
from tests.pipeline.report.render.samples import AMOUNTS, wide


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_the_pdf_has_every_figure_whole_and_the_row_label_in_each_part(language):
    words = (await read(wide(language), "pdf")).text.split()
    assert [word for word in words if word in AMOUNTS] == AMOUNTS
    assert words.count("Servers") == 3


async def test_word_gives_each_figure_a_column_that_holds_it():
    tables = docx.Document(BytesIO(await render(wide(), "docx"))).tables
    assert [table.cell(1, 0).text for table in tables] == ["Servers"] * 3
    cells = [cell for table in tables for cell in table.rows[1].cells[1:]]
    assert [cell.text for cell in cells] == AMOUNTS
    # In 9.5-point Arial, less the cell's margins.
    assert all(cell.width.pt - 11 > sum(5.3 if c.isdigit() else 2.7 for c in cell.text) for cell in cells)
    assert all(sum(column.width.mm for column in table.columns) < 164.5 for table in tables)
