"""What a workspace holds: channels, messages, files and views."""

import itertools
import time
from dataclasses import dataclass, field
from typing import Literal

from bot.sandbox.calls import Json
from bot.sandbox.changes import Changes
from bot.sandbox.slack.delivery import Deliverer
from bot.sandbox.slack.errors import SlackError
from bot.sandbox.slack.installation import TEAM, Installation

REQUESTER = "U0REQUESTER"
COLLEAGUE = "U0COLLEAGUE"
SIBLING = "U0SIBLING"
"""Belongs to another workspace, which is in this organisation once `enterprise` is set."""
OUTSIDER = "U0OUTSIDER"
"""Belongs to another organisation. Any other id is a member of this one."""

WORKFLOW = "B0WORKFLOW"

PUBLIC = "C0PUBLIC"
PRIVATE = "C0PRIVATE"
GROUP_DM = "C0GROUPDM"
SHARED = "C0SHARED"

Kind = Literal["channel", "group", "im", "mpim"]
Choices = dict[tuple[str, str], Json]
"""What one person has picked or typed, by block id and action id."""


def team_of(user: str) -> str:
    return {OUTSIDER: "T0ELSEWHERE", SIBLING: "T0SIBLING"}.get(user, TEAM)


@dataclass(eq=False)
class Channel:
    id: str
    kind: Kind = "channel"
    shared: bool = False
    has_bot: bool = True
    archived: bool = False
    posts: dict[str, "Post"] = field(default_factory=dict, repr=False)
    ephemerals: list["Post"] = field(default_factory=list, repr=False)

    @property
    def family(self) -> str:
        """The word for its kind in the names of scopes and events."""
        return {"channel": "channels", "group": "groups"}.get(self.kind, self.kind)

    def thread(self, ts: str) -> list["Post"]:
        return [post for post in self.posts.values() if post.root_ts == ts]


@dataclass(eq=False)
class Post:
    channel: Channel
    versions: list[Json]
    only_for: str | None = None
    reactions: list[str] = field(default_factory=list)
    choices: dict[str, Choices] = field(default_factory=dict)

    @property
    def body(self) -> Json:
        return self.versions[-1]

    @property
    def ts(self) -> str:
        return str(self.body["ts"])

    @property
    def root_ts(self) -> str:
        return str(self.body.get("thread_ts", self.ts))


@dataclass(eq=False)
class File:
    id: str
    name: str
    content: bytes = field(repr=False)
    title: str = ""

    @property
    def text(self) -> str:
        return self.content.decode()


@dataclass(eq=False)
class Upload:
    """A file between the first step of its upload and the third."""

    name: str
    length: int
    content: bytes | None = None


@dataclass(eq=False)
class View:
    user: str
    body: Json
    is_open: bool = True


@dataclass
class Trigger:
    user: str
    issued: float = field(default_factory=time.monotonic)
    view: View | None = None
    about: Post | None = None
    """The message that a shortcut was used on."""
    responses: int = 0


class Workspace:
    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.url = ""
        self.enterprise: str | None = None
        """Set it to an organisation's id, such as "E0SANDBOX", to be part of an Enterprise Grid."""
        self.app = Installation()
        self.deliverer = Deliverer(self.app, changes)
        channels = Channel(PUBLIC), Channel(PRIVATE, "group"), Channel(GROUP_DM, "mpim"), Channel(SHARED, shared=True)
        self.channels = {channel.id: channel for channel in channels}
        self.files: dict[str, File] = {}
        self.uploads: dict[str, Upload] = {}
        self.uploads_enabled = True
        self.triggers: dict[str, Trigger] = {}
        self.trigger_lifetime = 3.0
        self.time_zones: dict[str, str] = {}
        """By person, if it is not London's."""
        self.homes: dict[str, View] = {}
        self.pings: list[str] = []
        """Whom the bot's messages have notified: user ids, and "here", "channel" or "everyone"."""
        self.unfurls: list[str] = []
        """The addresses that Slack would have fetched for previews."""
        self._serial = itertools.count(1)
        self._microseconds = 0

    def new_id(self, prefix: str) -> str:
        return f"{prefix}{next(self._serial):08d}"

    def new_ts(self) -> str:
        self._microseconds = max(self._microseconds + 1, time.time_ns() // 1000)
        return "{}.{:06d}".format(*divmod(self._microseconds, 1_000_000))

    def dm_with(self, user: str) -> Channel:
        dm = Channel(f"D{user[1:]}", "im")
        return self.channels.setdefault(dm.id, dm)

    def joined(self, channel_id: str) -> Channel:
        """A channel that the bot is in. It cannot tell a private one that it has left from none at all."""
        channel = self.channels.get(channel_id)
        if channel is None or not (channel.has_bot or channel.kind == "channel"):
            raise SlackError("channel_not_found")
        if not channel.has_bot:
            raise SlackError("not_in_channel")
        return channel

    def add_post(self, channel: Channel, body: Json) -> Post:
        post = Post(channel, [{"type": "message", "ts": self.new_ts()} | body])
        channel.posts[post.ts] = post
        self.changes.announce()
        return post
