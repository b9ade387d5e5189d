"""Faults that pass are retried. Those that last pause the session."""

import asyncio

import pytest

from bot.sandbox.slack import PUBLIC
from tests.bot.team import QUEUES, SPEED, at, closed, download, outline_of, repeated, showing

pytestmark = pytest.mark.logs("Slack refused", "Slack did not take", "Slack is not taking")


async def test_twenty_sessions_finish_with_a_fifth_of_all_calls_failing(bot, services):
    slack = await bot.start(model_deadline=10, max_runs=20, patience=60)
    for seed, service in enumerate((slack, services.model, services.tavily)):
        service.fail(429, 500, 503, "drop", "drop_after", share=0.2, seed=seed, retry_after=0)

    async def session():
        thread = await slack.mention(SPEED, channel=slack.add_channel())
        await (await thread.wait_for_button("approve", within=240)).click("approve")
        await thread.wait_for_file(within=240)
        return thread

    threads = await asyncio.gather(*(session() for _ in range(20)))

    for thread in threads:
        assert [len(showing(thread, text)) for text in ("version 1", "Research:", "is ready")] == [1, 1, 1]
        assert len(thread.files) == 1 and "⚠️" not in thread.transcript
    for service in (slack, services.model, services.tavily):
        assert 0.1 < sum(call.fault is not None for call in service.calls) / len(service.calls) < 0.3


async def test_calls_that_hang_are_given_up_and_made_again(bot, services):
    slack = await bot.start(model_deadline=1, search_deadline=1)
    services.model.fail("keep_alive", times=1)
    services.tavily.fail("hang", times=1)

    await (await slack.mention(f"quick: {SPEED}")).wait_for_button("evidence")


@pytest.mark.parametrize("interrupt", ["refresh_connections", "drop_connections"])
async def test_socket_mode_reconnects(slack, interrupt):
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")
    (old,) = slack.deliverer.connections

    await getattr(slack, interrupt)()
    await slack.until(lambda: [it for it in slack.deliverer.connections if it is not old])
    await outline.click("approve")

    await thread.wait_for_file()


@pytest.mark.parametrize(
    ("service", "causes"),
    [
        ("model", {401: "OPENAI_API_KEY", 402: "no credit", 503: "not answering"}),
        ("tavily", {401: "TAVILY_API_KEY", 432: "no credit", "drop": "not answering"}),
    ],
)
async def test_lasting_faults_pause_with_their_causes_and_the_session_resumes(bot, services, service, causes):
    slack = await bot.start(patience=0.5)
    thread = await slack.mention(QUEUES)
    waiting, action = await outline_of(thread), "approve"
    for fault, cause in causes.items():
        with getattr(services, service).fail(fault):
            await waiting.click(action)
            waiting, action = await thread.wait_for_button("resume", after=waiting), "resume"
        assert cause in waiting.text and waiting.pings == [thread.user]

    await waiting.click("resume")

    assert "⚠️" not in (await thread.wait_for_button("evidence")).text
    assert repeated(services.model.calls) == []


async def test_fault_before_the_questions_pauses_too(slack, services):
    with services.model.fail(402):
        thread = await slack.mention(QUEUES)
        pause = await thread.wait_for_button("resume")

    await pause.click("resume")

    await thread.wait_for_button("skip")


@pytest.mark.parametrize("mishap", ["deleted", "archived", "removed"])
async def test_report_goes_to_a_dm_when_the_thread_is_lost(slack, services, mishap):
    thread = await slack.mention(SPEED)
    with services.model.hold(at("summarise")) as writing:
        await (await thread.wait_for_button("approve")).click("approve")
        await writing.reached()
        await thread.wait_for("Research:")
        if mishap == "deleted":
            await thread.delete()
        slack.channel(PUBLIC).archived = mishap == "archived"
        slack.channel(PUBLIC).has_bot = mishap != "removed"
        slack.fail("drop_after", on=lambda call: call.arguments.get("channel", "").startswith("D"), times=1)

    await slack.until(lambda: [message for message in slack.messages_to() if message.files])

    answer, upload = slack.messages_to()
    assert "SQLite" in upload.files[0].text
    assert "SQLite" in (await answer.open_modal("evidence")).text


@pytest.mark.parametrize("step", ["files.getUploadURLExternal", "upload", "files.completeUploadExternal"])
async def test_upload_that_breaks_off_is_made_again_and_shows_once(bot, slack, step):
    slack.fail("drop_after", on=step, times=1)
    thread = await slack.mention(SPEED)
    await (await thread.wait_for_button("approve")).click("approve")

    await thread.wait_for_file()

    await bot.idle()
    assert len(thread.files) == 1


async def test_buttons_close_on_a_post_that_slack_took_unanswered(bot):
    slack = await bot.start(patience=0.3)
    with slack.fail(503, on="conversations.replies"):
        slack.fail("drop_after", on="chat.postMessage", times=1)
        thread = await slack.mention(QUEUES)
        questions = await thread.wait_for_button("skip")
        await questions.click("skip")
        await bot.idle()

    assert "Skipped" in (await closed(thread, questions)).text


async def test_report_is_kept_while_uploads_are_disabled(slack):
    slack.workspace.uploads_enabled = False
    thread = await slack.mention(SPEED)
    await (await thread.wait_for_button("approve")).click("approve")

    assert "footnote export" in (await thread.wait_for("file_uploads_disabled")).text

    slack.workspace.uploads_enabled = True
    assert "SQLite" in (await download(thread, await thread.wait_for_button("evidence"), "Markdown")).text


async def test_messages_outlast_an_outage_of_slack(bot, caplog):
    slack = await bot.start(patience=0.3)
    with slack.fail(503, on="chat.postMessage"):
        thread = await slack.mention(QUEUES)
        await bot.idle()
        assert "Slack is not taking messages" in caplog.text

    await thread.wait_for_button("skip")


async def test_edits_that_hang_hold_up_no_research(slack):
    thread = await slack.mention(QUEUES)
    with slack.hold("chat.update"):
        await (await outline_of(thread)).click("approve")
        await thread.wait_for_file()

    await thread.wait_for("Finished")
