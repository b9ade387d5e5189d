"""chat.* and reactions.add."""

import re

from bot.sandbox.calls import Json
from bot.sandbox.slack import events
from bot.sandbox.slack.block_kit import MessageSurface
from bot.sandbox.slack.errors import Arguments, SlackError
from bot.sandbox.slack.installation import APP, BOT, BOT_USER, TEAM
from bot.sandbox.slack.markup import links_in, pings_in
from bot.sandbox.slack.surfaces import accept, texts
from bot.sandbox.slack.workspace import Channel, Post, Workspace

_CUT_AT = 40_000
_LONGEST_UPDATE = 4_000
_AUTHOR = {"user": BOT_USER, "bot_id": BOT, "app_id": APP, "team": TEAM}


def post_message(workspace: Workspace, arguments: Arguments) -> Json:
    to = arguments["channel"]
    channel = workspace.dm_with(to) if to.startswith("U") else _open_channel(workspace, to)
    post = publish(workspace, channel, _content(arguments) | place_in_thread(channel, arguments), arguments)
    return {"channel": channel.id, "ts": post.ts, "message": post.body} | _warning(arguments, post)


def post_ephemeral(workspace: Workspace, arguments: Arguments) -> Json:
    channel = _open_channel(workspace, arguments["channel"])
    if not arguments["user"].startswith("U"):
        raise SlackError("user_not_in_channel")
    body = {"type": "message", "ts": workspace.new_ts()} | _content(arguments) | place_in_thread(channel, arguments)
    channel.ephemerals.append(Post(channel, [body | _AUTHOR], only_for=arguments["user"]))
    return {"message_ts": body["ts"]}


def update(workspace: Workspace, arguments: Arguments) -> Json:
    post = _find(_open_channel(workspace, arguments["channel"]), arguments["ts"])
    if post.body.get("bot_id") != BOT:
        raise SlackError("cant_update_message")
    if len(arguments.get("text", "")) > _LONGEST_UPDATE:
        raise SlackError("msg_too_long")
    edited = {"edited": {"user": BOT_USER, "ts": workspace.new_ts()}}
    # Text that comes without blocks takes their place. Metadata stays unless it is replaced.
    kept = {name: value for name, value in post.body.items() if name != "blocks"}
    post.versions.append(kept | _content(arguments) | edited)
    events.echo(workspace, events.edited(workspace, post))
    return {"channel": post.channel.id, "ts": post.ts, "text": post.body["text"], "message": post.body}


def add_reaction(workspace: Workspace, arguments: Arguments) -> Json:
    post = _find(_open_channel(workspace, arguments["channel"]), arguments["timestamp"])
    if not re.fullmatch(r"[a-z0-9_+-]+", arguments["name"]):
        raise SlackError("invalid_name")
    if arguments["name"] in post.reactions:
        raise SlackError("already_reacted")
    post.reactions.append(arguments["name"])
    return {}


def publish(workspace: Workspace, channel: Channel, body: Json, arguments: Arguments) -> Post:
    """Post as the bot, with the notifications, previews and events that follow."""
    post = workspace.add_post(channel, body | _AUTHOR)
    in_blocks = list(texts(body.get("blocks")))
    top = {"type": "mrkdwn", "text": body["text"]}
    pinging = [top | {"verbatim": not arguments.flag("link_names")}, *in_blocks]
    workspace.pings += dict.fromkeys(ping for text in pinging for ping in pings_in(text))
    if arguments.flag("unfurl_links", True) or arguments.flag("unfurl_media", True):
        workspace.unfurls += dict.fromkeys(link for text in (top, *in_blocks) for link in links_in(text))
    events.echo(workspace, events.posted(workspace, post))
    return post


def place_in_thread(channel: Channel, arguments: Arguments, error: str = "cannot_reply_to_message") -> Json:
    if not (thread_ts := arguments.get("thread_ts")):
        return {}
    root = channel.posts.get(thread_ts)
    if root is None or root.root_ts != thread_ts:
        raise SlackError(error)
    return {"thread_ts": thread_ts}


def _open_channel(workspace: Workspace, channel_id: str) -> Channel:
    channel = workspace.joined(channel_id)
    if channel.archived:
        raise SlackError("is_archived")
    return channel


def _find(channel: Channel, ts: str) -> Post:
    if ts not in channel.posts:
        raise SlackError("message_not_found")
    return channel.posts[ts]


def _content(arguments: Arguments) -> Json:
    content = {"text": arguments.get("text", "")[:_CUT_AT]}
    if arguments.get("blocks"):
        content |= accept({"blocks": arguments["blocks"]}, MessageSurface, "invalid_blocks")
    elif not content["text"]:
        raise SlackError("no_text")
    if metadata := arguments.get("metadata"):
        if not isinstance(metadata, dict) or not isinstance(metadata.get("event_payload"), dict):
            raise SlackError("invalid_metadata_format")
        if re.fullmatch(r"[A-Za-z0-9_-]+", metadata.get("event_type", "")):
            content["metadata"] = metadata
    return content


def _warning(arguments: Arguments, post: Post) -> Json:
    dropped = arguments.get("metadata") and "metadata" not in post.body
    return {"warning": "invalid_metadata_schema"} if dropped else {}
