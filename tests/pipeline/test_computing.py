"""Queries over attached tables, within the method."""

from benchmarks.tabular import data, files
from pipeline.follow_up import follow_up
from pipeline.report.tree import every_leaf
from pipeline.sources.table_rows import keep_rows
from pipeline.values.outline import Scope
from pipeline.values.report import Chart
from tests.pipeline.desk import SPEED, statements, texts
from tests.pipeline.edits import trusting
from tests.pipeline.queries.tables import document
from tests.pipeline.sources.documents.files import saved, workbook

SALES = "区域,品类,销售额\n华东,空调,1.2万\n华东,冰箱,３０００\n华北,空调,暂无\n华北,冰箱,500\n合计,,15500"
ORDERS = "Region,Product,Amount\nNorth,Pump,$10\nNorth,Hose,$15\nSouth,Pump,$7"
BY_REGION = "What is the total amount by region?"


async def attach(desk, content, name):
    desk.materials.append(await keep_rows(document(content, name), desk.ledger))


async def test_results_feed_a_chapters_table_and_chart_and_the_judge_sees_the_query(desk):
    await attach(desk, SALES, "销售.csv")

    report = await desk.run("各区域的销售额合计是多少？", scope=Scope(web=False))

    (chart,) = [leaf for leaf in every_leaf(report.summary, report.chapters) if isinstance(leaf, Chart)]
    assert (chart.labels, chart.series[0].values) == (["华东", "华北"], [15_000, 500])
    assert [source.site for source in report.sources] == ["销售.csv"]
    assert "SUM(" in desk.calls("verify")[0].prompt
    assert not desk.tavily.calls
    assert any(passage.computation for passage in (await desk.record(report)).passages.values())


async def test_a_failed_query_is_mended_once(desk):
    await attach(desk, ORDERS, "orders.csv")
    desk.edits["compute"] = lambda reply, prompt: (
        None if prompt.lines("failed") else {"sql": ["SELECT sales FROM orders"]}
    )

    report = await desk.quick(BY_REGION)

    assert "$25" in texts(report)
    assert ["no such column" in str(each.lines("failed")) for each in desk.prompts("compute")] == [False, True]


async def test_a_figure_in_an_alias_fails_whatever_the_judge_says(desk):
    await attach(desk, ORDERS, "orders.csv")
    sql = 'SELECT region, SUM(amount) AS "total amount, up 37%," FROM orders GROUP BY 1'
    desk.edits = trusting(compute=lambda reply, prompt: {"sql": [sql, sql.replace(", up 37%,", "")]})

    report = await desk.run(BY_REGION, scope=Scope(web=False))

    facts = " ".join(each.text for each in statements(report) if not each.inference)
    assert "$25" in facts and "37%" not in facts
    assert any("37%" in correction.reason for correction in report.corrections)


async def test_planning_sees_every_sheet(desk):
    sheets = {name: [[f"{name} id", f"{name} sum"], *[[1, 2]] * 200] for name in ("Orders", "Refunds", "Targets")}
    await attach(desk, saved(workbook(**sheets)), "book.xlsx")

    await desk.plan(SPEED)

    for stage in ("clarify", "outline"):
        listed = str(desk.prompts(stage)[0].line("brief")["attached_tables"])
        assert all(f"{name} sum" in listed for name in sheets)


async def test_no_query_is_written_without_tables_or_for_one_that_was_ruled_out(desk):
    await desk.run(SPEED)
    await attach(desk, files.orders_csv(data.orders(20)), "orders.csv")
    outline = desk.outline.model_copy(update={"scope": Scope(without=["orders.csv"])})

    await follow_up("1", BY_REGION, desk.brief, outline, [], desk.context())

    assert not desk.calls("compute")
    assert not outline.scope.uses("query", "targets.xlsx + orders.csv")
