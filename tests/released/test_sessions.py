"""The sessions that the release left waiting or running go on, and the controls that it posted still work."""

import json

import pytest
from dbos import DBOS
from sqlalchemy import select

from bot.conversation.events import Clicked
from bot.sandbox.slack import PUBLIC
from bot.slack.outbox import DRAWN
from storage import tables
from tests.bot.team import at, download
from tests.released.stores import differences, exported_records, released_surface, unpack


@pytest.fixture
def folder(tmp_path):
    return tmp_path


@pytest.fixture
async def threads(bot, services, folder):
    """Today's bot on the release's data, and the release's threads by the control that each waits at."""
    unpack("1-threads.tar.xz", folder)
    left, slack = json.loads((folder / "slack.json").read_text()), services.slack
    for message in left["messages"]:
        slack.workspace.add_post(slack.channel(PUBLIC), {key: it for key, it in message.items() if key != "files"})
    await bot.start(keep_days=0)
    by_root = {thread.ts: thread for thread in slack.threads()}
    return {name: by_root[root] for name, root in left["threads"].items()}


@pytest.mark.logs("Slack refused")
async def test_database_alone_carries_its_sessions_on(bot, services, folder):
    unpack("1.db.xz", folder)
    slack = await bot.start(keep_days=0)
    _, waiting, _ = (listed.session for listed in await bot.store.sessions.latest(3))
    assert [DRAWN.validate_json(row.data) for row in await bot.store.database.run(select(tables.outbox))]

    # This Slack has none of the threads, so the reports come as DMs.
    await slack.until(lambda: [message for message in slack.messages_to() if "evidence" in message.actions])
    assert not services.model.calls_to(at("write"))
    approval = Clicked(user=waiting.requester, action="approve", message=waiting.prompt)
    await bot.store.inbox.add(waiting.thread, "approval", approval.model_dump_json())
    await bot.start(keep_days=0)
    await slack.until(lambda: [message for message in slack.messages_to() if message.files])


async def test_research_that_was_half_verified_ends_without_searching_or_writing_again(threads, services):
    await (await threads["resume"].wait_for_button("resume")).click("resume")

    before = [json.loads(text) for text in exported_records("1-threads.tar.xz").values()]
    halves = [it for it in before if {part["status"] for part in it["subtopics"]} == {"done", "in_progress"}]
    for thread in threads["resume"], threads["running"]:
        await thread.wait_for_file()
        final = await thread.wait_for_button("evidence")
        record = json.loads((await download(thread, final, final.options[-1])).content)
        (half,) = [it for it in halves if it["request"]["question"] == record["request"]["question"]]
        assert [part["status"] for part in record["subtopics"]] == ["done", "done"]
        for old, new in zip(half["subtopics"], record["subtopics"], strict=True):
            assert old["status"] != "done" or list(differences(old, new)) == []
    assert not services.model.calls_to(at("write")) and not services.tavily.calls
    assert {workflow.name for workflow in await DBOS.list_workflows_async()} >= {"turn", "job"}


async def test_every_control_that_the_release_posted_works(threads, services):
    left = {name: await threads[name].wait_for_button(name) for name in threads if name != "running"}
    picks = [action for action in left["answer"].actions if action.startswith("pick-")]
    assert {*left, *picks} == set(released_surface()["action_ids"])

    choice = left["answer"].options[1]
    await left["answer"].pick(choice)
    for action in ("answer", "skip", "approve", "stop", "resume", "write_up"):
        await left[action].click(action)
    await (await left["revise"].open_modal("revise")).submit("add a part on backups")

    assert "ackup" in (await left["evidence"].open_modal("evidence")).text
    assert "Backups" in (await download(threads["download"], left["download"], "Markdown")).text
    await threads["revise"].wait_for(lambda message: "approve" in message.actions and "Backups" in message.text)
    for action, following in {"answer": "approve", "skip": "approve", "stop": "resume"}.items():
        await threads[action].wait_for_button(following)
    assert any(choice in call.prompt for call in services.model.calls_to(at("outline")))
    for action in ("approve", "resume", "write_up"):
        await threads[action].wait_for_button("evidence")


async def test_report_of_the_release_gets_an_edition(threads, services):
    thread = threads["evidence"]
    asked = await thread.reply("one page for the board", mention=True)

    proposal = await thread.wait_for_button("approve", after=asked)
    await proposal.click("approve")

    await thread.wait_for_button("evidence", after=proposal)
    assert "no new search" in proposal.text and not services.tavily.calls
