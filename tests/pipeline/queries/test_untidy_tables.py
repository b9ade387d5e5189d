from datetime import datetime

import pytest

from pipeline.sources.documents import delimited, limits
from pipeline.sources.documents.sheets import writing
from tests.pipeline.queries.tables import cells, document, remarks, run
from tests.pipeline.sources.documents.files import read, saved, workbook


def column(*values, heading="x"):
    table = document(f"n\t{heading}\n" + "".join(f"r{at}\t{value}\n" for at, value in enumerate(values)))
    passage = run(f"SELECT n, {heading} FROM t", table)
    return [value for _, value in cells(passage)], remarks(passage)


@pytest.mark.parametrize(
    ("written", "meant", "said"),
    [
        (["1.234,50", "2.000", "7"], ["1,234.50", "2,000", "7"], {}),
        (
            ["1,234.50", "2,000", "1 000", "1'000.5", "12,34,567"],
            ["1,234.50", "2,000", "1,000", "1,000.50", "1,234,567"],
            {},
        ),
        (["1.234,50", "1,234.50", "2.000"], ["1,234.50", "1,234.50", "2"], {"decimal_point": 1}),
        (["1.234", "2.500"], ["1.234", "2.5"], {"decimal_point": 2}),
        (["1,234", "2,500"], ["1234", "2500"], {}),
        (
            ["$5", "($1,200.50)", "-$3", "4-", "USD 6", "$1.5m"],
            ["$5", "-$1,200.50", "-$3", "-$4", "$6", "$1,500,000"],
            {},
        ),
        (["1.1万", "￥３，０００", "2亿元", "（５）"], ["¥11,000", "¥3,000", "¥200,000,000", "-¥5"], {}),
        ([" $ 5.00 ", " $ -   ", "$-"], ["$5", "$0", "$0"], {}),
        (["12.5%", "３％"], ["12.5%", "3%"], {}),
        (["12%", "0.15"], ["12", "0.15"], {"units": 2}),
        (["$5", "€6"], ["5", "6"], {"units": 2}),
        (["5", "n/a", "", "about 9", "6", "#REF!"], ["5", "", "", "", "6", ""], {"unreadable": 3, "empty": 1}),
        (["007", "120"], ["007", "120"], {}),
        (["110101199003071234", "110101199003071235"], ["110101199003071234", "110101199003071235"], {}),
        (["2026/1/5", "2026年1月5日", "5 Jan 2026", "January 5th, 2026", "05-Jan-26", "46027"], ["2026-01-05"] * 6, {}),
        (["03/04/2026", "23/04/2026 1:05 PM"], ["2026-04-03", "2026-04-23 13:05:00"], {}),
        (["03/04/2026", "04/23/2026", "31/02/2026"], ["2026-03-04", "2026-04-23", ""], {"unreadable": 1}),
        (["03/04/2026", "05/05/2026"], ["2026-03-04", "2026-05-05"], {"month_first": 1}),
        (
            ["03/04/26", "23/04/26", "24/04/26", "04/25/26"],
            ["2026-04-03", "2026-04-23", "2026-04-24", "2026-04-25"],
            {"day_first": 1},
        ),
        (["03.04.2026", "Jan 2026"], ["2026-04-03", "2026-01"], {}),
        (["05/Jan/26 2:30 PM", "2026/01/05 2:30:00 PM GMT+8", "2026-01-05 14:30 PST"], ["2026-01-05 14:30:00"] * 3, {}),
        (["2026年1月5日 星期一"], ["2026-01-05"], {}),
        (["–5", "−2", "7"], ["-5", "-2", "7"], {}),
        (["North", "NORTH ", "North", "NA"], ["North", "North", "North", "NA"], {"spelling": 1}),
    ],
)
def test_values_are_read_as_they_were_meant_or_the_doubt_is_named(written, meant, said):
    assert column(*written) == (meant, said)


@pytest.mark.parametrize(
    ("heading", "written", "meant"),
    [
        ("sales_to_date", ["45000", "52000"], ["45000", "52000"]),
        ("月份", ["2026.1", "2026.10"], ["2026-01", "2026-10"]),
        ("version", ["3.1", "3.10"], ["3.1", "3.10"]),
    ],
)
def test_the_heading_tells_amounts_from_dates_and_names(heading, written, meant):
    assert column(*written, heading=heading) == (meant, {})


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("Sales\n\nRegion,Item,Sum\nN,a,1\nN,b,2\nS,a,4\nTotal,,7\nSource: ERP", {"total": 1, "note": 1}),
        ("Region,Item,Sum\nN,a,1\nN,b,2\nN total,,3\nS,a,4\nS,Total,4\n,,7", {"total": 3}),
        ("Region,Item,Sum\n合　计,,7\nN,a,1\nN,b,2\nN小计,,3\nS,a,4", {"total": 2}),
        ("Region,Item,Sum\nN,a,1\nN,b,2\nRegion,Item,Sum\nS,a,4", {"note": 1}),
        ("Region,Item,Sum\nN,Total Care,1\nN,Total Care,2\nS,Average,4", {}),
        ("Region,Item,Sum\nN,subtotal was wrong,1\nN,b,2\nS,a,4", {}),
        ("Region,Item,Sum\nN,a,1\n,b,2\nS,a,4", {"filled": 1}),
        ("Region,Time,Note,Sum\nN,0:10,a,1\nN,0:20,b,2\nS,0:30,c,4\n,1:00,--,7", {"total": 1}),
        ("Day,2026-01-31\nAll,7\nUnit,USD\n\nRegion,Item,Sum\nN,a,1\nN,b,2\nS,a,4", {}),
        ("Region,Item,Sum\nN,a,1\nN,b,2\nS,a,4\n\nConfidential", {"note": 1}),
        ("Region,Item,Sum\nN,a,1\nN,b,2\nS,a,4\nW,,", {"maybe_data": 1}),
        ("Region,Item,Sum\nW,,\nN,a,1\nN,b,2\nS,a,4", {"maybe_data": 1}),
        ("Region,Item,Sum\nN,a,1\n\nN,b,2\n\nS,a,4\n\n", {}),
    ],
)
def test_only_rows_of_data_are_counted(table, said):
    passage = run("SELECT region, SUM(sum) FROM t GROUP BY 1", document(table))

    assert (cells(passage), remarks(passage)) == ([["N", "3"], ["S", "4"]], said)


