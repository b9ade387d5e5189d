"""Stop and Resume."""

from tests.bot.team import QUEUES, SPEED, at, outline_of, paid, repeated, showing


async def test_no_call_starts_after_stop_and_resume_pays_for_nothing_twice(bot, slack, services):
    thread = await slack.mention(QUEUES)
    outline = await outline_of(thread)
    with services.model.hold(at("integrate")) as in_flight:
        await outline.click("approve")
        await in_flight.reached(2)
        await (await thread.wait_for_button("stop", after=outline)).click("stop")
        calls = paid(services)
    pause = await thread.wait_for_button("resume")
    await bot.idle()
    assert paid(services) == calls

    await pause.click("resume")

    await thread.wait_for_file()
    assert len(services.model.calls_to(at("integrate"))) == 2
    assert repeated(services.model.calls) == []


async def test_resume_right_after_stop_is_one_run(slack, services):
    thread = await slack.mention(QUEUES)
    outline = await outline_of(thread)
    with services.model.hold(at("write")) as in_flight:
        await outline.click("approve")
        await in_flight.reached(2)
        await thread.reply("stop")
        pause = await thread.wait_for_button("resume")
        await pause.click("resume")
        await pause.click("resume")
        await thread.wait_for_button("stop", after=pause)

    await thread.wait_for_file()
    assert repeated(services.model.calls) == []
    assert len(showing(thread, "your report is ready")) == 1


async def test_resuming_a_stopped_review_shows_the_outline_and_starts_nothing(slack, services):
    thread = await slack.mention(SPEED)
    await (await thread.wait_for_button("stop")).click("stop")
    pause = await thread.wait_for_button("resume")

    await thread.reply("继续", mention=True)

    assert "version 1" in (await thread.wait_for_button("approve", after=pause)).text
    assert not services.model.calls_to(at("rate"))


async def test_stopping_a_follow_up_leaves_the_report_and_takes_the_next(slack, services):
    thread = await slack.mention(f"quick: {SPEED}")
    answer = await thread.wait_for_button("evidence")
    with services.model.hold(at("follow_up")) as in_flight:
        await thread.reply("What about WAL mode?", mention=True)
        await in_flight.reached()
        await thread.reply("stop")
        await thread.wait_for("The report stands")

    await thread.reply("How fast is the PostgreSQL job queue?", mention=True)

    assert "PostgreSQL" in (await thread.wait_for_button("evidence", after=answer)).text
