"""Workflows and other apps that mention the bot."""

import pytest

from bot.sandbox.slack import BOT_USER, COLLEAGUE, OUTSIDER, PRIVATE, PUBLIC, REQUESTER, SHARED, WORKFLOW
from bot.settings import SettingError, load_settings
from bot.slack.other_apps import SPARE_MENTIONS
from tests.bot.team import QUEUES, SPEED, outline_of, paid

pytestmark = pytest.mark.logs("FOOTNOTE_APPS", "FOOTNOTE_CHANNELS", "FOOTNOTE_SESSIONS_PER_HOUR")


async def test_listed_workflow_starts_a_session_that_any_colleague_approves(bot):
    slack = await bot.start(apps=WORKFLOW)
    thread = await slack.mention_as_workflow(QUEUES, channel=SHARED)
    outline = await outline_of(thread)
    assert outline.text.startswith("Here is outline version 1.")

    await outline.click("approve", user=OUTSIDER)
    await thread.wait_for_ephemeral("organisation")
    await outline.click("approve", user=COLLEAGUE)

    await thread.wait_for_file(".md")
    session = await bot.session()
    assert (session.requester, session.approver, session.owner) == (WORKFLOW, COLLEAGUE, COLLEAGUE)
    assert slack.pings == [COLLEAGUE]
    assert WORKFLOW not in "".join(message.text for message in thread.bot_messages)


async def test_unlisted_workflow_gets_no_reply_and_one_log_line_with_its_id(bot, slack, services, caplog):
    threads = [await slack.mention_as_workflow(SPEED) for _ in range(2)]
    await bot.idle()

    assert caplog.text.count(f"add {WORKFLOW} to FOOTNOTE_APPS") == 1
    assert paid(services) == 0 and not any(thread.bot_messages for thread in threads)


async def test_app_is_held_to_the_channels_and_the_budget_but_not_the_list_of_users(bot, caplog):
    slack = await bot.start(apps=WORKFLOW, channels=PUBLIC, users=REQUESTER, daily_tokens=1)

    elsewhere = await slack.mention_as_workflow(SPEED, channel=PRIVATE)
    pause = await (await slack.mention_as_workflow(SPEED)).wait_for_button("resume")

    assert "today’s budget" in pause.text and not pause.pings
    assert not elsewhere.bot_messages and "FOOTNOTE_CHANNELS" in caplog.text


async def test_app_is_not_heard_inside_a_session(bot, services):
    slack = await bot.start(apps=f"{WORKFLOW},B0OTHERBOT")
    thread = await slack.mention_as_workflow(SPEED)
    await thread.wait_for_button("approve")
    await bot.idle()
    before = len(thread.bot_messages), paid(services)

    await thread.reply_as_workflow("approve")
    await thread.reply_as_other_bot(f"<@{BOT_USER}> add a part on backups")
    await bot.idle()

    assert (len(thread.bot_messages), paid(services)) == before


async def test_app_that_answers_every_reply_meets_the_hourly_limit_and_then_silence(bot):
    slack = await bot.start(apps=WORKFLOW, sessions_per_hour=1)

    replies = [await (await slack.mention_as_workflow(SPEED)).wait_for() for _ in range(1 + SPARE_MENTIONS)]
    last = await slack.mention_as_workflow(SPEED)
    await bot.idle()

    assert ["an hour" in reply.text for reply in replies] == [False] + [True] * SPARE_MENTIONS
    assert not last.bot_messages


@pytest.mark.parametrize("wrong", ["A024BE7LH", "U024BE7LH", "Zapier"])
def test_apps_are_named_by_bot_id(wrong):
    with pytest.raises(SettingError, match=r"FOOTNOTE_APPS .* bot ids"):
        load_settings({"FOOTNOTE_APPS": wrong})
