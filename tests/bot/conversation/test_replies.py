"""Which replies count, and as what."""

import pytest

from bot.sandbox.slack import BOT_USER, COLLEAGUE, REQUESTER
from tests.bot.team import QUEUES, SPEED, at, closed, outline_of, showing


async def test_feedback_is_never_an_approval(slack, services):
    thread = await slack.mention(QUEUES)
    outline = await outline_of(thread)

    for text in ("add a note on technology", "ok but drop part 2"):
        await thread.reply(text)
        outline = await thread.wait_for_button("approve", after=outline)
    for text in ("no", "不满意"):
        await thread.wait_for("What should change?", after=await thread.reply(text))

    assert "version 3" in outline.text and "Technology" in outline.text
    assert "approve" in outline.now.actions
    assert not services.model.calls_to(at("rate"))


async def test_talk_in_the_thread_revises_nothing(bot, slack):
    thread = await slack.mention(QUEUES)
    first = await outline_of(thread)

    await thread.reply("Thanks!")
    await thread.reply("等一下")
    await thread.reply(f"<@{COLLEAGUE}> add a part on lunch")
    await thread.reply("add a part on parking", user=COLLEAGUE)
    await thread.reply("ok", user=COLLEAGUE)
    await thread.reply_as_other_bot(f"<@{BOT_USER}> add a part on deployments")
    await first.unfurl()
    await thread.reply("add a part on backups", user=COLLEAGUE, mention=True)

    second = await thread.wait_for_button("approve", after=first)
    assert "version 2" in second.text and "Backups" in second.text
    assert len((await bot.store.outlines.get((await bot.session()).id, 2)).sub_topics) == 3


async def test_replies_during_drafting_go_together_into_the_next_version(slack, services):
    thread = await slack.mention(QUEUES)
    first = await outline_of(thread)
    with services.model.hold(at("revise")) as drafting:
        await thread.reply("add a part on backups")
        await drafting.reached()
        await thread.reply("add a part on monitoring")
        await thread.reply("add a part on licences")
        await thread.wait_for_ephemeral("Nothing was started", after=await thread.reply("ok"))

    latest = await thread.wait_for_button("approve", after=first)

    assert "version 3" in latest.text
    assert all(topic in latest.text for topic in ("Backups", "Monitoring", "Licences"))


async def test_typed_answer_goes_into_the_brief(bot, slack):
    thread = await slack.mention(QUEUES)
    await thread.wait_for_button("answer")

    await thread.reply("We are five people on one server")

    assert "Assuming" not in (await thread.wait_for_button("approve")).text
    assert (await bot.session()).brief.replies == ["We are five people on one server"]


@pytest.mark.parametrize("extras", [{"broadcast": True}, {"files": {"notes.txt": b"We back up every night."}}])
async def test_reply_with_a_file_or_sent_to_the_channel_is_a_reply(slack, extras):
    thread = await slack.mention(QUEUES)
    first = await outline_of(thread)

    await thread.reply("add a part on backups", **extras)

    assert "Backups" in (await thread.wait_for_button("approve", after=first)).text


async def test_mention_that_is_redelivered_and_edited_is_one_session(bot, slack, services):
    thread = await slack.mention(QUEUES)
    await thread.root.redeliver()
    await thread.root.edit(f"<@{BOT_USER}> {QUEUES}, please")
    await outline_of(thread)

    session = await bot.session()

    assert {delivery.payload["event"]["type"] for delivery in thread.root.deliveries} == {"app_mention", "message"}
    assert (session.request.question, session.brief.replies) == (QUEUES, [])
    assert len(thread.bot_messages) == 3
    assert all(delivery.acked for delivery in slack.deliverer.deliveries[:4])


async def test_slacks_markup_is_read_as_it_was_typed(bot, slack):
    text = f"<@{BOT_USER}> R&amp;D at <https://a.example|a.example> for &lt;5 people"
    await (await slack.say(text, raw=True)).wait_for()

    assert (await bot.session()).request.question == "R&D at https://a.example for <5 people"


async def test_click_on_an_old_outline_starts_nothing(slack, services):
    thread = await slack.mention(QUEUES)
    first = await outline_of(thread)
    await thread.reply("add a part on backups")
    await thread.wait_for_button("approve", after=first)

    await first.click("approve")

    assert "version 2" in (await thread.wait_for_ephemeral()).text
    assert not services.model.calls_to(at("rate"))


async def test_two_clicks_on_approve_are_one_run(slack, services):
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")

    await outline.click("approve")
    await outline.click("approve")

    await thread.wait_for_file()
    assert len(showing(thread, "Research:")) == len(services.model.calls_to(at("summarise"))) == 1


async def test_approval_is_the_requesters_unless_opened_to_all(bot, slack):
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")

    await outline.click("approve", user=COLLEAGUE)

    refusal = await thread.wait_for_ephemeral(REQUESTER)
    assert refusal.only_for == COLLEAGUE
    assert (await bot.session()).state == "reviewing"
    await bot.start(anyone_approves=True)
    await outline.click("approve", user=COLLEAGUE)
    assert f"Approved by @{COLLEAGUE}" in (await closed(thread, outline)).text


async def test_empty_revision_keeps_the_modal_open(slack):
    thread = await slack.mention(SPEED)
    modal = await (await thread.wait_for_button("revise")).open_modal("revise")

    await modal.submit("   ")

    assert modal.is_open and modal.errors
