"""Choosing sources in a thread: what the outline and the answer say, and what reaches Tavily."""

from tests.bot.team import SPEED

HANDBOOK = {"handbook.txt": b"Our own SQLite job queue can handle 777 jobs per second on the staging server."}


async def test_the_attached_handbook_only_sends_nothing_to_tavily_until_the_web_is_asked_for(slack, services):
    link = services.tavily.pages[0].url
    thread = await slack.mention(f"{SPEED} Answer from the attached handbook only, no web. {link}", files=HANDBOOK)

    outline = await thread.wait_for_button("approve")
    assert "nothing goes to Tavily" in outline.text and "may shape web searches" not in outline.text
    assert link in (await thread.wait_for("the web is off")).text
    await outline.click("approve")
    assert "777" in (await thread.wait_for_file(".md")).text
    assert "handbook.txt (internal)" in (await thread.wait_for_button("evidence")).text
    await thread.reply("How do heat pumps do in cold weather?", mention=True)
    await thread.wait_for("nothing that I could confirm")
    assert services.tavily.calls == []

    await thread.reply("Search the web: how do heat pumps do in cold weather?", mention=True)
    await thread.until(lambda: services.tavily.calls_to("extract"), what="the link to be read")


async def test_no_web_gets_a_session_past_a_tavily_that_has_no_credit(slack, services):
    services.tavily.fail(432)
    thread = await slack.mention(SPEED, files=HANDBOOK)
    paused = await thread.wait_for_button("resume")

    await thread.reply("no web", mention=True)
    await thread.wait_for_ephemeral("Noted")
    await paused.click("resume")

    assert "nothing goes to Tavily" in (await thread.wait_for_button("approve")).text
    assert len(services.tavily.calls) == 1


async def test_the_outline_lists_the_wiki_and_a_revision_drops_it(bot, services, tmp_path):
    slack = await bot.start(sources=services.wiki.sources_file(tmp_path, ["C0PUBLIC"]))
    thread = await slack.mention(SPEED)
    assert "the web · wiki (connected" in (await thread.wait_for_button("approve")).text

    await thread.reply("don't use the wiki, and no web")

    revised = await thread.wait_for("There is nothing to search")
    await revised.click("approve")
    assert "Attach a file" in (await thread.wait_for("no checked evidence")).text
    assert services.wiki.calls == []
