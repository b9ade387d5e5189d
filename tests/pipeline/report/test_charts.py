import pytest

from pipeline.report.charts import chart_of
from pipeline.values.report import Chart, Gap, Row, Series, Statement, Table


def cell(text, **more):
    return Statement(text=text, passages=[f"for {text}"], **more) if isinstance(text, str) else text


def table(columns, labels="ABCD"):
    rows = zip(labels, zip(*columns.values(), strict=True), strict=False)
    return Table(
        caption="Plans",
        columns=list(columns),
        rows=[Row(label=label, cells=list(map(cell, cells))) for label, cells in rows],
    )


def test_the_largest_set_of_like_columns_is_drawn_with_its_passages():
    plans = table(
        {
            "Storage": ["5 GB", "10 GB", "20 GB"],
            "Team": ["$4", Gap(reason="not_found"), "$6.50"],
            "SSO": ["Yes", "No", "Yes"],
            "Business": ["$8", "$9", "12 dollars"],
        }
    )

    assert chart_of(plans, "bar") == Chart(
        kind="bar",
        title="Plans",
        unit="$",
        labels=["A", "B", "C"],
        series=[Series(name="Team", values=[4, None, 6.5]), Series(name="Business", values=[8, 9, 12])],
        passages=["for $4", "for $6.50", "for $8", "for $9", "for 12 dollars"],
    )


@pytest.mark.parametrize(
    ("cells", "unit", "values"),
    [
        (["$7.99 per user per month", "1Password charged $4/seat/mo in 2025."], "$ per user per month", [7.99, 4]),
        (["每月20元", "截至2025年3月为35元/月"], "元每月", [20, 35]),
        (["3.5亿元", "8000万元"], "万元", [35000, 8000]),
        (["$1.2 billion", "$900 million"], "$ million", [1200, 900]),
        (["$3 per 1M tokens", "$15 per 1M tokens"], "$ per 1M tokens", [3, 15]),
        (["−2.5%", "About 4 percent"], "%", [-2.5, 4]),
        (["增速为-3%", "增长5%"], "%", [-3, 5]),
        (["1,200 stars", "45k stars"], "stars", [1200, 45000]),
        (["120 tokens/s on an H100", "95 tokens per second"], "tokens/s", [120, 95]),
        (["793 TPS", "41 TPS"], "TPS", [793, 41]),
        (["$5 with CI/CD", "$6"], "$", [5, 6]),
        (["共120个节点", "8个节点"], "个节点", [120, 8]),
        (["71.2", "68"], "", [71.2, 68]),
    ],
)
def test_points_and_unit_are_read_from_the_cells(cells, unit, values):
    chart = chart_of(table({"Value": cells}), "bar")

    assert (chart.unit, chart.series[0].values) == (unit, values)


@pytest.mark.parametrize(
    "cells",
    [
        *(["$5", "$6", other] for other in ["$7-9", "$7 or $9", "Up to $7", "From $7", "$7+", "<$7", "Not $7", "Free"]),
        *(["$5", "$6", other] for other in ["€7", "HK$7", "7", "$7 a month", "$7 per user"]),
        *(["5元", "6元", other] for other in ["7至9元", "7元起", "7元以上", "不超过7元", "70多元", "7美元"]),
        ["$5", "$6", cell("$7", example=True)],
        ["$5", "$6", cell("$7", disputed=True)],
        ["$5 a month", "$60 a year"],
        ["8 ms", "2 s"],
        ["Rose 5%", "Fell 3%"],
        ["增长5%", "下降3%"],
        ["30 nodes", "12 regions"],
        ["30个节点", "12个区域"],
        ["793 TPS", "41 QPS"],
        ["30 psi", "2 bar"],
        ["4/5", "3/5"],
        ["2019", "2021"],
        ["Python 3.12", "Python 3.9"],
        ["v2", "v3"],
        ["$5", Gap(reason="unconfirmed")],
    ],
)
def test_a_column_is_not_drawn_unless_all_its_figures_are_exact_and_alike(cells):
    assert chart_of(table({"Value": cells}), "bar") is None


def test_bare_numbers_are_alike_only_as_far_as_their_headings_say():
    def drawn(plans):
        chart = chart_of(plans, "bar")
        return chart and [series.name for series in chart.series]

    assert drawn(table({"Stars": ["5", "6"], "Age": ["7", "8"]})) == ["Stars"]
    assert drawn(table({"Stars": ["5", "6"], "Read (ms)": ["7", "8"], "Write (ms)": ["1", "2"]})) == [
        "Read (ms)",
        "Write (ms)",
    ]
    assert drawn(table({"Wren": ["5", "6"]}, labels=["Latency (ms)", "Memory (GB)"])) is None


def test_a_line_needs_three_points():
    assert chart_of(table({"Share": ["5%", "6%"]}), "line") is None
    assert chart_of(table({"Share": ["5%", "6%", "9%"]}), "line").kind == "line"
