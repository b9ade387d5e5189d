"""The `response_url` of a shortcut, which reaches its user even in a channel that the bot is not in."""

import time

from bot.sandbox.calls import Json
from bot.sandbox.slack.installation import BOT, BOT_USER
from bot.sandbox.slack.workspace import Post, Workspace
from bot.sandbox.stand_in import Refusal

_USES, _SECONDS = 5, 1_800


def respond(workspace: Workspace, trigger_id: str, message: Json) -> None:
    trigger = workspace.triggers.get(trigger_id)
    if trigger is None or trigger.about is None or time.monotonic() - trigger.issued > _SECONDS:
        raise Refusal(404, "expired_url")
    if trigger.responses >= _USES:
        raise Refusal(404, "used_url")
    if not message.get("text"):
        raise Refusal(400, "no_text")
    trigger.responses += 1
    body = {"type": "message", "ts": workspace.new_ts(), "text": message["text"], "user": BOT_USER, "bot_id": BOT}
    channel = trigger.about.channel
    channel.ephemerals.append(Post(channel, [body | {"thread_ts": trigger.about.root_ts}], only_for=trigger.user))
    workspace.changes.announce()
