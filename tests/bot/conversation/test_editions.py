"""A report that is written again in another shape."""

from bot.sandbox.slack import COLLEAGUE
from tests.bot.team import QUEUES, QUEUES_ZH, SPEED, at, download, report_of


async def proposal_for(thread, words, **how):
    return await thread.wait_for_button("approve", after=await thread.reply(words, mention=True, **how))


async def test_edition_waits_for_approval_needs_no_search_and_leaves_the_earlier_report(bot, slack, services):
    thread = await slack.mention(QUEUES)
    first = await report_of(thread)
    searches, original = len(services.tavily.calls), thread.files[0].text

    proposal = await proposal_for(thread, "one page for the board", user=COLLEAGUE)
    assert all(text in proposal.text for text in ("no new search", "500 words", "the board", "Estimate"))
    await proposal.click("approve", user=COLLEAGUE)
    await thread.wait_for_ephemeral("to decide")
    proposal = await proposal_for(thread, "in Chinese please")
    assert "Chinese" in proposal.text and "the board" in proposal.text
    assert (await bot.session()).reported_version == 1
    await proposal.click("approve")

    (edition,) = await thread.until(lambda: thread.files[1:])
    assert "来源" in edition.text and len(edition.text) < len(original)
    assert len(services.tavily.calls) == searches
    assert (await download(thread, first, "Markdown")).text == original
    await thread.wait_for_button("evidence", after=await thread.reply(SPEED, mention=True))


async def test_edition_is_offered_even_if_the_message_could_not_be_read_in_time(slack, services):
    thread, quick = await slack.mention(QUEUES), await slack.mention(f"quick: {SPEED}")
    await report_of(thread)
    await quick.wait_for_button("evidence")
    searches = len(services.tavily.calls)
    services.model.fail(400, on=at("intent"))

    proposal = await proposal_for(thread, "用中文再写一份")
    await proposal.click("approve")

    (edition,) = await thread.until(lambda: thread.files[1:])
    assert "来源" in edition.text
    await quick.wait_for("no stored findings", after=await quick.reply("one page for the board", mention=True))
    assert len(services.tavily.calls) == searches


async def test_edition_can_be_stopped_and_resumed_across_a_restart(bot, slack, services):
    thread = await slack.mention(QUEUES_ZH)
    await report_of(thread)
    proposal = await proposal_for(thread, "精简成一页")
    assert "不再搜索" in proposal.text
    with services.model.hold(at("verify")) as verifying:
        await proposal.click("approve")
        await verifying.reached()
        await thread.reply("停止")
        pause = await thread.wait_for_button("resume")
    await bot.start()
    written = len(services.model.calls_to(at("summarise")))

    await pause.click("resume")

    await thread.until(lambda: thread.files[1:])
    assert len(services.model.calls_to(at("summarise"))) == written


async def test_quick_answer_says_that_it_has_no_edition(bot, slack):
    thread = await slack.mention(f"quick: {SPEED}")
    await thread.wait_for_button("evidence")

    await thread.wait_for("no stored findings", after=await thread.reply("as a checklist", mention=True))

    session = await bot.session()
    assert (session.status, session.questions, session.job) == ("done", [], None)


async def test_edition_can_be_dropped_or_give_way_to_more_research_and_pauses_at_the_sessions_budget(bot, slack):
    thread = await slack.mention(QUEUES)
    await report_of(thread)
    await (await proposal_for(thread, "as a checklist")).click("stop")
    await thread.wait_for("The report stands")
    proposal = await proposal_for(thread, "one page for the board")
    (listed,) = await bot.store.sessions.latest(1)
    await bot.start(session_tokens=listed.usage.tokens)

    await proposal.click("approve")

    pause = await thread.wait_for_button("resume")
    assert "reached its budget" in pause.text and len(thread.files) == 1
    await pause.click("resume")
    await thread.until(lambda: thread.files[1:])

    await bot.start()
    await proposal_for(thread, "as a checklist")
    deeper = await proposal_for(thread, "go deeper on backups")

    assert "more research" in deeper.text and "Backups" in deeper.text
