"""A message that Slack will not take comes in a plainer form, and holds up nothing behind it."""

import pytest

from bot.slack.blocks.elements import Message, section
from bot.slack.blocks.plainer import plainer_forms
from bot.wording import width
from storage.session import Thread
from tests.bot.team import QUEUES, QUEUES_ZH, SPEED, at, closed, outline_of, showing

pytestmark = pytest.mark.logs("Slack refused", "Slack did not take", "Slack is not taking")


def with_a_header(call):
    return any(block["type"] == "header" for block in call.arguments.get("blocks", []))


def saying(text):
    return lambda call: text in call.arguments.get("text", "")


@pytest.mark.parametrize(("question", "fault"), [(QUEUES, "invalid_blocks"), (QUEUES_ZH, 500)])
async def test_outline_that_slack_will_not_take_comes_plainer_with_the_same_buttons(bot, slack, question, fault):
    slack.fail(fault, on=with_a_header)
    thread = await slack.mention(question)

    outline = await outline_of(thread)

    stored = await bot.store.outlines.get((await bot.session()).id, 1)
    assert all(part.topic in outline.text and part.explain in outline.text for part in stored.sub_topics)
    assert outline.actions == ["approve", "revise", "stop"]
    await outline.click("approve")
    assert stored.main_topic in (await closed(thread, outline)).text
    await thread.wait_for_button("evidence")
    await thread.wait_for_file()


async def test_outline_comes_as_text_if_slack_takes_no_blocks_and_is_approved_by_a_reply(slack):
    slack.fail("invalid_blocks", on=lambda call: call.arguments.get("blocks"))
    thread = await slack.mention(SPEED)
    assert "What I will research" in (await thread.wait_for("version 1")).text

    await thread.reply("approve")

    await thread.wait_for_file()
    await thread.wait_for("Approved by")


async def test_message_that_slack_refuses_in_every_form_is_not_dropped_in_silence(slack):
    refusing = slack.fail("invalid_arguments", on=saying("version 1"))
    thread = await slack.mention(SPEED)
    await thread.wait_for("invalid_arguments")
    refusing.clear()

    await thread.reply("stop", mention=True)
    await thread.reply("resume", mention=True)

    await thread.wait_for_button("approve")


async def test_message_that_slack_keeps_failing_on_is_passed_over_and_comes_later(slack):
    with slack.fail(500, on=saying("Drafting an outline")):
        thread = await slack.mention(SPEED)
        await thread.wait_for_button("approve")
    await thread.reply("help", mention=True)

    await thread.wait_for("quick:")

    assert len(showing(thread, "Drafting an outline")) == 1


async def test_upload_that_keeps_failing_holds_up_no_reply(bot):
    slack = await bot.start(patience=120)
    thread = await slack.mention(f"quick: {SPEED}")
    answer = await thread.wait_for_button("evidence")
    slack.fail(500, on="upload")
    await answer.pick("Markdown")

    await thread.reply("help", mention=True)

    await thread.wait_for("quick:", after=answer)


@pytest.mark.parametrize("row", ["{}", '{"type":"upload","result":"report-9","formats":["md"],"or_to":""}'])
@pytest.mark.logs("faulty could not be sent")
async def test_row_that_cannot_be_sent_is_owned_up_to_and_blocks_nothing(bot, slack, row):
    thread = await slack.mention(f"quick: {SPEED}")
    answer = await thread.wait_for_button("evidence")
    await bot.store.outbox.add(Thread(channel=thread.channel, ts=thread.ts), "faulty", row)

    await thread.reply("help", mention=True)

    await thread.wait_for("quick:", after=answer)
    await thread.wait_for("went wrong")


async def test_edit_that_keeps_failing_holds_up_no_progress(slack, services):
    thread = await slack.mention(SPEED)
    outline = await thread.wait_for_button("approve")
    slack.fail(500, on=lambda call: call.arguments.get("ts") == outline.ts)

    with services.model.hold(at("verify")):
        await outline.click("approve")
        await thread.wait_for("elapsed")


def test_long_message_keeps_each_of_its_parts_and_no_half_link():
    parts = [f"Part {number} " + "😀 &amp; <https://a.example/page|site> " * 70 for number in range(30)]

    with_blocks, as_text = plainer_forms(Message(text="Outline", blocks=[section(part) for part in parts]))

    assert width(as_text.text) <= 4_000
    for text in (as_text.text, "".join(block["text"]["text"] for block in with_blocks.blocks)):
        assert all(f"Part {number} " in text for number in range(30))
        assert text.count("<") == text.count(">") and text.count("&") == text.count("&amp;")
