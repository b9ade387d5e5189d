"""Rows that the release wrote to the outbox, and had not sent yet, are sent."""

from bot.sandbox.slack import REQUESTER
from storage.session import Thread
from tests.bot.team import SPEED

MESSAGE = '{"text":"%s","blocks":[{"type":"section","text":{"type":"mrkdwn","text":"%s","verbatim":true}}]}'
ROWS = {
    "post": '{"type":"post","message":' + MESSAGE % ("Paused", "*Paused.*") + ',"or_to":""}',
    "whisper": '{"type":"whisper","user":"' + REQUESTER + '","message":' + MESSAGE % ("Noted", "Noted.") + "}",
    "upload": '{"type":"upload","result":"report-1","formats":["md"],"or_to":""}',
}


async def test_each_kind_of_row_reaches_the_thread(bot, slack):
    thread = await slack.mention(f"quick: {SPEED}")
    await thread.wait_for_button("evidence")

    for key, data in ROWS.items():
        await bot.store.outbox.add(Thread(channel=thread.channel, ts=thread.ts), key, data)
    await thread.reply("thanks", mention=True)

    assert "SQLite" in (await thread.wait_for_file(".md")).text
    assert thread.ephemerals[-1].text == "Noted." and "Paused." in thread.transcript
