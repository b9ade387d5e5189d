"""The Web API methods that the stand-in knows, with the scope and the rate of each."""

from collections.abc import Callable
from typing import NamedTuple

from bot.sandbox.calls import Json
from bot.sandbox.slack.errors import Arguments
from bot.sandbox.slack.methods import auth, chat, conversations, files, users, views
from bot.sandbox.slack.rates import ONE_A_SECOND_PER_CHANNEL, TIER_3, TIER_4, Rate
from bot.sandbox.slack.workspace import Workspace


class Method(NamedTuple):
    run: Callable[[Workspace, Arguments], Json]
    rate: Rate | None
    scope: str | None = None


METHODS = {
    "apps.connections.open": Method(auth.open_connection, TIER_3),
    "auth.test": Method(auth.test, None),
    "chat.postEphemeral": Method(chat.post_ephemeral, TIER_4, "chat:write"),
    "chat.postMessage": Method(chat.post_message, ONE_A_SECOND_PER_CHANNEL, "chat:write"),
    "chat.update": Method(chat.update, TIER_3, "chat:write"),
    "conversations.history": Method(conversations.history, TIER_3),
    "conversations.info": Method(conversations.info, TIER_3),
    "conversations.open": Method(conversations.open_dm, TIER_3, "im:write"),
    "conversations.replies": Method(conversations.replies, TIER_3),
    "files.completeUploadExternal": Method(files.complete_upload, TIER_4, "files:write"),
    "files.getUploadURLExternal": Method(files.get_upload_url, TIER_4, "files:write"),
    "files.info": Method(files.info, TIER_4, "files:read"),
    "reactions.add": Method(chat.add_reaction, TIER_3, "reactions:write"),
    "users.info": Method(users.info, TIER_4, "users:read"),
    "views.open": Method(views.open_modal, TIER_4),
    "views.publish": Method(views.publish_home, TIER_4),
}
