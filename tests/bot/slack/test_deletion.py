"""A session is deleted, and its thread lives on."""

import pytest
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
    await bot.idle()
    for table in (tables.sessions, tables.results, tables.ledger, tables.outbox):
        assert await bot.store.database.run(select(table)) == []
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
