"""What the Web API refuses and records, through the real SDK."""

from contextlib import contextmanager

import aiohttp
import pytest
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient

from bot.sandbox.slack import COLLEAGUE, PRIVATE, PUBLIC, SHARED


@contextmanager
def refused(error):
    with pytest.raises(SlackApiError) as raised:
        yield raised
    assert raised.value.response["error"] == error


def section(text, **more):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, **more}}


async def test_each_token_works_only_where_it_belongs(workspace, client):
    assert "chat:write" in (await client.auth_test()).headers["x-oauth-scopes"].split(",")
    with refused("invalid_auth"):
        await client.auth_test(token="xoxb-wrong")
    with refused("not_allowed_token_type"):
        await client.apps_connections_open(app_token=workspace.app.bot_token)


async def test_a_method_needs_its_scope(workspace, client):
    workspace.app.scopes.remove("im:write")
    with refused("missing_scope") as raised:
        await client.conversations_open(users=COLLEAGUE)
    assert raised.value.response["needed"] == "im:write"


async def test_where_the_bot_cannot_post(workspace, client):
    thread = await workspace.say("root")
    reply = await thread.reply("reply")
    with refused("cannot_reply_to_message"):
        await client.chat_postMessage(channel=PUBLIC, thread_ts=reply.ts, text="x")
    await thread.delete()
    with refused("cannot_reply_to_message"):
        await client.chat_postMessage(channel=PUBLIC, thread_ts=thread.ts, text="x")
    with refused("thread_not_found"):
        await client.conversations_replies(channel=PUBLIC, ts=thread.ts)

    workspace.channel(SHARED).archived = True
    workspace.channel(PUBLIC).has_bot = workspace.channel(PRIVATE).has_bot = False
    for channel, error in {SHARED: "is_archived", PUBLIC: "not_in_channel", PRIVATE: "channel_not_found"}.items():
        with refused(error):
            await client.chat_postMessage(channel=channel, text="x")


async def test_an_edit_is_shorter_than_a_post_and_only_of_the_bots_own(workspace, client):
    posted = await client.chat_postMessage(channel=PUBLIC, text="x" * 40_001)
    assert len(posted["message"]["text"]) == 40_000
    with refused("msg_too_long"):
        await client.chat_update(channel=PUBLIC, ts=posted["ts"], text="x" * 4_001)
    with refused("cant_update_message"):
        await client.chat_update(channel=PUBLIC, ts=(await workspace.say("mine")).ts, text="x")


@pytest.mark.parametrize(
    ("message", "pings"),
    [
        ({"text": "<!channel> <@U1> @here"}, ["channel", "U1"]),
        ({"text": "@here", "link_names": True}, ["here"]),
        ({"text": "x", "blocks": [section("请@here看")]}, ["here"]),
        ({"text": "x", "blocks": [section("<!everyone>", verbatim=True)]}, ["everyone"]),
        ({"text": "&lt;!here&gt;", "blocks": [section("@here &lt;@U1&gt;", verbatim=True)]}, []),
    ],
)
async def test_pings_that_would_fire_are_recorded(workspace, client, message, pings):
    await client.chat_postMessage(channel=PUBLIC, **message)
    assert workspace.pings == pings


async def test_links_unfurl_unless_both_flags_say_no(workspace, client):
    await client.chat_postMessage(channel=PUBLIC, text="<https://a.example|a>", unfurl_links=False, unfurl_media=False)
    await client.chat_postMessage(channel=PUBLIC, text="see https://b.example.", unfurl_links=False)
    assert workspace.unfurls == ["https://b.example"]


async def test_a_burst_of_posts_is_limited_in_its_own_channel(workspace, client):
    for _ in range(10):
        await client.chat_postMessage(channel=PUBLIC, text="x")
    with refused("ratelimited") as raised:
        await client.chat_postMessage(channel=PUBLIC, text="x")
    await client.chat_postMessage(channel=PRIVATE, text="x")
    workspace.rates.time_scale = 0
    await client.chat_postMessage(channel=PUBLIC, text="x")

    assert raised.value.response.status_code == 429
    assert 1 <= int(raised.value.response.headers["Retry-After"]) <= 10
    assert workspace.rates.refused == 1


