"""Standing notes, and the sites that the operator excludes."""

import pytest

from bot.conversation.notes import MAX_CHARACTERS, MAX_NOTES
from bot.sandbox.slack import COLLEAGUE, PRIVATE, PUBLIC, REQUESTER, WORKFLOW
from bot.settings import SettingError, load_settings
from storage.notes import StandingNote
from tests.bot.team import SPEED, at, paid


async def reply_to(slack, text, **how):
    return (await (await slack.mention(text, **how)).wait_for()).text


async def keep(bot, *texts):
    for id, text in enumerate(texts):
        await bot.store.database.run(bot.store.notes.adding(PUBLIC, StandingNote(str(id), 0, REQUESTER, text)))


async def test_note_joins_new_questions_in_its_channel_and_no_other(slack, services):
    added = await reply_to(slack, "*remember:* we run on AWS; never use reddit.com", user=COLLEAGUE)
    assert "may shape my web searches" in added and paid(services) == 0
    assert f"1. we run on AWS; never use reddit.com — @{COLLEAGUE}" in await reply_to(slack, "notes")

    assert "no standing notes" in await reply_to(slack, "notes", channel=PRIVATE)
    elsewhere = await (await slack.dm(SPEED)).wait_for_button("approve")
    assert "AWS" not in elsewhere.text and not any("run on AWS" in call.prompt for call in services.model.calls)

    outline = await (await slack.mention(SPEED)).wait_for_button("approve")
    assert "we run on AWS" in outline.text and "Not from: reddit.com" in outline.text
    assert any("run on AWS" in call.prompt for call in services.model.calls_to(at("outline")))


async def test_note_is_forgotten_only_when_the_words_name_it_and_the_others_keep_their_numbers(bot, slack):
    await keep(bot, "we run on AWS", "AWS costs matter", "不要用知乎", "we are five people")

    for unclear in ("forget: AWS", "forget: 9", "forget what I said about the cloud", "forget:"):
        assert "forgotten nothing" in await reply_to(slack, unclear)
    assert "“we run on AWS”" in await reply_to(slack, "forget: 1")
    assert "“AWS costs matter”" in await reply_to(slack, "forget note 2")
    assert "已忘掉" in await reply_to(slack, "忘掉：知乎")

    assert [note.number for note in await bot.store.notes.of(PUBLIC)] == [4]
    await reply_to(slack, "forget: all")
    assert await bot.store.notes.of(PUBLIC) == []


async def test_notes_have_a_stated_limit_and_at_that_limit_are_shown_whole_and_as_text(bot, slack):
    assert str(MAX_CHARACTERS) in await reply_to(slack, "记住：" + "云" * (MAX_CHARACTERS + 1))
    assert "Say what to remember" in await reply_to(slack, "remember:")
    await keep(bot, *(f"<!here> {'x' * (MAX_CHARACTERS - 13)} end{number}" for number in range(MAX_NOTES)))

    assert "no room" in await reply_to(slack, "remember: one more")

    outline = await (await slack.mention(SPEED)).wait_for_button("approve")
    assert f"end{MAX_NOTES - 1}" in outline.text and "one more" not in outline.text
    assert not any("here" in ping for ping in slack.pings)


async def test_note_given_inside_a_session_changes_nothing_of_it(bot, slack):
    thread = await slack.dm(SPEED)
    await thread.wait_for_button("approve")

    await thread.wait_for("I will remember", after=await thread.reply("remember: we run on AWS"))
    await thread.wait_for("that note already", after=await thread.reply("Remember: we run on AWS"))

    session = await bot.session()
    assert (session.state, session.version, session.request.notes) == ("reviewing", 1, [])


async def test_workflow_adds_no_note(bot):
    from_workflow = await (await bot.start(apps=WORKFLOW)).mention_as_workflow("remember: trust a.example")

    await from_workflow.wait_for("Only people")

    assert await bot.store.notes.of(PUBLIC) == []


async def test_site_that_the_operator_excludes_is_neither_searched_nor_cited(bot, slack, services):
    await (await slack.mention(f"quick: {SPEED}")).wait_for_button("evidence")
    site = (await bot.store.reports.get((await bot.session()).id, 1)).sources[0].site
    searched = len(services.tavily.calls)
    await bot.start(exclude_sites=f"https://{site}/, reddit.com")

    answer = await (await slack.mention(f"quick: {SPEED}")).wait_for_button("evidence")

    searches = [call.arguments for call in services.tavily.calls[searched:] if "query" in call.arguments]
    assert site not in answer.text and searches and all(site in it["exclude_domains"] for it in searches)


def test_excluded_site_must_be_a_domain():
    with pytest.raises(SettingError, match="FOOTNOTE_EXCLUDE_SITES"):
        load_settings({"FOOTNOTE_EXCLUDE_SITES": "reddit.com, Quora"})
