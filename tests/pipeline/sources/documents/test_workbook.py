from datetime import date, datetime, time, timedelta

import pytest

from pipeline.sources.documents.cells import as_shown
from tests.pipeline.sources.documents.files import edited, located, read, saved, workbook

SALES = [["Region", "Units"], ["North", 1200], ["South", 85]]
TABLE = "| Region | Units |\n| --- | --- |\n| North | 1200 |\n| South | 85 |"
SHEET = "xl/worksheets/sheet1.xml"


def test_each_visible_sheet_with_content_is_marked():
    book = workbook(Sales=SALES, Blank=[], Secret=SALES, 说明=[["单位：台"]])
    book["Secret"].sheet_state = "hidden"

    assert located(read("sales.xlsx", saved(book))) == {
        "sheet Sales": f"# Sales\n\n{TABLE}",
        "sheet 说明": "# 说明\n\n单位：台",
    }


def test_a_merged_title_and_margins_leave_the_table_as_it_is():
    book = workbook(Sales=[[], [None, "Sales in 2026"], [], *([None, *row] for row in SALES)])
    book["Sales"].merge_cells("B2:C2")

    assert read("sales.xlsx", saved(book)).text == f"# Sales\n\nSales in 2026\n\n{TABLE}"


def test_merged_cells_label_every_row_and_column_that_they_cover():
    book = workbook(Sales=[["Region", "Units"], [None, "Q1", "Q2"], ["North", 1, 2], [None, 3, 4]])
    for cells in "A1:A2", "B1:C1", "A3:A4":
        book["Sales"].merge_cells(cells)

    assert read("sales.xlsx", saved(book)).text.splitlines()[2:] == [
        "| Region | Units Q1 | Units Q2 |",
        "| --- | --- | --- |",
        "| North | 1 | 2 |",
        "| North | 3 | 4 |",
    ]


def test_a_formula_gives_its_saved_value_in_the_cells_format():
    book = workbook(Sales=[["Region", "Share"], ["North", 0.125]])
    book["Sales"]["B2"].number_format = "0.0%"
    data = edited(saved(book), SHEET, b"<v>0.125", b"<f>1/8</f><v>0.125")

    assert read("sales.xlsx", data).text.endswith("| North | 12.5% |")


def test_a_stray_cell_in_the_far_corner_costs_nothing():
    book = workbook(Sales=[*SALES, ["note"]])
    data = edited(saved(book), SHEET, b'<row r="4"><c r="A4"', b'<row r="1048576"><c r="XFD1048576"')

    text = read("sales.xlsx", data).text

    assert "| North | 1200 |" in text
    assert "note" in text


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (12_000_000, "General", "12000000"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-1234.5, '_("$"* #,##0_);_("$"* \\(#,##0\\)', "-$1,235"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (35, '0"万元"', "35万元"),
        (-300, '0" Cr";0" Dr"', "300 Dr"),
        (300, r"0\ \C\r;0\ \D\r", "300 Cr"),
        (-0.05, "▲0.0%;▼0.0%", "▼5.0%"),
        (-0.05, '[Green]"+"0.0%;[Red]"−"0.0%', "−5.0%"),
        (-12, '0" a;b";[Red]0" a;b"', "-12 a;b"),
        (-12.5, "#,##0;[Red]#,##0.0", "-12.5"),
        (-12, "0;-0", "-12"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "-"),
        (0, '0;-0;"nil"', "nil"),
        (-1500, '[>999]0,"k";0', "-1500"),
        (42, "00000", "00042"),
        (0.00012, "0.00E+00", "0.00012"),
        (7, "@", "7"),
        (True, "General", "TRUE"),
        (date(2026, 2, 1), "mmm-yy", "2026-02"),
        (datetime(2026, 2, 1), "dd/mm/yyyy", "2026-02-01"),
        (datetime(2026, 2, 1, 9, 30), "m/d/yy h:mm", "2026-02-01 09:30"),
        (time(9, 30, 5), "h:mm:ss", "09:30:05"),
        (timedelta(hours=30), "[h]:mm:ss", "30:00:00"),
    ],
)
def test_a_value_reads_as_the_sheet_shows_it(value, number_format, shown):
    assert as_shown(value, number_format) == shown


def test_a_workbook_without_values_is_empty():
    assert read("blank.xlsx", saved(workbook(Sheet=[]))) == "empty"


def test_a_workbook_of_formulas_that_were_never_calculated_is_not_called_empty():
    assert read("model.xlsx", saved(workbook(Model=[["=1+1"]]))) == "uncalculated"


def test_a_title_merged_across_the_whole_sheet_is_one_line():
    book = workbook(Sales=[["Sales in 2026"], *SALES, *[["West", 7]] * 200])
    data = edited(
        saved(book), SHEET, b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="A1:XFD1"/></mergeCells>'
    )

    assert read("sales.xlsx", data).text.startswith(f"# Sales\n\nSales in 2026\n\n{TABLE}\n| West | 7 |")


@pytest.mark.parametrize(
    "rows",
    [
        [["Region", "Units"], ["North", 1200, "new shop"], ["South", 85, "flood"]],
        [["Region", "Units"], ["North", 1200], ["South", 85, "flood"]],
        [["Name", "Team", "Role"], ["Ann", "Data", "Lead", "on leave"], ["Bo", "Web", "Intern", "until May"]],
    ],
)
def test_notes_without_a_heading_leave_the_header_in_its_place(rows):
    text = read("sales.xlsx", saved(workbook(Sales=[["Plan"], *rows]))).text

    assert text.startswith(f"# Sales\n\nPlan\n\n| {' | '.join(rows[0])} |  |\n| ---")
    assert text.endswith(f"| {rows[-1][-1]} |")


def test_a_date_in_a_format_of_chinese_excel_is_no_serial_number():
    book = workbook(Plan=[["项目", "日期"], ["上线", 46054]])
    book["Plan"]["B2"].number_format = "0.00"
    data = edited(saved(book), "xl/styles.xml", b'numFmtId="2"', b'numFmtId="31"')

    assert read("plan.xlsx", data).text.endswith("| 上线 | 2026-02-01 |")
