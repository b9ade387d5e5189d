from datetime import date

import pytest

from pipeline.checking.computed import computed_evidence
from pipeline.checking.figures import unsupported_figures
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.queries import messages
from pipeline.queries.catalogue import catalogue
from pipeline.queries.running import run_queries
from pipeline.sources.table_rows import keep_rows
from tests.pipeline.queries.tables import cells, document, remarks, run
from tests.pipeline.sources.documents.files import saved, workbook

SALES = document(
    "Day,Region,Units,Amount,Off\n2024-03-01,N,3,$150.50,10%\n2025-02-01,N,4,$49.50,0%\n2025-08-01,S,13,$600,50%"
)
NUMBERS = document("n,m\n" + "".join(f"{n},{n}\n" for n in range(1, 2_001)))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 0.37 AS churn",
        "SELECT region, 0.37 AS churn FROM t",
        "SELECT region, 37/100.0 FROM t",
        "SELECT units*0+5 FROM t",
        "SELECT units*0+1 FROM t",
        "SELECT units-units+100 FROM t",
        "SELECT 12.0*(units/units) FROM t",
        "SELECT SUM(amount)*0.37 FROM t",
        "SELECT SUM(amount)+12 FROM t",
        "SELECT (1+1+1)*units FROM t",
        "SELECT CASE WHEN units > 0 THEN 37 END FROM t",
        "SELECT CASE WHEN units > 0 THEN 12 ELSE units END FROM t",
        "SELECT IIF(units, 37, units) FROM t",
        "SELECT MAX(units, 37) FROM t",
        "SELECT AVG(100) FROM t",
        "SELECT SUM(37) FROM t",
        "SELECT COALESCE(NULLIF(units, units), 37) FROM t",
        "SELECT LAG(units, 9, 37) OVER () FROM t",
        "SELECT CAST('37' AS REAL) + units FROM t",
        "SELECT '37%' FROM t",
        'SELECT "37" FROM t',
        "SELECT units || '7' FROM t",
        "SELECT LENGTH('abcde') FROM t",
        "SELECT REPLACE(region, 'N', '37') FROM t",
        "SELECT strftime('37', day) FROM t",
        "SELECT char(51, 55) FROM t",
        "SELECT 0x25 FROM t",
        "SELECT x'3337' FROM t",
        "SELECT TRUE + TRUE FROM t",
        "SELECT POWER(units, 0) FROM t",
        "SELECT (SELECT 37) FROM t",
        "SELECT * FROM (SELECT 37 AS units FROM t)",
        "WITH u(amount) AS (SELECT 37) SELECT SUM(amount) FROM u, (SELECT region FROM t)",
        "WITH t AS (SELECT 37 AS units) SELECT units FROM t",
        "SELECT units FROM t UNION ALL SELECT 37",
        "SELECT column1 FROM t, (VALUES (37))",
        "SELECT COUNT(*) FROM (SELECT units FROM t LIMIT 2)",
    ],
)
def test_a_figure_that_the_query_supplies_gives_no_result(sql):
    assert isinstance(run(sql, SALES), str)


@pytest.mark.parametrize(
    ("sql", "result"),
    [
        ("SELECT ROUND(AVG(amount), 2) FROM t", "$266.67"),
        ("SELECT SUM(amount) FROM t WHERE substr(day, 1, 4) = '2025' AND units > 3.5", "$649.50"),
        ("SELECT 100.0 * SUM(CASE WHEN region = 'S' THEN amount ELSE 0 END) / NULLIF(SUM(amount), 0) FROM t", "75%"),
        ("SELECT ROUND(AVG(units > 3) * 100, 1), ROUND(AVG(IIF(units > 3, 100.0, 0)), 1) FROM t", "66.7% 66.7%"),
        ("SELECT COUNT(*), COUNT(DISTINCT region), SUM(1), COUNT(*) FILTER (WHERE units > 5) FROM t", "3 2 3 1"),
        ("SELECT SUM(amount * (1 - off / 100.0)), AVG(off), TOTAL(units) * 12 FROM t", "$484.95 20% 240"),
        ("SELECT SUM(units) * 100, COUNT(*) * 100 FROM t", "2000 300"),
        ("SELECT SUM(amount) * 1.19, SUM(amount) * (1 + 19 / 100.0) FROM t", "$952 $952"),
        ("SELECT COALESCE(SUM(amount), 0) FROM t WHERE region = 'W'", "$0"),
        ("SELECT 'Q' || ((strftime('%m', day) + 2) / 3) AS q, SUM(units) FROM t GROUP BY q", "Q1 7 Q3 13"),
        ("SELECT strftime('%Y-%m', day), RANK() OVER (ORDER BY units) FROM t LIMIT 1", "2024-03 1"),
        ("SELECT julianday(MAX(day)) - julianday(MIN(day)), date(MIN(day), 'start of year') FROM t", "518 2024-01-01"),
        (
            "SELECT AVG(units) FROM (SELECT units FROM t ORDER BY 1 LIMIT 2 - (SELECT COUNT(*) FROM t) % 2 OFFSET 1)",
            "4",
        ),
        ("WITH y AS (SELECT region r, SUM(amount) a FROM T GROUP BY 1) SELECT COUNT(*), MAX(a) FROM y", "2 $600"),
        (
            "SELECT (SUM(amount) / LAG(SUM(amount)) OVER (ORDER BY region) - 1) * 100, region FROM t GROUP BY 2",
            " N 200% S",
        ),
        ("SELECT region, SUM(units) FROM t GROUP BY 1 UNION ALL SELECT 'All', SUM(units) FROM t", "N 7 S 13 All 20"),
        ("SELECT a.units, (SELECT MAX(units) FROM t b WHERE b.region = a.region) FROM t a LIMIT 1", "3 4"),
    ],
)
def test_working_with_the_data_gives_a_result_in_its_unit(sql, result):
    passage = run(sql, SALES, given=[19, 1.19])

    assert not isinstance(passage, str), passage
    assert " ".join(cell for row in cells(passage) for cell in row) == result


