"""Follow-ups, steering, context and scope."""

import json
import re

from bot.sandbox.slack import COLLEAGUE
from tests.bot.team import QUEUES, SPEED, at, download, outline_of, report_of


async def test_follow_up_is_answered_from_the_sessions_sources_after_a_restart(bot, slack, services):
    thread = await slack.mention(QUEUES)
    final = await report_of(thread)
    await bot.start()
    searches, checks = len(services.tavily.calls), len(services.model.calls_to(at("verify")))

    await thread.reply("Is that really so?")
    await thread.reply(SPEED, user=COLLEAGUE, mention=True)

    answer = await thread.wait_for_button("evidence", after=final)
    assert "already had" in answer.text and answer.links and answer.pings == [COLLEAGUE]
    assert len(services.tavily.calls) == searches
    assert len(services.model.calls_to(at("verify"))) > checks
    assert "jobs per second" in (await answer.open_modal("evidence")).text
    assert (await bot.session()).follow_ups == 1


async def test_follow_up_searches_further_and_says_so(slack):
    thread = await slack.mention("快速：空气源热泵在低温下的能效比是多少？")
    first = await thread.wait_for_button("evidence")

    await thread.reply(SPEED, mention=True)

    answer = await thread.wait_for_button("evidence", after=first)
    assert "搜索" in answer.text and "jobs per second" in answer.text


async def test_going_deeper_researches_only_what_is_new_and_reissues(slack, services):
    thread = await slack.mention(QUEUES)
    first = await report_of(thread)

    await thread.reply("go deeper on backups", mention=True)
    outline = await thread.wait_for_button("approve", after=first)
    assert len(services.model.calls_to(at("integrate"))) == 2
    await outline.click("approve")

    old, new = await thread.until(lambda: thread.files if len(thread.files) == 2 else None)
    assert len(services.model.calls_to(at("integrate"))) == 3
    chapters = [re.findall(r"^## (?:\S+ )?(Performance|Cost|Backups)$", each.text, re.MULTILINE) for each in (old, new)]
    assert chapters == [["Performance", "Cost"], ["Performance", "Cost", "Backups"]]
    assert (await download(thread, first, "Markdown")).text == old.text


async def test_steering_outlasts_a_restart_ends_with_its_run_and_stays_in_the_record(bot, slack, services):
    thread = await slack.mention(QUEUES)

    async def steered(outline, instruction, restart=False):
        with services.model.hold(at("rate")) as rating:
            await outline.click("approve")
            await rating.reached()
            await thread.reply(instruction, mention=True)
            await thread.wait_for(f"Noted: “{instruction}”")
            if restart:
                await bot.start()
        return await thread.wait_for_button("evidence", after=outline)

    first = await steered(await outline_of(thread), "stress small teams", restart=True)
    assert {"stress small teams" in call.prompt for call in services.model.calls_to(at("write"))} == {True}
    report = await bot.store.reports.get((await bot.session()).id, 1)
    assert [chapter.topic for chapter in report.chapters] == ["Performance", "Cost"]
    calls = len(services.model.calls)
    await thread.reply(SPEED, mention=True)
    await thread.reply("go deeper on backups", mention=True)

    second = await steered(await thread.wait_for_button("approve", after=first), "stress large banks")

    assert not any("stress small teams" in call.prompt for call in services.model.calls[calls:])
    assert "stress large banks" in services.model.calls_to(at("write"))[-1].prompt
    await thread.until(lambda: len(thread.files) == 2)
    record = json.loads((await download(thread, second, second.options[-1])).content)
    assert [steer["text"] for steer in record["steering"]] == ["stress small teams", "stress large banks"]


async def test_mention_inside_a_discussion_takes_it_into_the_brief(bot, slack, services):
    thread = await slack.say("Our SQLite job queue is getting slow", user=COLLEAGUE)
    await thread.reply("Here are my timings", user=COLLEAGUE, files={"timings.txt": b"We saw 90 jobs per second."})

    await thread.reply("look into this", mention=True)

    assert "timings.txt" in (await outline_of(thread)).text
    assert "SQLite job queue is getting slow" in services.model.calls_to(at("outline"))[0].prompt


async def test_forwarded_message_counts_as_text(bot, slack):
    await (await slack.mention("", forwarded=SPEED)).wait_for_button("approve")

    assert (await bot.session()).request.question == SPEED


async def test_scope_in_plain_words_is_shown_and_becomes_filters(bot, slack, services):
    thread = await slack.mention(f"{QUEUES}, only from bench-lab.example")
    first = await outline_of(thread)
    await thread.reply("not Reddit, past year")
    second = await thread.wait_for_button("approve", after=first)
    assert all(words in second.text for words in ("Only from: bench-lab.example", "reddit.com", "Published from"))
    await bot.start()
    planned = len(services.tavily.calls)

    await second.click("approve")

    await services.tavily.wait_for_calls(count=planned + 1)
    for call in services.tavily.calls[planned:]:
        assert call.arguments["include_domains"] == ["bench-lab.example"]
        assert call.arguments["exclude_domains"] == ["reddit.com"]
        assert call.arguments["start_date"]