async def test_metadata_outlives_an_edit_and_is_shown_on_request(workspace, client):
    thread = await workspace.say("root")
    metadata = {"event_type": "posted", "event_payload": {"key": "a"}}
    posted = await client.chat_postMessage(channel=PUBLIC, thread_ts=thread.ts, text="x", metadata=metadata)
    await client.chat_update(channel=PUBLIC, ts=posted["ts"], text="y")
    misnamed = await client.chat_postMessage(channel=PUBLIC, text="x", metadata=metadata | {"event_type": "a.b"})

    plain = await client.conversations_replies(channel=PUBLIC, ts=thread.ts)
    full = await client.conversations_replies(channel=PUBLIC, ts=thread.ts, include_all_metadata=True)
    assert "event_payload" not in plain["messages"][1]["metadata"]
    assert full["messages"][1]["metadata"] == metadata
    assert "metadata" not in misnamed["message"]


async def test_replies_come_in_pages_under_the_root(workspace, client):
    thread = await workspace.say("root")
    first, *_ = [await thread.reply(letter) for letter in "abcd"]

    pages = await client.conversations_replies(channel=PUBLIC, ts=thread.ts, oldest=first.ts, limit=2)

    assert [[one["text"] for one in page["messages"]] async for page in pages] == [["root", "b", "c"], ["root", "d"]]


async def test_history_is_newest_first_without_replies_and_needs_its_scope(workspace, client):
    first, *_ = [await workspace.say(letter) for letter in "abc"]
    await first.reply("reply")

    pages = await client.conversations_history(channel=PUBLIC, limit=2)

    assert [[one["text"] for one in page["messages"]] async for page in pages] == [["c", "b"], ["a"]]
    workspace.app.scopes.remove("channels:history")
    with refused("missing_scope"):
        await client.conversations_history(channel=PUBLIC)


async def test_a_lost_answer_makes_the_sdk_post_twice(workspace, client):
    thread = await workspace.say("root")
    workspace.fail("drop_after", on="chat.postMessage", times=1)

    with_default_retries = AsyncWebClient(client.token, base_url=client.base_url)
    await with_default_retries.chat_postMessage(channel=PUBLIC, thread_ts=thread.ts, text="once")

    assert [message.text for message in thread.bot_messages] == ["once", "once"]


async def test_an_upload_lands_in_the_thread_and_completes_once(workspace, client):
    thread = await workspace.say("root")
    uploaded = await client.files_upload_v2(channel=PUBLIC, thread_ts=thread.ts, filename="报告.md", content="正文")

    assert [(file.name, file.text) for file in thread.files] == [("报告.md", "正文")]
    with refused("file_not_found"):
        await client.files_completeUploadExternal(files=[{"id": uploaded["file"]["id"]}], channel_id=PUBLIC)


async def test_each_step_of_an_upload_can_fail(workspace, client):
    with refused("missing_argument"):
        await client.files_getUploadURLExternal(filename="a.md", length=0)
    with workspace.fail(500, on="upload"), pytest.raises(SlackRequestError):
        await client.files_upload_v2(channel=PUBLIC, filename="a.md", content="a")
    workspace.channel(PUBLIC).archived = True
    with refused("posting_to_channel_denied"):
        await client.files_upload_v2(channel=PUBLIC, filename="a.md", content="a")
    workspace.workspace.uploads_enabled = False
    with refused("file_uploads_disabled"):
        await client.files_upload_v2(channel=PRIVATE, filename="a.md", content="a")


async def test_a_download_without_the_token_or_the_scope_is_a_sign_in_page(workspace, client):
    (attached,) = (await workspace.say("", channel=SHARED, files={"a b.csv": b"1,2"})).root.body["files"]
    assert attached["file_access"] == "check_file_info" and "url_private_download" not in attached
    url = (await client.files_info(file=attached["id"]))["file"]["url_private_download"]

    async def download(token):
        async with aiohttp.request("GET", url, headers={"Authorization": f"Bearer {token}"}) as response:
            assert response.status == 200
            return await response.text()

    assert await download(client.token) == "1,2"
    assert "Sign in" in await download("xoxb-wrong")
    workspace.app.scopes.remove("files:read")
    assert "Sign in" in await download(client.token)