def test_aliases_labels_and_conditions_vouch_for_nothing_but_a_year_that_the_data_has():
    sql = "SELECT '41%', SUM(amount) AS \"up 37% in EUR\" FROM t WHERE day LIKE '2025%' AND units NOT IN (58, 1999)"
    passage = run(sql, SALES)
    evidence = computed_evidence(passage.text, passage.computation)

    assert unsupported_figures("From February 2025 to the end of 2025 it was $649.50.", evidence) == []
    assert unsupported_figures("In 1999, 58 were up 37% or 41%, to €649.50.", evidence) == [
        "1999",
        "58",
        "37%",
        "41%",
        "€649.50",
    ]


def test_pieces_times_a_price_are_no_pieces():
    passage = run("SELECT SUM(n * price), SUM(n) * 12 FROM t", document("Item,n,Price\na,2件,1.5\nb,3件,2"))

    assert cells(passage) == [["9", "60 件"]]


def test_the_unit_in_a_heading_holds_for_its_sum():
    passage = run('SELECT SUM("销售额_万元") FROM t', document("区域,销售额（万元）\n华东,120\n华北,35"))

    assert unsupported_figures("合计155万元。", computed_evidence(passage.text, passage.computation)) == []


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("DELETE FROM t", "authoriz"),
        ("CREATE TABLE u AS SELECT 1", "authoriz"),
        ("ATTACH ':memory:' AS other", "authoriz"),
        ("PRAGMA query_only = OFF", "authoriz"),
        ("SELECT name FROM sqlite_master", "prohibited"),
        ("SELECT load_extension('x') FROM t", "authoriz"),
        ("SELECT n FROM t; SELECT m FROM t", "one statement"),
        ("WITH RECURSIVE r(x) AS (SELECT n FROM t UNION ALL SELECT x FROM r) SELECT x FROM r", "authoriz"),
        ("SELECT COUNT(*) FROM t a, t b, t c", "too long"),
        ('SELECT COUNT(*) FROM t WHERE "nn" > 5', "nn"),
        ("SELECT SUM(n) / COUNT(*) FROM t", "remainder"),
        ("SELECT SUM(n) FROM t WHERE n < 0", "finds nothing"),
    ],
)
def test_a_query_can_only_read_the_tables_and_is_told_why_it_failed(sql, reason):
    assert reason in run(sql, NUMBERS, seconds=0.1)


@pytest.mark.parametrize(
    "value",
    ["SUM(region)", "AVG(CAST(region AS REAL))", "MAX(day) - MIN(day)", "SUM(IIF(units > 3, TRIM(region), 0))"],
)
def test_text_and_dates_are_not_added_up_as_if_they_were_numbers(value):
    assert "no numbers" in run(f"SELECT {value} FROM t", SALES)


def test_a_long_result_says_how_many_rows_it_lacks():
    passage = run("SELECT n FROM t", NUMBERS)

    assert (len(cells(passage)), remarks(passage)) == (60, {"cut": 1_940})


async def test_a_query_that_needs_too_much_memory_fails_alone(monkeypatch):
    monkeypatch.setattr(messages, "MAX_MEMORY", 200 * 2**20)
    ledger = InMemoryLedger()
    tables = catalogue([await keep_rows(NUMBERS, ledger)])
    queries = [
        "SELECT a.n, (SELECT group_concat(n) FROM t) || a.n FROM t a, t b ORDER BY 2",
        "SELECT MAX(n) * 1.19 FROM t",
    ]

    greedy, modest = await run_queries(queries, tables, "with 19% tax", date(2026, 1, 1), ledger)

    assert "memory" in greedy.reason
    assert modest.rows == [["2,380"]]


def test_a_result_names_each_sheet_that_it_read_apart():
    book = document(saved(workbook(**{"Fees, net": [["n"], [1], [2]], "Use": [["n"], [3], [4]]})), "b.xlsx")
    fees, use = catalogue([book])

    passage = run(f"SELECT sum(n) FROM (SELECT n FROM {fees} UNION ALL SELECT n FROM {use})", book)

    assert passage.locator.names == ("Fees, net", "Use")
