"""What people are told of queries over their tables: that they cost a call, and that one failed."""

import pytest

from bot.wording import Words
from bot.wording.notices import follow_up_shortfalls, shortfalls
from pipeline.errors import NothingFound
from pipeline.estimate import estimate
from pipeline.follow_up import follow_up
from pipeline.report.render import render
from pipeline.sources.table_rows import keep_rows
from pipeline.values.outline import Scope
from pipeline.values.report import LeftOut
from tests.pipeline.desk import texts
from tests.pipeline.sources.documents.files import read

TOTALS = "What is the total amount by region?"
BAD = "SELECT SUM(profit) FROM orders"
FAILED = [LeftOut(name="orders.csv", cause="query_failed")]


@pytest.fixture
async def desk(desk):
    rows = "".join(f"{('North', 'South')[at % 2]},{at}\n" for at in range(1_200))
    for name, text in {"orders.csv": f"Region,Amount\n{rows}", "staff.csv": "Name,Age\nAl,30\n"}.items():
        document = read(name, text.encode()).model_copy(update={"title": name})
        desk.materials.append(await keep_rows(document, desk.ledger))
    return desk


def one_fails(mended):
    return lambda reply, prompt: {"sql": mended if prompt.lines("failed") else [*reply["sql"], BAD]}


@pytest.mark.parametrize("mended", [[BAD], []], ids=["fails again", "given up"])
async def test_a_query_that_is_not_mended_is_a_named_gap_beside_those_that_ran(desk, mended):
    desk.edits["compute"] = one_fails(mended)

    report = await desk.run(TOTALS, scope=Scope(web=False))

    assert "360,000" in texts(report) and report.left_out == FAILED
    assert list(shortfalls(report, Words("en"))) == [
        "⚠️ A query over “orders.csv” failed, so a figure that it would have given may be missing."
    ]
    assert "A query over “orders.csv” failed" in (await render(report, "md")).decode()


async def test_a_mended_query_is_no_gap_and_a_follow_up_names_its_own(desk):
    desk.edits["compute"] = one_fails(["SELECT SUM(amount) FROM orders"])
    assert not (await desk.run(TOTALS, scope=Scope(web=False))).left_out

    desk.edits["compute"] = one_fails([BAD])
    answer = await follow_up("1", "How do heat pumps do in winter?", desk.brief, desk.outline, [], desk.context())

    assert "对“orders.csv”的查询未能完成" in follow_up_shortfalls(answer, Words("zh"))[0]


async def test_it_is_named_when_nothing_else_was_found(desk):
    desk.edits["compute"] = one_fails([BAD])

    with pytest.raises(NothingFound) as nothing:
        await desk.quick("Which heat pump is quietest? No web.")

    assert nothing.value.left_out == FAILED


async def test_the_estimate_has_a_call_for_each_subtopic_while_a_table_is_in_use(desk):
    def calls(**scope):
        desk.approve(TOTALS, "A", "B", scope=Scope(**scope))
        expected = estimate(desk.outline.sub_topics, desk.brief, desk.outline, desk.model, desk.search, desk.materials)
        return expected.usage.model_calls

    assert calls() == calls(without=["orders.csv", "staff.csv"]) + 2
