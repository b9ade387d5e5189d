"""A person sends a message."""

from collections.abc import Mapping
from typing import TypedDict, Unpack

from bot.sandbox.calls import Json
from bot.sandbox.slack import events
from bot.sandbox.slack.installation import BOT_USER
from bot.sandbox.slack.markup import as_sent
from bot.sandbox.slack.methods.files import describe
from bot.sandbox.slack.workspace import COLLEAGUE, SIBLING, Channel, File, Post, Workspace, team_of


class Extras(TypedDict, total=False):
    files: Mapping[str, bytes] | None
    forwarded: str | None
    """The text of a colleague's message that is shared along with this one."""
    raw: bool


def compose(
    workspace: Workspace, channel: Channel, user: str, text: str, mention: bool, **extras: Unpack[Extras]
) -> Json:
    text = text if extras.get("raw") else as_sent(text)
    body: Json = {"user": user, "text": f"<@{BOT_USER}> {text}".strip() if mention else text}
    if files := extras.get("files"):
        body |= {"subtype": "file_share", "files": [_attach(workspace, channel, *file) for file in files.items()]}
    else:
        # Slack names the writer's team only on a message without files.
        shared_channel = channel.shared or user == SIBLING
        body |= dict.fromkeys(("team", "user_team", "source_team") if shared_channel else ("team",), team_of(user))
    if forwarded := extras.get("forwarded"):
        shared = {"is_share": True, "is_msg_unfurl": True, "author_id": COLLEAGUE, "text": as_sent(forwarded)}
        body["attachments"] = [shared | {"fallback": shared["text"], "channel_id": channel.id}]
    return body


def compose_as_workflow(bot: str, text: str) -> Json:
    return {"subtype": "bot_message", "bot_id": bot, "username": "Workflow", "text": f"<@{BOT_USER}> {as_sent(text)}"}


async def send(workspace: Workspace, channel: Channel, body: Json) -> Post:
    post = workspace.add_post(channel, body)
    await workspace.deliverer.deliver(*events.posted(workspace, post))
    return post


def _attach(workspace: Workspace, channel: Channel, name: str, content: bytes) -> Json:
    file = File(workspace.new_id("F"), name, content)
    workspace.files[file.id] = file
    if channel.shared:
        return {"id": file.id, "mode": "file_access", "file_access": "check_file_info"}
    return describe(workspace, file)
