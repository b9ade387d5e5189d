"""What people get when they talk to the bot in place of clicking."""

import json

from bot.sandbox.slack import COLLEAGUE, REQUESTER
from tests.bot.team import QUEUES, SPEED, at, closed, download, outline_of, showing


async def test_approval_that_a_model_read_starts_nothing_until_the_click(bot, slack, services):
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")
    await thread.wait_for("What should change?", after=await thread.reply("ok 👎"))

    asking = await thread.wait_for_button("approve", after=await thread.reply("yep, fire away"))

    session = await bot.session()
    assert "Shall I start" in asking.text and (session.state, session.version) == ("reviewing", 1)
    await asking.click("approve")
    assert "Approved" in (await closed(thread, outline)).text and "Approved" in (await closed(thread, asking)).text


async def test_stop_that_a_model_read_gets_past_research_that_fills_every_connection(bot, services):
    slack = await bot.start(model_concurrency=1)
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")
    with services.model.hold(at("rate")) as rating:
        await outline.click("approve")
        await rating.reached()
        await thread.wait_for("I am researching", after=await thread.reply("how is it going?"))

        await thread.reply("wrong question, kill it")

        pause = await thread.wait_for_button("resume")
    await thread.wait_for("Shall I carry on", after=await thread.reply("keep going then"))
    assert (await bot.session()).status == "paused"
    await thread.reply("resume")
    assert "Resumed" in (await closed(thread, pause)).text


async def test_messages_keep_their_order_across_a_restart_and_with_the_model_down(bot, slack, services):
    thread = await slack.mention(QUEUES)
    await outline_of(thread)
    with services.model.hold(at("intent")) as reading:
        await thread.reply("more on small teams")
        await reading.reached()
        await thread.reply("add a part on backups")
        await bot.stop()
    services.model.fail(500, on=at("intent"))

    await bot.start()

    await thread.wait_for("outline version 2")
    second = await bot.store.outlines.get((await bot.session()).id, 2)
    assert second.feedback == ["more on small teams", "add a part on backups"]


async def test_questions_come_back_after_a_stop_and_ok_keeps_the_assumptions(bot, slack):
    thread = await slack.mention(QUEUES)
    await thread.wait_for_button("skip")
    await thread.reply("stop")
    pause = await thread.wait_for_button("resume")
    await pause.click("resume")
    await thread.wait_for_button("skip", after=pause)

    await thread.reply("好的")

    assert "Assuming" in (await thread.wait_for_button("approve")).text
    assert (await bot.session()).brief.replies == []


async def test_requests_after_the_report_search_for_nothing(slack, services):
    thread = await slack.mention(f"quick: {SPEED}")
    await thread.wait_for_button("evidence")
    searches = len(services.tavily.calls)

    await thread.reply("send me the Word version", mention=True)
    await thread.reply("email it to finance", mention=True)
    await thread.reply("perfect", mention=True)

    await thread.wait_for_file(".docx")
    await thread.wait_for("I cannot do that")
    await thread.wait_for_ephemeral("changed nothing")
    assert len(services.tavily.calls) == searches and not services.model.calls_to(at("follow_up"))


async def test_follow_up_is_routed_once_while_its_intent_is_read_without_page_text(slack, services):
    thread = await slack.mention(f"quick: {SPEED}")
    first = await thread.wait_for_button("evidence")

    with services.model.hold(at("intent")) as reading:
        await thread.reply("And how many jobs per second with SQLite in WAL mode?", mention=True)
        await reading.reached()
        await services.model.wait_for_calls(at("route"))

    await thread.wait_for_button("evidence", after=first)
    (read,), (_,) = services.model.calls_to(at("intent")), services.model.calls_to(at("route"))
    session, message = map(json.loads, read.arguments["messages"][1]["content"].splitlines()[1::4])
    assert session == {"state": "done", "has_report": True, "question": SPEED} and list(message) == ["text"]


async def test_deleting_takes_the_owners_click_and_a_typed_yes_approves_nothing(bot, slack):
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")
    await thread.reply("delete this session", user=COLLEAGUE, mention=True)
    refusal = await thread.wait_for_ephemeral(REQUESTER)
    await thread.reply("wipe everything about this")
    asking = await thread.wait_for_button("delete")

    await asking.click("delete", user=COLLEAGUE)
    await thread.wait_for_ephemeral(REQUESTER, after=refusal)
    await thread.wait_for_ephemeral("takes a click", after=await thread.reply("yes"))
    assert (await bot.session()).state == "reviewing"
    await asking.click("delete")

    assert "deleted" in (await closed(thread, asking)).text
    await closed(thread, outline)
    assert await bot.store.sessions.latest(1) == []


async def test_steering_is_listed_and_lifted_and_the_record_keeps_it(slack, services, monkeypatch):
    monkeypatch.setattr("bot.work.progress.STILL_SECONDS", 0)
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")
    instructions = ["only use a.example", "mind large banks", "stress the costs"]
    with services.model.hold(at("rate")) as rating:
        await outline.click("approve")
        await rating.reached()
        for text in instructions:
            await thread.reply(text, mention=True)
        progress = await thread.wait_for_button("lift-3")
        assert all(text in progress.text for text in instructions)

        await progress.click("lift-2")
        await thread.reply("any site is fine again, not only a.example", mention=True)
        await thread.until(lambda: len(showing(thread, "lifted")) == 2)

    final = await thread.wait_for_button("evidence")
    (summary,) = services.model.calls_to(at("summarise"))
    assert [text for text in instructions if text in summary.prompt] == ["stress the costs"]
    await thread.wait_for_file()
    record = json.loads((await download(thread, final, final.options[-1])).content)
    assert [steer["text"] for steer in record["steering"]] == instructions


async def test_question_is_answered_while_a_reissue_waits_and_once_it_is_stopped(bot, slack, services):
    thread = await slack.mention(f"quick: {SPEED}")
    first = await thread.wait_for_button("evidence")
    await thread.reply("go deeper on backups", mention=True)
    outline = await thread.wait_for_button("approve")

    await thread.reply(SPEED, user=COLLEAGUE, mention=True)

    second = await thread.wait_for_button("evidence", after=first)
    assert second.pings == [COLLEAGUE] and "approve" in outline.now.actions
    with services.model.hold(at("integrate")) as researching:
        await outline.click("approve")
        await researching.reached()
        await thread.wait_for("as soon as", after=await thread.reply(SPEED, user=COLLEAGUE, mention=True))
        await thread.reply("stop")
        third = await thread.wait_for_button("evidence", after=second)
    assert third.pings == [COLLEAGUE]
    await (await thread.wait_for_button("approve", after=second)).click("approve")
    await thread.wait_for("your report is ready")


async def test_answer_typed_outside_the_thread_of_a_dm_goes_to_the_waiting_session(bot, slack, services):
    thread = await slack.dm(QUEUES)
    await thread.wait_for_button("skip")

    await (await slack.dm("We are five people on one server")).wait_for("will reply in its thread")

    await thread.wait_for_button("approve")
    assert (await bot.session()).brief.replies == ["We are five people on one server"]
    await slack.dm("ok")
    await thread.wait_for("Shall I start")
    services.model.fail(500, on=at("intent"))
    await (await slack.dm("mostly on Linux")).wait_for("Is that for")
    assert (await bot.session()).state == "reviewing"


async def test_request_that_is_no_research_opens_no_session(bot, slack, services):
    await (await slack.mention("book a room for Friday")).wait_for("I cannot do that")

    assert await bot.store.sessions.latest(1) == [] and not services.tavily.calls
