"""conversations.open and conversations.replies."""

from decimal import Decimal

from bot.sandbox.calls import Json
from bot.sandbox.slack.errors import Arguments, SlackError
from bot.sandbox.slack.workspace import Workspace

# Slack may give fewer messages than were asked for, so a client has to follow the cursor whatever its limit.
_LONGEST_PAGE = 100


def open_dm(workspace: Workspace, arguments: Arguments) -> Json:
    if not arguments["users"].startswith("U"):
        raise SlackError("user_not_found")
    return {"channel": {"id": workspace.dm_with(arguments["users"]).id}}


def replies(workspace: Workspace, arguments: Arguments) -> Json:
    """The root heads every page, whatever `oldest` says."""
    channel = workspace.joined(arguments["channel"])
    workspace.app.require(f"{channel.family}:history")
    if arguments["ts"] not in channel.posts:
        raise SlackError("thread_not_found")
    root, *rest = [post.body for post in channel.thread(arguments["ts"]) or [channel.posts[arguments["ts"]]]]
    if rest:
        root = root | {"thread_ts": root["ts"], "reply_count": len(rest), "latest_reply": rest[-1]["ts"]}
    rest = [body for body in rest if _in_range(Decimal(body["ts"]), arguments)]
    start = int(arguments.get("cursor") or 0)
    end = start + min(int(arguments.get("limit") or _LONGEST_PAGE), _LONGEST_PAGE)
    page = [root, *rest[start:end]]
    if not arguments.flag("include_all_metadata"):
        page = [_without_payload(body) for body in page]
    more = end < len(rest)
    return {"messages": page, "has_more": more} | ({"response_metadata": {"next_cursor": str(end)}} if more else {})


def _in_range(ts: Decimal, arguments: Arguments) -> bool:
    oldest, latest = Decimal(arguments.get("oldest") or 0), Decimal(arguments.get("latest") or "Infinity")
    return oldest <= ts <= latest if arguments.flag("inclusive") else oldest < ts < latest


def _without_payload(body: Json) -> Json:
    return body | {"metadata": {"event_type": body["metadata"]["event_type"]}} if "metadata" in body else body
