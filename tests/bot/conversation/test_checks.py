"""Checks in Slack, through the real app."""

import json

from bot.sandbox.slack import COLLEAGUE, OUTSIDER, SHARED
from tests.bot.team import QUEUES, SPEED, at, closed, download, paid, repeated
from tests.pipeline.drafts import CHINESE, ENGLISH

FALSE = "Of 240 small teams that Bench Lab surveyed, 65% run fewer than 50 jobs per second."
HANDBOOK = "Staff get 25 days of paid leave a year.\n\n" + "Managers approve requests within a week, in writing. " * 8


async def test_a_short_check_starts_at_once_survives_stop_and_restart_and_can_be_exported_and_deleted(bot, services):
    slack = await bot.start()
    with services.model.hold(at("claims")) as in_flight:
        thread = await slack.mention(f"check: {ENGLISH}")
        await in_flight.reached()
        await (await thread.wait_for_button("stop")).click("stop")
        paused = await thread.wait_for_button("resume")
    await bot.idle()
    assert not services.tavily.calls

    with services.model.hold(at("verify")) as in_flight:
        await paused.click("resume")
        await in_flight.reached()
        assert "Checking" in (await slack.open_home()).text
        await bot.stop()
    await bot.start()

    answer = await thread.wait_for_button("evidence")
    assert "1 contradicted" in answer.text
    assert answer.text.index(f"Contradicted “{FALSE}”") < answer.text.index("Unconfirmed “Our mascot")
    assert "heron" in (await thread.wait_for_file(".md")).text
    assert sum(map(at("claims"), services.model.calls)) == 1
    assert not repeated(services.tavily.calls)
    assert "Supported" in (await answer.open_modal("evidence")).text
    assert json.loads((await download(thread, answer, "All results (JSON)")).text)["counts"]["contradicted"] == 1

    await thread.wait_for("do not discuss", after=await thread.reply("why is sentence 2 wrong?", mention=True))
    await thread.reply("send the HTML version", mention=True)
    await thread.wait_for_file(".html")
    await thread.reply("delete this session", mention=True)
    await (await thread.wait_for_button("delete")).click("delete")
    await closed(thread, answer)
    assert await bot.store.checks.latest(1) == []


async def test_a_reply_has_the_threads_message_checked_after_an_offer_and_without_the_web_if_told(bot, slack, services):
    thread = await slack.say("Staff get 30 days of paid leave a year.", user=COLLEAGUE)
    await thread.reply("check this", mention=True, user="U0READER")
    first = await thread.wait_for_button("check")
    assert all(it in first.text for it in ("Staff get 30 days", "9 words", "Estimate", "go to Tavily"))
    await first.click("check", user=COLLEAGUE)
    await thread.wait_for_ephemeral("to decide")

    await thread.reply("no web", user="U0READER", files={"handbook.md": HANDBOOK.encode()})
    second = await thread.wait_for_button("check", after=first)
    assert "nothing goes to Tavily" in second.text and "handbook.md" in second.text
    await first.click("check", user="U0READER")
    await bot.idle()
    assert paid(services) == 0

    await thread.reply("ok", user="U0READER")
    answer = await thread.wait_for("1 contradicted")
    assert "25 days" in answer.text and answer.pings == ["U0READER"]

    await thread.reply("check: Staff get 25 days of paid leave a year.", mention=True, user="U0READER")
    await thread.wait_for("1 supported", after=answer)
    assert not services.tavily.calls


async def test_a_check_shares_a_thread_with_questions_a_report_and_its_follow_ups(bot, slack):
    thread = await slack.mention(QUEUES)
    questions = await thread.wait_for_button("skip")
    await thread.reply("check this", files={"draft.md": ENGLISH.encode()})
    await (await thread.wait_for_button("check")).click("stop")
    await thread.wait_for_button("skip", after=questions)

    await thread.reply(f"check: {FALSE}")
    checked = await thread.wait_for("1 contradicted")
    await (await thread.wait_for_button("skip", after=checked)).click("skip")
    await (await thread.wait_for_button("approve")).click("approve")
    report = await thread.wait_for("report is ready")

    await thread.reply(f"can you verify this: {FALSE}", mention=True, user=COLLEAGUE)
    await thread.wait_for_button("check", after=report)
    await thread.reply("what about backups?", mention=True)
    followed_up = await thread.wait_for_button("evidence", after=report)
    await (await thread.wait_for_button("check", after=followed_up)).click("check", user=COLLEAGUE)
    assert (await thread.wait_for("1 contradicted", after=followed_up)).pings == [COLLEAGUE]
    assert (await bot.session()).attachments == []


