from datetime import date
from pathlib import Path

import pytest
import xlwt

from pipeline.sources.documents.office import COMPOUND_FILE
from tests.pipeline.sources.documents.files import located, read, saved, workbook

ROWS = [["Region", "Day", "Units"], ["North", date(2026, 2, 1), 12], [None, date(2026, 3, 1), -0.3], ["华南", None, 0]]


def old_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("销售", cell_overwrite_ok=True)
    sheet.write_merge(1, 1, 1, 9, "Sales")
    for row, values in enumerate(ROWS, 2):
        for column, value in enumerate(values, 1):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str="yyyy-mm-dd" if column == 2 else "General"))
    sheet.merge(3, 4, 1, 1)
    book.add_sheet("Blank")
    hidden = book.add_sheet("Salaries")
    hidden.write(0, 0, "Not for this report")
    hidden.visibility = 1
    return saved(book)


def test_a_workbook_reads_the_same_in_either_format_and_under_the_old_ending():
    new = workbook(销售=[["Sales"], *ROWS])
    new["销售"].merge_cells("A3:A4")

    page = read("sales.xls", old_workbook())

    for other in read("sales.xlsx", saved(new)), read("sales.xls", saved(new)):
        assert (other.text, other.marks, other.rows) == (page.text, page.marks, page.rows)
    assert list(located(page)) == ["sheet 销售"] and "| North | 2026-03-01 | -0.3 |" in page.text


AS_SHOWN = [
    (0.125, "0.0%", "12.5%"),
    (42, "00000", "00042"),
    (1200, '"$"#,##0', "$1,200"),
    (-5, "#,##0.00;(#,##0.00)", "-5.00"),
    (1.5, "[h]:mm", "36:00:00"),
    (0.75, "h:mm", "18:00"),
    (True, "General", "TRUE"),
    (date(2026, 2, 1), "mmm yyyy", "2026-02"),
    (10**9, "yyyy-mm-dd", "#VALUE!"),
]


@pytest.mark.parametrize("from_1904", [False, True])
def test_numbers_and_errors_are_read_as_the_sheet_shows_them(from_1904):
    book = xlwt.Workbook()
    book.dates_1904 = from_1904
    sheet = book.add_sheet("Figures")
    for column, (value, number_format, _) in enumerate(AS_SHOWN):
        sheet.write(0, column, f"Column {column}")
        sheet.write(1, column, value, xlwt.easyxf(num_format_str=number_format))
    sheet.write(0, len(AS_SHOWN), "Ratio")
    sheet.row(1).set_cell_error(len(AS_SHOWN), "#DIV/0!")

    # A stray byte at the end makes the library warn.
    page = read("figures.xls", saved(book) + b"\n")

    assert f"| {' | '.join(shown for *_, shown in AS_SHOWN)} | #DIV/0! |" in page.text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(Path(__file__).with_name("locked.xls").read_bytes(), "encrypted", id="locked by LibreOffice"),
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"\xef\xbb\xbf\r\n<html><table><tr><td>12</table>", "page_as_xls"),
        ("Region\tUnits\r\nNorth\t12\r\n".encode("utf-16"), "text_as_xls"),
        (b'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"/>', "old_format"),
    ],
)
def test_a_refusal_says_what_the_file_really_is(data, cause):
    assert read("export.xls", data) == cause


def test_half_a_download_is_damaged():
    whole = old_workbook()

    assert read("sales.xls", whole[: len(whole) // 2]) == "damaged"


def test_a_record_of_no_length_is_damage():
    merged_cells, of_no_length = bytes.fromhex("e500 1200 0200"), bytes.fromhex("e500 0000 0200")

    assert read("sales.xls", old_workbook().replace(merged_cells, of_no_length)) == "damaged"
