"""A socket that drops, and Slack's ways of asking the bot to slow down."""

import asyncio
import logging

import pytest

from storage.inbox import Inbox
from tests.bot.team import QUEUES, SPEED, showing


async def test_dead_address_is_replaced_and_each_reconnection_reads_missed_replies(bot, monkeypatch, caplog):
    monkeypatch.setattr("bot.slack.connection.PING_SECONDS", 1)
    caplog.set_level(logging.CRITICAL, "slack_bolt")  # The SDK logs each failed handshake as an error.
    slack = await bot.start()
    slack.deliverer.retry_delays = ()
    thread = await slack.mention(QUEUES)
    await thread.wait_for_button("skip")

    for dead, reply, wanted in [(1, "skip", "version 1"), (0, "add a part on backups", "outline version 2")]:
        slack.deliverer.dead_addresses = dead
        with slack.hold("apps.connections.open"):
            await slack.drop_connections()
            missed = await thread.reply(reply)
        await thread.wait_for(lambda message, wanted=wanted: wanted in message.text and "approve" in message.actions)
        assert not any(delivery.acked for delivery in missed.deliveries)

    await bot.idle()
    assert (await bot.session()).version == 2 and slack.deliverer.dead_addresses == 0


async def test_message_that_is_being_stored_as_the_bot_stops_is_acknowledged(bot, slack, monkeypatch):
    monkeypatch.setattr("bot.slack.connection.LAST_REQUESTS_SECONDS", 60)
    storing, stopping, add = asyncio.Event(), asyncio.Event(), Inbox.add

    async def add_late(*arguments):
        storing.set()
        await stopping.wait()
        return await add(*arguments)

    monkeypatch.setattr(Inbox, "add", add_late)
    slack.deliverer.retry_delays = ()
    asking = asyncio.create_task(slack.dm("help"))
    await storing.wait()

    stopping.set()
    await bot.stop()

    assert [delivery.acked for delivery in (await asking).root.deliveries] == [True]


@pytest.mark.parametrize("form", ["rate_limited", "ratelimited", 429])
async def test_rate_limit_in_any_form_is_retried(slack, form):
    fault = slack.fail(form, on="chat.postMessage", times=1)

    thread = await slack.mention(SPEED)

    await thread.wait_for_button("approve")
    assert len(fault.calls) == 1 and len(showing(thread, "outline version 1")) == 1