@pytest.mark.parametrize(
    ("table", "doubt"),
    [
        ("Firm,Sum\nShell,5\nTotal Energies,9\nBP,3\nEni,2", "maybe_total"),
        ("Firm,Sum\nShell,5\nBP,1,234.50\nEni,2\nOMV,7", "ragged"),
        ("Id,Firm,Sum\n" + "".join(f"{n},Shell,5\n" for n in [*range(20), 3]), "repeated"),
    ],
)
def test_a_row_that_may_be_wrong_is_kept_and_named(table, doubt):
    assert remarks(run("SELECT SUM(sum) FROM t", document(table))) == {doubt: 1}


@pytest.mark.parametrize(
    "head",
    [
        "Region,Sales,,Cost,\n,Q1,Q2,Q1,Q2",
        "Plan\nRegion,Sales,,Cost,Tax\n,Q1,Q2,,",
        ",Sales,,Cost,\nRegion,Q1,Q2,Q1,Q2",
    ],
)
def test_a_header_of_two_rows_names_its_columns_with_both(head):
    table = document(f"{head}\nN,1,2,3,4\nS,5,6,7,8")

    assert cells(run("SELECT region, sales_q2 FROM t", table)) == [["N", "2"], ["S", "6"]]


def test_a_heading_that_is_repeated_takes_no_row_of_data_into_the_header():
    table = document("Key,Labels,Labels\nA-1,bug,ui\nA-2,bug,api")

    assert cells(run("SELECT key, labels_2 FROM t", table)) == [["A-1", "ui"], ["A-2", "api"]]


@pytest.mark.parametrize(
    ("table", "total"),
    [
        ("Item;Kg\na;1,250\nb;2,500", "3.75"),
        ("Item\tKg\nb\t0,5\n" + "".join(f"a\t1,{n}\n" for n in range(100, 125)), "28.3"),
    ],
)
def test_a_decimal_comma_that_little_speaks_for_is_named(table, total):
    passage = run("SELECT SUM(kg) FROM t", document(table))

    assert (cells(passage), list(remarks(passage))) == ([[total]], ["decimal_comma"])


def test_a_row_of_units_belongs_to_the_header():
    assert cells(run("SELECT COUNT(*), SUM(price_eur) FROM t", document("Item,Price\n,EUR\na,1\nb,2"))) == [["2", "3"]]


def test_lines_that_head_groups_become_a_column():
    table = document("Item,Units,Sum\nNorth\na,1,1\nb,1,2\nSubtotal,2,3\nSouth\na,1,4")

    assert cells(run("SELECT section, SUM(sum) FROM t GROUP BY 1", table)) == [["North", "3"], ["South", "4"]]


def test_a_workbook_gives_its_exact_values_in_the_units_that_it_shows():
    book = workbook(S=[["Id", "Price", "Share", "Day"], [7, 1.234, 0.125, datetime(2026, 4, 3)]])
    for cell, number_format in {"A2": "000", "B2": '"$"0', "C2": "0%"}.items():
        book["S"][cell].number_format = number_format

    passage = run("SELECT * FROM t", document(saved(book), "t.xlsx"))

    assert (cells(passage), remarks(passage)) == ([["007", "$1.234", "12.5%", "2026-04-03"]], {})


def test_a_large_table_is_described_and_knows_no_limit_on_characters():
    table = document("Region,Code,Sum\n" + f"North,{'x' * 50},2\n" * 40_000)

    assert table.text.startswith("A table of 40,000 rows")
    assert len(table.text) < 500


def test_a_table_of_comments_can_still_be_found_by_its_words():
    comments = "".join(
        f"{n},The delivery of order {n} was late and nobody answered the telephone\n" for n in range(1_200)
    )

    assert "order 1199 was late" in document(f"Id,Comment\n{comments}").text


@pytest.mark.parametrize(("rows", "is_refused"), [(100, False), (101, True), (200, True)])
def test_the_limit_counts_rows_of_data(rows, is_refused, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_CSV_ROWS", 100)
    monkeypatch.setattr(limits, "MAX_WORKBOOK_ROWS", 100)
    monkeypatch.setattr(writing, "MAX_WORKBOOK_ROWS", 100)
    table = [["Item", "Sum"], *[["a", 1]] * rows, ["Total", rows]]
    text = "\n".join(f"{item},{value}" for item, value in table)

    outcomes = read("t.csv", text.encode()), read("t.xlsx", saved(workbook(S=table)))

    assert [each == "too_many_rows" for each in outcomes] == [is_refused] * 2
