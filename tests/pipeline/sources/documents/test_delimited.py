import pytest

from tests.pipeline.sources.documents.files import read

CLEAN = "地区,销量,Note\n华东,1200,增长明显\n华北,85,新店开业\n"
TABLE = "| 地区 | 销量 | Note |\n| --- | --- | --- |\n| 华东 | 1200 | 增长明显 |\n| 华北 | 85 | 新店开业 |"
SAVED = {
    "clean": CLEAN.encode(),
    "gbk": CLEAN.encode("gbk"),
    "excel's utf-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "excel's unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "declared": f"sep=^\n{CLEAN.replace(',', '^')}".encode(),
    "spaced": CLEAN.replace(",", " , ").encode(),
    "empty rows": CLEAN.replace("\n", "\n,,\n").encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").encode(),
    "fenced": f"```csv\n{CLEAN}```\n".encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert read("sales.csv", SAVED[way]).text == TABLE


@pytest.mark.parametrize(
    ("above", "title"),
    [
        ("Sales;;\n;;\n", "Sales"),
        ("Sales, by region, in units\n", "Sales, by region, in units"),
        ("Sales\nExported;2026-01-05\n\n", "Sales\n\nExported 2026-01-05"),
    ],
)
def test_a_title_stays_above_the_header(above, title):
    assert read("sales.csv", (above + CLEAN.replace(",", ";")).encode()).text == f"{title}\n\n{TABLE}"


def test_gbk_is_recognised_from_the_header_alone():
    rows = "".join(f"SKU-{number},{number * 7}.50,shipped\n" for number in range(500))

    assert read("stock.csv", f"编号,销量,备注\n{rows}".encode("gbk")).text.startswith("| 编号 | 销量 | 备注 |")


def test_decimal_commas_do_not_separate_cells():
    assert read("prices.csv", b"Item;Price, net\nPump;4200,50\nPipe;3,20\n").text.endswith("| Pipe | 3,20 |")


def test_a_cell_stays_one_cell_whatever_it_holds():
    text = read("notes.csv", b'Item,Note\nPipe,"5"" long, a|b\nsecond line"\n').text

    assert text.splitlines()[2:] == [r'| Pipe | 5" long, a\|b second line |']


def test_a_first_row_of_figures_is_no_header():
    assert read("sales.csv", b"North,12\nSouth,15\n").text == "|  |  |\n| --- | --- |\n| North | 12 |\n| South | 15 |"


def test_years_can_head_columns():
    assert read("sales.csv", b"Region,2024,2025\nNorth,12,15\n").text.startswith("| Region | 2024 | 2025 |\n| ---")


def test_a_second_table_has_its_own_header():
    text = read("two.csv", b"Region,Units\nNorth,12\n\nCosts\nItem,Price\nPump,4200\n").text

    assert text.endswith("| North | 12 |\n\nCosts\n\n| Item | Price |\n| --- | --- |\n| Pump | 4200 |")


def test_a_quotation_that_never_closes_is_named():
    assert read("sizes.csv", b'Item,Size\nScreen,"55\nRadio,3\n') == "open_quote"


def test_a_small_file_cannot_grow_into_a_huge_table():
    assert read("wide.csv", b"x,y," * 2_500 + b"\n" + b"a,b\n" * 5_000) == "too_long"


def test_headings_that_repeat_are_told_apart_by_the_row_above():
    text = read("sales.csv", b"Sales\n,2025,,2026,\nRegion,H1,H2,H1,H2\nNorth,1,2,3,4\nSouth,5,6,7,8\n").text

    assert text.startswith("Sales\n\n| Region | 2025 H1 | 2025 H2 | 2026 H1 | 2026 H2 |\n| ---")
