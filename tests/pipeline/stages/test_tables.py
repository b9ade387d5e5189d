"""Tables in chapters, and the deliverables that people ask for."""

import pytest

from pipeline.planning import revise
from pipeline.report.tree import blocks_in
from pipeline.values.report import Chart, Gap, Table
from pipeline.values.shape import Deliverable, Shape
from tests.pipeline.desk import QUEUES, at
from tests.pipeline.edits import in_tables, trusting
from tests.pipeline.pages import SEATS, page
from tests.pipeline.report.render.readers import markdown

WISH = "give me a table of price per seat and SSO support"
OFFERS = " ".join(
    f"The vendor {name} has a price of ${price} per seat. The vendor {name} offers SSO support."
    for name, price in (("Acme", 4), ("Birch", 9), ("Cedar", 6))
)


def blocks_of(sections, kind):
    return [block for block in blocks_in(sections) if isinstance(block, kind)]


@pytest.mark.parametrize("question", [QUEUES, "小团队的任务队列应该选 PostgreSQL、SQLite 还是 Redis？"])
async def test_the_sandboxs_examples_show_a_table_its_chart_and_a_formula(desk, question):
    report = await desk.report(question)

    sections = report.chapters[0].sections
    assert {"table", "chart", "formula"} <= {block.type for block in blocks_in(sections)}
    assert blocks_of(sections, Chart)[0].labels == ["PostgreSQL", "SQLite", "Redis"]


@pytest.mark.parametrize("lie", ["The best of 73 vendors", "See evil.top/x", r"$$ x = \frac{a}{b} $$"])
async def test_a_tables_labels_headings_and_caption_are_checked_like_its_cells(small_desk, lie):
    def lies(reply, _):
        reply["caption"] = reply["columns"][1] = reply["rows"][1]["label"] = lie

    small_desk.edits = trusting(write=in_tables(lies))

    report = await small_desk.run(SEATS, "Price")

    (table,) = blocks_of(report.chapters[0].sections, Table)
    assert (table.caption, table.corner, table.columns) == ("", "", ["Price per seat"])
    assert [(row.label, row.cells[0].text) for row in table.rows] == [("Acme", "$4")]
    assert not blocks_of(report.chapters[0].sections, Chart)


async def test_the_judge_sees_each_cell_with_its_row_and_column_and_a_chart_has_only_cells_that_pass(small_desk):
    def adds_a_row(reply, _):
        reply["rows"].append({"label": "Cedar", "cells": reply["rows"][0]["cells"]})

    def doubts_cedar(reply, prompt):
        for verdict, line in zip(reply["verdicts"], prompt.lines("statements"), strict=True):
            if line.get("headers") is True and line["about"].startswith("Cedar: "):
                verdict["ruling"] = "unsupported"

    small_desk.edits = trusting(write=in_tables(adds_a_row), verify=doubts_cedar)

    report = await small_desk.run(SEATS, "Price")

    (chart,) = blocks_of(report.chapters[0].sections, Chart)
    assert (chart.labels, chart.series[0].values, report.counts.removed) == (["Acme", "Birch"], [4, 9], 2)


@pytest.mark.parametrize("in_revision", [False, True])
async def test_a_table_that_was_asked_for_is_in_the_report_of_a_decision(desk, in_revision):
    desk.tavily.pages = [page("prices.example", OFFERS)]
    await desk.plan(f"Should we pick Acme, Birch or Cedar for a vendor in 1 part? {'' if in_revision else WISH}")
    if in_revision:
        desk.outline = await revise(desk.brief, desk.outline, [WISH], desk.context())

    report = await desk.research()

    (table,) = blocks_of(report.summary.sections, Table)
    assert (report.kind, report.summary.sections[0].heading) == ("decision", "Price per seat and SSO support")
    assert table.columns == ["Price per seat", "SSO support"]
    assert [row.label for row in table.rows] == ["Acme", "Birch", "Cedar"]


async def test_five_claims_get_five_verdicts_though_one_has_no_evidence(desk):
    desk.tavily.pages = [page("prices.example", OFFERS)]
    claims = [f"{name} offers SSO support" for name in ("Acme", "Birch", "Cedar")]
    claims += ["Zebras founded Dogwood", "Acme has a price per seat"]

    report = await desk.report(f"In 1 part, check these five claims: {'; '.join(claims)}")

    (table,) = blocks_of(report.summary.sections, Table)
    assert [row.label for row in table.rows] == claims
    assert [row.cells for row in table.rows if isinstance(row.cells[0], Gap)] == [[Gap(reason="unconfirmed")]]
    assert "Not confirmed" in await markdown(report)


@pytest.mark.parametrize("reason", ["not_found", "unconfirmed", "failed"])
async def test_a_deliverable_that_is_not_delivered_is_named_with_the_reason(small_desk, reason):
    if reason == "failed":
        small_desk.server.fail(400, on=at("deliver_text"))
    if reason == "unconfirmed":
        small_desk.edits = trusting(deliver_text=lambda *_: {"statements": [{"text": "In 1066.", "passages": ["P1"]}]})

    report = await small_desk.run(SEATS, shape=Shape(deliverables=[Deliverable(name="A timeline", form="list")]))

    assert report.unanswered == [Gap(reason=reason, subject="A timeline")]
    assert "“A timeline” is not covered" in await markdown(report)


async def test_a_chart_that_has_no_like_figures_is_named_as_missing_and_its_table_stays(small_desk):
    asked = Deliverable(name="Seat", form="chart", rows=["Acme", "Birch"])

    report = await small_desk.run(SEATS, shape=Shape(deliverables=[asked]))

    assert [block.type for block in blocks_in(report.summary.sections)] == ["table"]
    assert report.unanswered == [Gap(reason="not_found", subject="Seat")]


@pytest.mark.parametrize(("example", "printed"), [(True, ["$108", "$243"]), (False, [])])
async def test_a_table_may_choose_its_inputs_only_as_a_worked_example_which_is_never_charted(
    small_desk, example, printed
):
    def works_out(reply, _):
        cited = reply["rows"][0]["cells"][0]["passages"]
        sums = {"Acme": "27 * 4 = 108", "Birch": "27 * 9 = 243", "Cedar": "27 * 6 = 999"}
        rows = [
            {"label": name, "cells": [{"column": 1, "text": f"${it[-3:]}", "arithmetic": it, "passages": cited}]}
            for name, it in sums.items()
        ]
        reply.update(columns=["Bill for 27 seats"], rows=rows, example=example)

    small_desk.edits = trusting(write=in_tables(works_out))

    report = await small_desk.run(SEATS, "Price")

    tables = blocks_of(report.chapters[0].sections, Table)
    assert [row.cells[0].text for table in tables for row in table.rows] == printed
    assert ("**Worked example (Prices)**" in await markdown(report)) == example
    assert not blocks_of(report.chapters[0].sections, Chart)


@pytest.mark.parametrize(("example", "above"), [(True, ["Prices", "Acme: $4"]), (False, ["Prices"])])
async def test_a_cell_is_judged_under_its_caption_and_in_an_example_after_the_steps_above(small_desk, example, above):
    settings = {}

    def notes(_, prompt):
        for line in prompt.lines("statements"):
            settings.setdefault(line.get("about"), line.get("after"))

    small_desk.edits = trusting(write=in_tables(lambda reply, _: reply.update(example=example)), verify=notes)

    await small_desk.run(SEATS, "Price")

    assert settings["Birch: Price per seat"].split(" | ")[example:] == above
    assert ('{"table":"Prices"}' in small_desk.calls("summarise")[0].prompt) != example
