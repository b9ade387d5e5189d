"""A stand-in for Slack that the real Bolt app connects to. `bot.sandbox.slack.people` says how to play its people."""

from bot.sandbox.slack.installation import BOT_USER, TEAM
from bot.sandbox.slack.people.message import Message
from bot.sandbox.slack.people.team import Slack
from bot.sandbox.slack.people.thread import Thread
from bot.sandbox.slack.people.views import Home, Modal
from bot.sandbox.slack.workspace import (
    COLLEAGUE,
    GROUP_DM,
    OUTSIDER,
    PRIVATE,
    PUBLIC,
    REQUESTER,
    SHARED,
    SIBLING,
    WORKFLOW,
    File,
)

__all__ = [
    "BOT_USER",
    "COLLEAGUE",
    "GROUP_DM",
    "OUTSIDER",
    "PRIVATE",
    "PUBLIC",
    "REQUESTER",
    "SHARED",
    "SIBLING",
    "TEAM",
    "WORKFLOW",
    "File",
    "Home",
    "Message",
    "Modal",
    "Slack",
    "Thread",
]
