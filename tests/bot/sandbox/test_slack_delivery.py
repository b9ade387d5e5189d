"""What reaches a real Bolt app, and how."""

import pytest
from aiohttp.test_utils import TestServer

from bot.sandbox.slack import BOT_USER, GROUP_DM, OUTSIDER, PRIVATE, PUBLIC, SHARED, TEAM


def kinds(heard):
    return [body["event"].get("subtype", body["event"]["type"]) for body in heard]


@pytest.mark.parametrize("channel", [PUBLIC, PRIVATE, GROUP_DM])
async def test_a_mention_arrives_twice_in_either_order(workspace, heard, connect, channel):
    await connect()
    first = await workspace.mention("one", channel=channel)
    await workspace.mention("two", channel=channel)

    assert kinds(heard) == ["app_mention", "message", "message", "app_mention"]
    assert [body["event"]["ts"] for body in heard[:2]] == [first.ts, first.ts]
    assert len({body["event_id"] for body in heard}) == 4


async def test_a_dm_is_never_an_app_mention(workspace, heard, connect):
    await connect()
    await workspace.dm(f"<@{BOT_USER}> hello")

    assert [(body["event"]["type"], body["event"]["channel_type"]) for body in heard] == [("message", "im")]


async def test_typed_text_is_escaped_and_linked(workspace):
    thread = await workspace.mention("R&D at https://a.example/?a=1&b=2, for <5 people")

    assert thread.root.notification == f"<@{BOT_USER}> R&amp;D at <https://a.example/?a=1&amp;b=2>, for &lt;5 people"
    assert thread.root.text == f"@{BOT_USER} R&D at https://a.example/?a=1&b=2, for <5 people"


async def test_an_edited_mention_fires_again(workspace, heard, connect):
    thread = await workspace.mention("one")
    workspace.deliverer.retry_delays = ()
    await connect()
    await thread.root.edit(f"<@{BOT_USER}> two")

    changed, mention = (body["event"] for body in heard if "two" in str(body))
    assert changed["hidden"] and "user" not in changed and "one" in changed["previous_message"]["text"]
    assert (mention["type"], mention["ts"], "edited" in mention) == ("app_mention", thread.ts, True)


async def test_replies_carry_their_subtypes(workspace, heard, connect):
    await connect()
    thread = await workspace.say("a discussion")
    await thread.reply(files={"a.txt": b"a"})
    await thread.reply("to all", broadcast=True)
    await thread.delete()

    assert kinds(heard) == ["message", "file_share", "thread_broadcast", "message_deleted"]


async def test_the_bot_hears_its_own_posts_and_edits(workspace, client, heard, connect):
    await connect()
    posted = await client.chat_postMessage(channel=PUBLIC, text="one")
    await client.chat_update(channel=PUBLIC, ts=posted["ts"], text="two")
    await workspace.until(lambda: len(heard) == 2)

    assert kinds(heard) == ["message", "message_changed"]
    assert heard[0]["event"]["bot_id"] == heard[1]["event"]["message"]["bot_id"]


async def test_a_shared_channel_says_where_a_person_is_from(workspace, heard, connect):
    await connect()
    await workspace.say("hello", user=OUTSIDER, channel=SHARED)

    assert heard[0]["is_ext_shared_channel"]
    assert heard[0]["event"]["user_team"] != heard[0]["team_id"] == TEAM


async def test_an_event_needs_its_subscription_its_scope_and_the_bot(workspace, heard, connect):
    await connect()
    workspace.app.events.remove("message.channels")
    workspace.app.scopes.remove("groups:history")
    workspace.channel(GROUP_DM).has_bot = False
    for channel in (PUBLIC, PRIVATE, GROUP_DM):
        await workspace.mention("hello", channel=channel)

    assert kinds(heard) == ["app_mention", "app_mention"]


async def test_an_event_that_nobody_acknowledges_is_tried_four_times(workspace, connect):
    workspace.deliverer.ack_deadline, workspace.deliverer.retry_delays = 0.02, (0, 0, 0)
    await connect()
    (delivery,) = (await workspace.say("no listener takes this")).root.deliveries

    await workspace.until(lambda: delivery.attempts == 4)
    assert not delivery.acked


async def test_an_event_missed_while_offline_waits_for_its_retry(workspace, heard, connect):
    workspace.deliverer.retry_delays = (60,)
    thread = await workspace.say("anyone there?")
    await connect()
    assert not heard

    await thread.root.redeliver()

    assert kinds(heard) == ["message"]


async def test_connections_share_the_events(workspace, heard, connect):
    await connect()
    await connect()
    for number in range(6):
        await workspace.say(str(number))

    assert [body["event"]["text"] for body in heard] == list("012345")


async def test_the_app_reconnects_when_asked(workspace, heard, connect):
    await connect()
    await workspace.refresh_connections()
    await workspace.wait_for_connections()
    await workspace.say("hello")

    assert kinds(heard) == ["message"]
    assert len(workspace.calls_to("apps.connections.open")) == 2


async def test_http_delivery_is_signed(workspace, bolt, heard):
    workspace.deliverer.retry_delays = ()
    async with TestServer(bolt.web_app()) as server:
        workspace.deliverer.request_url = str(server.make_url("/slack/events"))
        await workspace.say("signed")
        workspace.app.signing_secret = "another secret"
        wrong = await workspace.say("signed with another secret")

    assert [body["event"]["text"] for body in heard] == ["signed"]
    assert wrong.root.deliveries[0].failure == "http_error"
