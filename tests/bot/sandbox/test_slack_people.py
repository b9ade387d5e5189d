"""The people's clicks, picks and submissions, as a real Bolt app gets them."""

import re

import pytest
from slack_sdk.errors import SlackApiError

from bot.sandbox.slack import COLLEAGUE, PUBLIC


def plain(text):
    return {"type": "plain_text", "text": text}


OPTIONS = [{"text": plain(label), "value": label.lower()} for label in ("Cost", "Speed")]
FEEDBACK = {
    "type": "feedback_buttons",
    "action_id": "rate",
    "positive_button": {"text": plain("Good"), "value": "up"},
    "negative_button": {"text": plain("Bad"), "value": "down"},
}
BLOCKS = [
    {"type": "section", "text": {"type": "mrkdwn", "text": "*R&amp;D* at <https://a.example|a site>"}},
    {
        "type": "actions",
        "block_id": "focus",
        "elements": [{"type": "checkboxes", "action_id": "a", "options": OPTIONS}],
    },
    {"type": "actions", "elements": [{"type": "button", "action_id": "go", "text": plain("Go"), "value": "1"}]},
    {"type": "context_actions", "block_id": "rating", "elements": [FEEDBACK]},
]
BOX = {
    "type": "input",
    "block_id": "b",
    "label": plain("Say"),
    "element": {"type": "plain_text_input", "action_id": "a"},
}
MODAL = {"type": "modal", "callback_id": "form", "title": plain("Form"), "submit": plain("Send"), "blocks": [BOX]}


@pytest.fixture
async def clicks(bolt, heard, connect):
    bodies = []

    @bolt.action(re.compile("."))
    async def record(ack, body):
        bodies.append(body)
        await ack()

    await connect()
    return bodies


@pytest.fixture
async def message(workspace, client, clicks):
    thread = await workspace.say("root")
    await client.chat_postMessage(channel=PUBLIC, thread_ts=thread.ts, text="fallback", blocks=BLOCKS)
    return await thread.wait_for_button("go")


async def test_a_message_reads_as_it_looks(message):
    assert message.text == "R&D at a site\nCost\nSpeed\nGo"
    assert message.links == ["https://a.example"]


async def test_a_click_carries_the_picks_of_the_person_who_made_it(message, clicks):
    await message.pick("Cost", "speed", "Cost")
    await message.click("go")
    await message.click("go", user=COLLEAGUE)

    mine, theirs = (click["state"]["values"]["focus"]["a"]["selected_options"] for click in clicks[-2:])
    assert (mine, theirs) == (OPTIONS[1:], [])
    assert clicks[-1]["container"]["message_ts"] == clicks[-1]["message"]["ts"] == message.ts


async def test_feedback_carries_the_value_of_the_button_that_was_pressed(message, clicks):
    await message.give_feedback(positive=True)
    await message.give_feedback(positive=False, user=COLLEAGUE)

    good, bad = (click["actions"][0] for click in clicks)
    assert good.items() >= {"type": "feedback_buttons", "action_id": "rate", "block_id": "rating"}.items()
    assert (good["value"], bad["value"], clicks[1]["user"]["id"]) == ("up", "down", COLLEAGUE)


async def test_a_reply_takes_each_reaction_once(workspace, client):
    thread = await workspace.say("root")
    reply = await thread.reply("perfect")

    await client.reactions_add(channel=PUBLIC, timestamp=reply.ts, name="+1")

    assert await thread.wait_for_reaction(to=reply) == ["+1"]
    assert thread.root.reactions == []
    with pytest.raises(SlackApiError, match="already_reacted"):
        await client.reactions_add(channel=PUBLIC, timestamp=reply.ts, name="+1")


async def test_an_old_copy_can_still_be_clicked(message, client, clicks):
    await client.chat_update(channel=PUBLIC, ts=message.ts, text="Done")

    assert (await message.click("go")).acked
    assert clicks[-1]["actions"][0]["value"] == "1"
    with pytest.raises(LookupError, match="no button 'go'"):
        await message.now.click("go")


async def test_a_trigger_works_once_and_not_for_long(workspace, message, client):
    used, late = [(await message.click("go")).payload["trigger_id"] for _ in range(2)]
    await client.views_open(trigger_id=used, view=MODAL)
    with pytest.raises(SlackApiError, match="exchanged_trigger_id"):
        await client.views_open(trigger_id=used, view=MODAL)
    workspace.workspace.trigger_lifetime = 0
    with pytest.raises(SlackApiError, match="expired_trigger_id"):
        await client.views_open(trigger_id=late, view=MODAL)


async def test_a_modal_stays_open_while_it_has_errors(workspace, bolt, client, heard, connect):
    @bolt.action("go")
    async def show(ack, body):
        await ack()
        await client.views_open(trigger_id=body["trigger_id"], view=MODAL)

    @bolt.view("form")
    async def check(ack, view):
        short = len(view["state"]["values"]["b"]["a"]["value"]) < 3
        await (ack(response_action="errors", errors={"b": "Say more"}) if short else ack())

    await connect()
    await client.chat_postMessage(channel=PUBLIC, text="fallback", blocks=BLOCKS)
    modal = await workspace.threads()[0].root.open_modal("go", user=COLLEAGUE)

    await modal.submit("")
    assert "required" in modal.errors["b"]
    await modal.submit("no")
    assert (modal.is_open, modal.errors) == (True, {"b": "Say more"})
    await modal.submit("enough")
    assert not modal.is_open


async def test_the_home_tab_is_the_viewers_own(workspace, bolt, client, connect):
    @bolt.event("app_home_opened")
    async def publish(event):
        blocks = [{"type": "header", "text": plain(event["user"])}]
        await client.views_publish(user_id=event["user"], view={"type": "home", "blocks": blocks})

    await connect()

    assert (await workspace.open_home(COLLEAGUE)).text == COLLEAGUE


async def test_a_wait_that_fails_shows_the_thread_and_what_slack_refused(workspace, client):
    thread = await workspace.say("a question")
    with pytest.raises(SlackApiError):
        await client.chat_postMessage(channel=PUBLIC, text="x", blocks=[{"type": "section"}])

    with pytest.raises(TimeoutError, match=r"(?s)a question.*chat.postMessage: invalid_blocks"):
        await thread.wait_for("a question", within=0.01)
