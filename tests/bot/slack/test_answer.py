"""The answer reaches the thread first, whatever becomes of its table, its files or the progress message."""

import asyncio

import pytest
from sqlalchemy.exc import OperationalError

from bot.slack import uploads
from tests.bot import values
from tests.bot.team import SPEED, showing


async def approved(slack):
    thread = await slack.mention(SPEED)
    await (await thread.wait_for_button("approve")).click("approve")
    return thread


async def test_answer_does_not_wait_for_its_files_and_they_follow_a_restart(bot, slack, monkeypatch):
    rendering = asyncio.Event()

    async def never_ends(*_):
        rendering.set()
        await asyncio.Future()

    with monkeypatch.context() as patch:
        patch.setattr(uploads, "export", never_ends)
        thread = await approved(slack)
        await thread.wait_for_button("evidence")
        await rendering.wait()
        await bot.stop()
    assert thread.files == []

    await bot.start()

    await thread.wait_for_file(".md")
    assert len(showing(thread, "is ready")) == len(thread.files) == 1


@pytest.mark.logs("database is locked")
async def test_report_is_delivered_though_its_progress_cannot_be_written(slack, monkeypatch, caplog):
    async def locked(*_):
        raise OperationalError("UPDATE outbox", None, Exception("database is locked"))

    monkeypatch.setattr("storage.outbox.Outbox.show_progress", locked)

    thread = await approved(slack)

    await thread.wait_for_file(".md")
    assert "progress could not be shown" in caplog.text and "Paused" not in thread.transcript


@pytest.mark.logs("msg_blocks_too_long")
async def test_table_is_posted_and_if_slack_refuses_it_the_answer_comes_without(slack, monkeypatch):
    async def research(*_):
        return values.report(values.table(text="777 jobs"))

    monkeypatch.setattr("bot.work.jobs.research", research)
    taken = await (await slack.mention(f"quick: {SPEED}")).wait_for_button("evidence")
    slack.fail("msg_blocks_too_long", on=lambda call: "raw_text" in str(call.arguments.get("blocks")))

    refused = await (await slack.mention(f"quick: {SPEED}")).wait_for_button("evidence")

    assert "777 jobs [1]" in taken.text
    assert "SQLite ran 900" in refused.text and "does not fit here" in refused.text
    assert "777" not in refused.text and "Sources of the table" not in refused.text
