"""conversations.open, conversations.info, conversations.history and conversations.replies."""

from decimal import Decimal

from bot.sandbox.calls import Json
from bot.sandbox.slack.errors import Arguments, SlackError
from bot.sandbox.slack.workspace import Channel, Post, Workspace

# Slack may give fewer messages than were asked for, so a client has to follow the cursor whatever its limit.
_LONGEST_PAGE = 100


def open_dm(workspace: Workspace, arguments: Arguments) -> Json:
    if not arguments["users"].startswith("U"):
        raise SlackError("user_not_found")
    return {"channel": {"id": workspace.dm_with(arguments["users"]).id}}


def info(workspace: Workspace, arguments: Arguments) -> Json:
    channel = workspace.channels.get(arguments["channel"])
    if channel is None or not (channel.has_bot or channel.kind == "channel"):
        raise SlackError("channel_not_found")
    workspace.app.require(f"{channel.family}:read")
    return {"channel": {"id": channel.id, "is_shared": channel.shared, "is_ext_shared": channel.shared}}


def history(workspace: Workspace, arguments: Arguments) -> Json:
    """Newest first. A reply is there only if it was also sent to the channel."""
    channel = _readable(workspace, arguments)
    posts = [
        post
        for post in reversed(channel.posts.values())
        if post.root_ts == post.ts or post.body.get("subtype") == "thread_broadcast"
    ]
    return _page([], [_with_reply_count(post) for post in posts], arguments)


def replies(workspace: Workspace, arguments: Arguments) -> Json:
    """The root heads every page, whatever `oldest` says."""
    channel = _readable(workspace, arguments)
    if arguments["ts"] not in channel.posts:
        raise SlackError("thread_not_found")
    root, *rest = channel.thread(arguments["ts"]) or [channel.posts[arguments["ts"]]]
    return _page([_with_reply_count(root)], [post.body for post in rest], arguments)


def _readable(workspace: Workspace, arguments: Arguments) -> Channel:
    channel = workspace.joined(arguments["channel"])
    workspace.app.require(f"{channel.family}:history")
    return channel


def _with_reply_count(post: Post) -> Json:
    if not (rest := post.channel.thread(post.ts)[1:]):
        return post.body
    return post.body | {"thread_ts": post.ts, "reply_count": len(rest), "latest_reply": rest[-1].ts}


def _page(head: list[Json], bodies: list[Json], arguments: Arguments) -> Json:
    bodies = [body for body in bodies if _in_range(Decimal(body["ts"]), arguments)]
    start = int(arguments.get("cursor") or 0)
    end = start + min(int(arguments.get("limit") or _LONGEST_PAGE), _LONGEST_PAGE)
    page = [*head, *bodies[start:end]]
    if not arguments.flag("include_all_metadata"):
        page = [_without_payload(body) for body in page]
    more = end < len(bodies)
    return {"messages": page, "has_more": more} | ({"response_metadata": {"next_cursor": str(end)}} if more else {})


def _in_range(ts: Decimal, arguments: Arguments) -> bool:
    oldest, latest = Decimal(arguments.get("oldest") or 0), Decimal(arguments.get("latest") or "Infinity")
    return oldest <= ts <= latest if arguments.flag("inclusive") else oldest < ts < latest


def _without_payload(body: Json) -> Json:
    return body | {"metadata": {"event_type": body["metadata"]["event_type"]}} if "metadata" in body else body
