"""Which events a change in the workspace gives the app."""

import time

from bot.sandbox.calls import Json
from bot.sandbox.slack.delivery import Delivery
from bot.sandbox.slack.installation import APP, BOT_USER, TEAM
from bot.sandbox.slack.workspace import Channel, Post, Workspace, team_of


def posted(workspace: Workspace, post: Post) -> list[Delivery]:
    """A mention comes twice, as `message` and as `app_mention`, and from one mention to the next the order changes."""
    deliveries = _message(workspace, post.channel, post.body | {"event_ts": post.ts}) + _mention(workspace, post)
    return deliveries[::-1] if len(post.channel.posts) % 2 else deliveries


def edited(workspace: Workspace, post: Post) -> list[Delivery]:
    change = {"subtype": "message_changed", "message": post.body, "previous_message": post.versions[-2]}
    return _hidden(workspace, post.channel, change) + _mention(workspace, post)


def deleted(workspace: Workspace, post: Post) -> list[Delivery]:
    change = {"subtype": "message_deleted", "deleted_ts": post.ts, "previous_message": post.body}
    return _hidden(workspace, post.channel, change)


def home_opened(workspace: Workspace, user: str, tab: str) -> list[Delivery]:
    if "app_home_opened" not in workspace.app.events:
        return []
    event = {"type": "app_home_opened", "user": user, "tab": tab, "event_ts": workspace.new_ts()}
    return [_callback(workspace, workspace.dm_with(user), event)]


def echo(workspace: Workspace, deliveries: list[Delivery]) -> None:
    """Tell the app of what it did itself, without keeping its call waiting."""
    for delivery in deliveries:
        workspace.deliverer.send(delivery)


def _hidden(workspace: Workspace, channel: Channel, change: Json) -> list[Delivery]:
    ts = workspace.new_ts()
    return _message(workspace, channel, {"type": "message", "hidden": True, "ts": ts, "event_ts": ts} | change)


def _message(workspace: Workspace, channel: Channel, event: Json) -> list[Delivery]:
    if not _hears(workspace, channel, f"message.{channel.family}", f"{channel.family}:history"):
        return []
    return [_callback(workspace, channel, event | {"channel_type": channel.kind})]


def _mention(workspace: Workspace, post: Post) -> list[Delivery]:
    mentioned = f"<@{BOT_USER}>" in post.body["text"] and post.channel.kind != "im"
    if not mentioned or not _hears(workspace, post.channel, "app_mention", "app_mentions:read"):
        return []
    event = {name: value for name, value in post.body.items() if name not in ("subtype", "root")}
    return [_callback(workspace, post.channel, event | {"type": "app_mention", "event_ts": post.ts})]


def _hears(workspace: Workspace, channel: Channel, event: str, scope: str) -> bool:
    return channel.has_bot and event in workspace.app.events and scope in workspace.app.scopes


def _callback(workspace: Workspace, channel: Channel, event: Json) -> Delivery:
    authorization = {"enterprise_id": workspace.enterprise, "team_id": TEAM, "user_id": BOT_USER, "is_bot": True}
    # In a Grid the outer `team_id` may be the writer's. Only `authorizations` is sure to hold the bot's own.
    payload = {
        "type": "event_callback",
        "team_id": team_of(event.get("user", "")) if workspace.enterprise else TEAM,
        "context_team_id": TEAM,
        "api_app_id": APP,
        "event": event | {"channel": channel.id},
        "event_id": workspace.new_id("Ev"),
        "event_time": int(time.time()),
        "authorizations": [authorization | {"is_enterprise_install": False}],
        "is_ext_shared_channel": channel.shared,
    }
    return Delivery("events_api", payload)
