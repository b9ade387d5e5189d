"""Estimates, caps and the queue."""

import json

from tests.bot.team import QUEUES, SPEED, at, download, outline_of, paid, repeated, report_of

PRICED = {"reasoning_price": "10,10", "fast_price": "10,10"}


async def test_cost_is_estimated_shown_and_recorded_by_stage(bot, services):
    slack = await bot.start(**PRICED)
    thread = await slack.mention(QUEUES)

    final = await report_of(thread)

    credits = len(services.tavily.calls)
    cost = services.model.tokens() * 10 / 10**6 + credits * 0.008
    assert f"${cost:.2f}" in final.text and f"{services.model.tokens():,} tokens" in final.text
    assert "$" in (await thread.wait_for("Estimate")).text
    usage = json.loads((await download(thread, final, final.options[-1])).content)["usage"]
    assert usage["verify"]["model_calls"] == len(services.model.calls_to(at("verify")))


async def test_session_cap_pauses_and_going_on_pays_for_nothing_twice(bot, services):
    slack = await bot.start(session_tokens=45_000)
    thread = await slack.mention(QUEUES)
    await (await outline_of(thread)).click("approve")

    pause = await thread.wait_for_button("write_up")

    assert "budget" in pause.text
    assert services.model.tokens() <= 45_000 * 0.6
    while "resume" in pause.actions:
        await pause.click("resume")
        pause = await thread.wait_for(lambda message: {"resume", "evidence"} & set(message.actions), after=pause)
    assert repeated(services.model.calls) == []


async def test_writing_up_what_is_there_stays_within_the_cap_and_a_later_version_gathers_again(bot, services):
    slack = await bot.start(session_budget=0.2, credit_price=0.012, reasoning_price="0.1,0.1", fast_price="0.1,0.1")
    thread = await slack.mention(QUEUES)
    await (await outline_of(thread)).click("approve")
    pause = await thread.wait_for_button("write_up")
    searches = len(services.tavily.calls)

    await pause.click("write_up")

    final = await thread.wait_for_button("evidence")
    assert "budget ran out" in final.text and final.links
    assert len(services.tavily.calls) == searches
    assert (await bot.store.sessions.latest(1))[0].usage.cost <= 0.2

    await bot.start()
    await thread.reply("go deeper on backups", mention=True)
    outline = await thread.wait_for_button("approve", after=final)
    searches = len(services.tavily.calls)
    await outline.click("approve")

    assert "budget ran out" not in (await thread.wait_for_button("evidence", after=final)).text
    assert len(services.tavily.calls) > searches


async def test_daily_cap_counts_all_sessions_and_outlasts_a_restart(bot, slack, services):
    await (await slack.mention(f"quick: {SPEED}")).wait_for_button("evidence")
    await bot.start(daily_tokens=services.model.tokens())
    calls = paid(services)

    thread = await slack.mention(f"quick: {SPEED}")

    pause = await thread.wait_for_button("resume")
    assert "today’s budget" in pause.text
    assert paid(services) == calls
    await bot.start()
    await pause.click("resume")
    await thread.wait_for_button("evidence")


async def test_session_past_the_limit_of_runs_says_that_it_is_queued(bot, services):
    slack = await bot.start(max_runs=1)
    with services.model.hold(at("rate")) as first_run:
        await slack.mention(f"quick: {SPEED}")
        await first_run.reached()
        second = await slack.mention("quick: How much does a heat pump cost?")

        await second.wait_for("Queued")

        assert not [call for call in services.tavily.calls if "heat" in call.arguments["query"]]
    await second.wait_for_button("evidence")
    assert "Queued" not in (await second.wait_for("Finished")).text


async def test_follow_up_counts_against_the_sessions_cap(bot, slack, services):
    thread = await slack.mention(f"quick: {SPEED}")
    answer = await thread.wait_for_button("evidence")
    await bot.start(session_tokens=services.model.tokens() + 100)

    await thread.reply("What about WAL mode?", mention=True)

    await (await thread.wait_for_button("resume")).click("resume")
    await thread.wait_for_button("evidence", after=answer)
