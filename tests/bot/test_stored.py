"""What a release stored opens in this one. Each store has a finished, a waiting and a running session."""

import lzma
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.conversation.events import Clicked
from bot.conversation.outgoing import OUTGOING
from bot.exports import export, latest_report
from pipeline import read_record
from storage import tables
from tests.bot.team import at


@pytest.mark.parametrize("stored", ["1.db.xz"])
async def test_sessions_of_a_release_open_and_go_on(bot, services, folder, stored):
    (folder / "footnote.db").write_bytes(lzma.decompress((Path(__file__).parent / "stored" / stored).read_bytes()))
    slack = await bot.start(keep_days=0)
    _, waiting, done = (listed.session for listed in await bot.store.sessions.latest(3))

    report = await latest_report(bot.store, done)
    assert b"notes.txt" in await export(bot.store, done, report, "html")
    (folder / "research.json").write_bytes(await export(bot.store, done, report, "json"))
    record = read_record(folder / "research.json")
    assert record.report == report and record.follow_ups
    assert [len(subtopic.sources) > 1 for subtopic in record.subtopics] == [True, True]
    assert [OUTGOING.validate_json(row.data) for row in await bot.store.database.run(select(tables.outbox))]

    # This Slack has none of the threads, so the reports come as DMs.
    await slack.until(lambda: [message for message in slack.messages_to() if "evidence" in message.actions])
    assert not services.model.calls_to(at("write"))
    approval = Clicked(user=waiting.requester, action="approve", message=waiting.prompt)
    await bot.store.inbox.add(waiting.thread, "approval", approval.model_dump_json())
    await bot.start(keep_days=0)
    await slack.until(lambda: [message for message in slack.messages_to() if message.files])
