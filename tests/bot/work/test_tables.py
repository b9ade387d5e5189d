"""An attached table, from the question to the session's end."""

from sqlalchemy import select

from benchmarks.tabular import data, files
from storage import tables
from storage.retention import delete_session
from tests.bot.team import download


async def test_totals_come_with_their_query_and_doubts_and_the_rows_last_as_long_as_the_session(bot, slack):
    orders = data.orders(3_000)
    north = sum(it.amount or 0 for it in orders if it.region == "North")
    unread = f"{sum(it.amount is None for it in orders)} cells of “Amount (EUR)” could not be read"
    thread = await slack.mention(
        "quick: What is the total amount by region?", files={"orders.csv": files.orders_csv(orders)}
    )

    answer = await thread.wait_for_button("evidence")

    assert f"{north:,}" in answer.text and "orders.csv" in answer.text and unread in answer.text
    page = (await download(thread, answer, "HTML, with evidence")).text
    for evidence in (await answer.open_modal("evidence")).text, page:
        assert all(part in evidence for part in ("GROUP BY", "all 3,000 rows", unread, "“Total”; row 3004"))

    await bot.start()
    await thread.reply("And the total units by product?", mention=True)

    most = max(sum(it.units for it in orders if it.product == name) for name in data.PRODUCTS)
    assert f"{most:,}" in (await thread.wait_for_button("evidence", after=answer)).text
    assert len(slack.calls_to("download")) == 1
    await bot.idle()
    await delete_session(bot.store.database, (await bot.session()).id)
    assert not await bot.store.database.run(select(tables.ledger.c.name))
