"""A session is deleted, and its thread lives on."""

import pytest
from dbos import DBOS
from sqlalchemy import select

from storage import tables
from storage.retention import delete_session
from tests.bot.team import QUEUES_ZH, SPEED, at, closed, outline_of


@pytest.fixture(autouse=True)
def brisk_upkeep(monkeypatch):
    monkeypatch.setattr("bot.slack.running.SWEEP_SECONDS", 0.3)


async def delete(bot):
    session = await bot.session()
    assert await delete_session(bot.store.database, session.id)
    return session.id


async def assert_nothing_is_left(bot):
    await bot.idle()
    for table in (tables.sessions, tables.results, tables.ledger, tables.outbox):
        assert await bot.store.database.run(select(table)) == []
    assert await DBOS.list_workflows_async(status="ERROR") == []


async def test_old_buttons_say_that_it_was_deleted_and_leave_a_new_session_alone(bot, slack):
    thread = await slack.mention(f"quick: {SPEED}")
    old = await thread.wait_for_button("evidence")
    await delete(bot)

    await old.pick("Markdown")
    await thread.wait_for_ephemeral("deleted")
    await thread.reply(f"quick: {SPEED}", mention=True)
    new = await thread.wait_for_button("evidence", after=old)
    await old.pick("Markdown")
    await old.click("evidence")

    await slack.wait_for_calls("chat.postEphemeral", 3)
    assert all("deleted" in it.text for it in thread.ephemerals) and len(thread.ephemerals) == 3
    assert thread.files == [] and slack.calls_to("views.open") == []
    assert "SQLite" in (await closed(thread, old)).text and new.now.actions


async def test_chinese_session_says_so_in_chinese(bot, slack):
    thread = await slack.mention(QUEUES_ZH)
    outline = await outline_of(thread)
    await delete(bot)

    await outline.click("approve")

    await thread.wait_for_ephemeral("已被删除")
    assert "已被删除" in (await closed(thread, outline)).text


async def test_session_that_is_deleted_at_work_leaves_no_row_and_no_live_button(bot, slack, services):
    with services.model.hold(at("quick_answer")) as writing:
        thread = await slack.mention(f"quick: {SPEED}")
        await writing.reached()
        progress = await thread.wait_for_button("stop")
        id = await delete(bot)

    assert "deleted" in (await closed(thread, progress)).text
    await assert_nothing_is_left(bot)
    assert [row for row in await bot.store.database.run(select(tables.inbox)) if row.data or id in row.key] == []


async def test_end_of_a_deleted_sessions_job_is_not_taken_for_the_new_sessions(bot, slack, services):
    with services.model.hold(at("quick_answer"), times=1) as old, services.model.hold(at("verify")) as new:
        thread = await slack.mention(f"quick: {SPEED}")
        await old.reached()
        progress = await thread.wait_for_button("stop")
        await delete(bot)
        await thread.reply(f"quick: {SPEED}", mention=True)
        await new.reached()
        old.release()
        await progress.click("stop")
        await thread.wait_for_ephemeral("deleted")

    await thread.wait_for_button("evidence")
    assert "Stopped" not in thread.transcript


async def test_edit_in_flight_does_not_bring_back_the_buttons(bot, slack, services):
    with services.model.hold(at("quick_answer")), slack.hold("chat.update", times=1) as editing:
        thread = await slack.mention(f"quick: {SPEED}")
        (edit,) = await editing.reached()
        progress = await thread.wait_for_button("stop")
        await delete(bot)
        await closed(thread, progress)
        editing.release()
        await slack.until(lambda: edit.ended)

        assert "deleted" in (await closed(thread, progress)).text


async def test_deletion_as_the_outline_is_being_prepared_is_no_fault(bot, slack, delete_before_read):
    deleted = delete_before_read(1)
    thread = await slack.mention(QUEUES_ZH)

    await (await thread.wait_for_button("skip")).click("skip")

    await slack.until(lambda: deleted)
    await assert_nothing_is_left(bot)


@pytest.mark.parametrize("read", [1, 2, 3], ids=["turn", "progress", "job"])
async def test_deletion_as_research_begins_is_no_fault(bot, slack, delete_before_read, read):
    thread = await slack.mention(QUEUES_ZH)
    outline = await outline_of(thread)
    await bot.idle()
    deleted = delete_before_read(read)

    await outline.click("approve")

    await slack.until(lambda: deleted)
    await assert_nothing_is_left(bot)
    assert "出了问题" not in thread.transcript


@pytest.mark.parametrize(
    ("act", "read"),
    [
        pytest.param(lambda thread, answer: answer.click("evidence"), 1, id="evidence"),
        pytest.param(lambda thread, answer: answer.pick("Markdown"), 2, id="download"),
        pytest.param(lambda thread, answer: answer.pick("Research record (JSON)"), 3, id="record"),
        pytest.param(lambda thread, answer: thread.reply("and in WAL mode, how many then?"), 1, id="follow-up"),
        pytest.param(lambda thread, answer: thread.reply("watch this every Monday"), 1, id="watch"),
    ],
)
async def test_deletion_as_the_answer_is_being_used_is_no_fault(bot, slack, delete_before_read, act, read):
    thread = await slack.mention(f"quick: {SPEED}")
    answer = await thread.wait_for_button("evidence")
    await bot.idle()
    deleted = delete_before_read(read)

    await act(thread, answer)

    await closed(thread, answer)
    await assert_nothing_is_left(bot)
    assert deleted and thread.bot_messages[-1].ts == answer.ts and thread.files == []