async def test_the_shortcut_offers_a_check_or_tells_its_user_why_not(bot, slack, services):
    elsewhere = slack.add_channel()
    slack.channel(elsewhere).has_bot = False
    uninvited, shared = await slack.say(FALSE, channel=elsewhere), await slack.say(FALSE, channel=SHARED)
    await uninvited.root.use_shortcut("check")
    await shared.root.use_shortcut("check", user=OUTSIDER)
    await uninvited.wait_for_ephemeral("Invite me")
    assert (await shared.wait_for_ephemeral("only work for members")).only_for == OUTSIDER
    assert await bot.store.sessions.latest(1) == []

    thread = await slack.say("大家看看")
    await (await thread.reply(CHINESE, user=COLLEAGUE)).use_shortcut("check")
    offer = await thread.wait_for_button("check")
    assert paid(services) == 0
    await offer.click("check")
    await thread.wait_for("1 句与来源矛盾")


async def test_what_cannot_be_checked_is_refused_with_the_reason_and_costs_nothing(bot, services):
    slack = await bot.start(sessions_per_hour=4)
    for text, files, reason in [
        ("check: " + "go " * 10_001, None, "10,001 words"),
        ("check this", None, "no text to check"),
        ("check this", {"long.txt": b"word " * 10_001}, "10,001 words"),
        (
            "check this spreadsheet",
            {"orders.csv": b"Region,Amount\n" + b"North,5\n" * 1_001},
            "table that is too large",
        ),
        ("check this", {"photo.png": b"\x89PNG"}, "Nothing was checked"),
        ("check this without the web: https://bench-lab.example/job-queue-benchmark", None, "Paste its text"),
        (f"check: {FALSE}", None, "4 new sessions an hour"),
    ]:
        await (await slack.dm(text, files=files)).wait_for(reason)

    assert paid(services) == 0


async def test_a_check_pauses_at_its_budget_and_its_thread_then_takes_a_question(bot, services):
    slack = await bot.start(session_budget=0.000001, session_tokens=1)
    thread = await slack.dm(f"check: {FALSE} " + "Is it so? " * 500)
    await thread.wait_for_button("check")
    await slack.dm("ok")
    await (await thread.wait_for("Shall I make the check")).click("check")
    paused = await thread.wait_for_button("resume")
    assert "budget" in paused.text and paid(services) == 0

    await bot.start()
    await paused.click("resume")
    await thread.wait_for("1 contradicted")
    calls = len(services.model.calls)
    await thread.reply(f"quick: {SPEED}")
    await thread.wait_for("here is the answer")
    assert not any("65%" in json.dumps(call.arguments) for call in services.model.calls[calls:])


async def test_a_check_on_offer_waits_until_an_outline_that_was_asked_for_later_is_settled(bot, slack, services):
    thread = await slack.mention(SPEED)
    await (await thread.wait_for_button("approve")).click("approve")
    await thread.wait_for_file(".md")

    # The edition is asked for while the check is being sized, and then while it is on offer.
    with services.model.hold(at("scope")) as sizing:
        await thread.reply(f"check this using only bench-lab.example: {FALSE}", mention=True)
        await sizing.reached()
        asked = await thread.reply("one page for the board", mention=True)
        await thread.wait_for("as soon as this check")
    await (await thread.wait_for_button("approve", after=asked)).click("approve")
    offer = await thread.wait_for_button("check", after=await thread.wait_for_button("evidence", after=asked))

    await thread.reply("用中文再写一份", mention=True)
    outline = await thread.wait_for_button("approve", after=offer)
    await thread.reply("never mind", mention=True)
    await (await thread.wait_for_button("check", after=outline)).click("check")
    await thread.wait_for("1 contradicted")
