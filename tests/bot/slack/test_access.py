"""Who may use the bot, how much they may send, and what it keeps."""

import asyncio
import logging
import socket

import aiohttp
import pytest

from bot.sandbox.slack import COLLEAGUE, OUTSIDER, PRIVATE, PUBLIC, REQUESTER, SHARED
from bot.settings import SettingError
from storage.retention import delete_session
from tests.bot.team import QUEUES, SPEED, download, paid, report_of


async def refusal(slack, thread):
    (call,) = await slack.wait_for_calls(lambda call: call.arguments.get("user") == thread.user)
    assert call.method == "chat.postEphemeral"
    return call.arguments["text"]


async def test_other_organisations_are_refused_unless_allowed(bot, slack, services):
    outsider = await slack.mention(SPEED, user=OUTSIDER, channel=SHARED)
    assert "organisation" in await refusal(slack, outsider)
    assert paid(services) == 0

    ours = await slack.mention(SPEED, channel=SHARED)
    await (await ours.wait_for_button("stop")).click("stop", user=OUTSIDER)
    await slack.wait_for_calls("chat.postEphemeral", 2)
    assert (await bot.session()).status == "reviewing"

    await bot.start(allow_external=True)
    await (await slack.mention(SPEED, user=OUTSIDER, channel=SHARED)).wait_for_button("approve")


async def test_bot_can_be_limited_to_channels_and_users(bot, services):
    slack = await bot.start(channels=PUBLIC, users=REQUESTER)

    assert "not enabled here" in await refusal(slack, await slack.mention(SPEED, channel=PRIVATE))
    assert "not enabled for you" in await refusal(slack, await slack.mention(SPEED, user=COLLEAGUE))

    assert paid(services) == 0
    await (await slack.mention(SPEED)).wait_for_button("approve")
    await (await slack.dm(SPEED)).wait_for_button("approve")


async def test_input_past_a_limit_is_refused_before_anything_is_paid(slack, services):
    long = await slack.mention("why " * 1_001 + "?")
    many = await slack.mention(SPEED, files={f"{number}.txt": b"x" for number in range(11)})

    await long.wait_for("4,000")
    await many.wait_for("11 files")

    assert paid(services) == 0


async def test_sessions_an_hour_are_limited_for_each_person(bot):
    slack = await bot.start(sessions_per_hour=2)

    threads = await asyncio.gather(*(slack.mention(SPEED) for _ in range(6)))
    replies = [await thread.wait_for() for thread in threads]

    assert sum("2 new sessions an hour" in reply.text for reply in replies) == 4
    await (await slack.mention(SPEED, user=COLLEAGUE)).wait_for_button("approve")


async def test_keys_are_in_no_log_message_file_or_row(bot, slack, services, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    with services.model.fail(401):
        thread = await slack.mention(SPEED)
        pause = await thread.wait_for_button("resume")
    await pause.click("resume")
    await (await thread.wait_for_button("approve")).click("approve")
    await thread.wait_for_file()
    final = await thread.wait_for_button("evidence")
    await download(thread, final, final.options[-1])
    await bot.stop()

    stored = b"".join(path.read_bytes() for path in bot.settings.data_dir.iterdir())
    everything = caplog.text + thread.transcript + "".join(file.text for file in thread.files)

    assert SPEED.encode() in stored and len(bot.settings.secrets()) == 5
    for key in bot.settings.secrets():
        assert key not in everything and key.encode() not in stored


async def test_deleted_session_is_gone_from_the_disk_and_its_buttons_say_so(bot, slack):
    thread = await slack.mention(f"{QUEUES} for Zanzibar")
    final = await report_of(thread)
    await bot.idle()

    assert await delete_session(bot.store.database, (await bot.session()).id)
    await final.click("evidence")

    (call,) = await slack.wait_for_calls("chat.postEphemeral")
    assert "deleted" in call.arguments["text"]
    await bot.stop()
    assert not any(b"Zanzibar" in path.read_bytes() for path in bot.settings.data_dir.iterdir())


async def test_http_mode_checks_the_signature_and_reports_health(bot, services):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    slack = await bot.start(http=("127.0.0.1", port))
    slack.deliverer.request_url = f"http://127.0.0.1:{port}/slack/events"

    await report_of(await slack.mention(QUEUES))

    calls, slack.app.signing_secret = paid(services), "another-secret"
    forged = await slack.mention(SPEED)
    assert not any(delivery.acked for delivery in forged.root.deliveries)
    await bot.idle()
    assert paid(services) == calls
    async with aiohttp.ClientSession() as client, client.get(f"http://127.0.0.1:{port}/health") as health:
        assert health.status == 200


@pytest.mark.parametrize("name", ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"])
async def test_wrong_token_is_named_at_the_start(bot, name):
    with pytest.raises(SettingError, match=name):
        await bot.start(**{name: "xoxb-wrong"})


async def test_another_apps_oauth_settings_change_nothing(bot, monkeypatch):
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "secret")
    slack = await bot.start()

    await (await slack.mention("help")).wait_for("quick:")
