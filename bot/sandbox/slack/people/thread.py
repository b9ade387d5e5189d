"""A thread: replying in it, reading it, and waiting for the bot."""

import textwrap
from collections.abc import Callable
from typing import TypeVar, Unpack

from bot.sandbox.changes import PATIENCE
from bot.sandbox.slack import events
from bot.sandbox.slack.installation import TEAM
from bot.sandbox.slack.people.composer import Extras, compose, compose_as_workflow, send
from bot.sandbox.slack.people.message import Message
from bot.sandbox.slack.server import Server
from bot.sandbox.slack.workspace import REQUESTER, WORKFLOW, File, Post

T = TypeVar("T")
Wanted = str | Callable[[Message], object]


class Thread:
    def __init__(self, server: Server, root: Post) -> None:
        self.ts = root.ts
        self.channel = root.channel.id
        self.user: str = root.body.get("user", REQUESTER)
        self._server = server
        self._workspace = server.workspace
        self._root = root
        self._channel = root.channel

    @property
    def root(self) -> Message:
        return self._seen(self._root)

    @property
    def messages(self) -> list[Message]:
        return [self._seen(post) for post in self._channel.thread(self.ts)]

    @property
    def bot_messages(self) -> list[Message]:
        return [message for message in self.messages if message.from_bot]

    @property
    def ephemerals(self) -> list[Message]:
        return [self._seen(post) for post in self._channel.ephemerals if post.root_ts == self.ts]

    @property
    def files(self) -> list[File]:
        return [file for message in self.bot_messages for file in message.files]

    @property
    def timeline(self) -> list[Message]:
        return sorted(self.messages + self.ephemerals, key=lambda message: message.ts)

    @property
    def transcript(self) -> str:
        return "\n".join(_transcribe(message) for message in self.timeline)

    async def reply(
        self,
        text: str = "",
        *,
        user: str | None = None,
        mention: bool = False,
        broadcast: bool = False,
        **extras: Unpack[Extras],
    ) -> Message:
        body = compose(self._workspace, self._channel, user or self.user, text, mention, **extras)
        body |= {"thread_ts": self.ts, "parent_user_id": self.user}
        if broadcast:
            body |= {"subtype": "thread_broadcast", "root": self._root.body}
        return self._seen(await send(self._workspace, self._channel, body))

    async def reply_as_other_bot(self, text: str) -> Message:
        body = {"user": "U0OTHERBOT", "bot_id": "B0OTHERBOT", "team": TEAM, "text": text, "thread_ts": self.ts}
        return self._seen(await send(self._workspace, self._channel, body))

    async def reply_as_workflow(self, text: str, *, bot: str = WORKFLOW) -> Message:
        body = compose_as_workflow(bot, text) | {"thread_ts": self.ts}
        return self._seen(await send(self._workspace, self._channel, body))

    async def delete(self) -> None:
        for post in self._channel.thread(self.ts):
            del self._channel.posts[post.ts]
        self._workspace.changes.announce()
        await self._workspace.deliverer.deliver(*events.deleted(self._workspace, self._root))

    async def wait_for(self, wanted: Wanted = "", *, after: Message | None = None, within: float = PATIENCE) -> Message:
        return await self.until(lambda: _newest(self.bot_messages, wanted, after), within, repr(wanted))

    async def wait_for_button(
        self, action_id: str, *, after: Message | None = None, within: float = PATIENCE
    ) -> Message:
        def look() -> Message | None:
            return _newest(self.bot_messages, lambda message: action_id in message.actions, after)

        return await self.until(look, within, f"the button {action_id!r}")

    async def wait_for_ephemeral(
        self, wanted: Wanted = "", *, after: Message | None = None, within: float = PATIENCE
    ) -> Message:
        return await self.until(lambda: _newest(self.ephemerals, wanted, after), within, f"an ephemeral {wanted!r}")

    async def wait_for_file(self, ending: str = "", *, within: float = PATIENCE) -> File:
        def look() -> File | None:
            return next((file for file in reversed(self.files) if file.name.endswith(ending)), None)

        return await self.until(look, within, f"a file *{ending}")

    async def wait_for_reaction(self, *, to: Message | None = None, within: float = PATIENCE) -> list[str]:
        return await self.until(lambda: (to or self._root).reactions, within, "a reaction")

    async def until(
        self, look: Callable[[], T | None], within: float | None = PATIENCE, what: str = "a condition"
    ) -> T:
        def complaint() -> str:
            refused = [f"Slack refused {call.method}: {call.error}" for call in self._server.calls if call.error]
            return "\n".join([f"still waiting for {what} in this thread:", self.transcript, *refused[-10:]])

        return await self._workspace.changes.until(look, complaint, within)

    def _seen(self, post: Post) -> Message:
        return Message(self._workspace, post, self.user)


def _newest(messages: list[Message], wanted: Wanted, after: Message | None) -> Message | None:
    for message in reversed(messages):
        if after and message.ts <= after.ts:
            break
        if wanted in message.text if isinstance(wanted, str) else wanted(message):
            return message
    return None


def _transcribe(message: Message) -> str:
    heading = message.user + (f" (only for {message.only_for})" if message.only_for else "")
    extras = [f"[{name}]" for name in message.actions + [file.name for file in message.files]]
    return f"{heading}:\n" + textwrap.indent(f"{message.text}\n{' '.join(extras)}".strip(), "    ")
