"""The whole stand-in: the server that the app talks to, and the people who talk to the app."""

from collections.abc import Callable
from typing import TypeVar, Unpack

from bot.sandbox.changes import PATIENCE
from bot.sandbox.slack import events
from bot.sandbox.slack.people.composer import Extras, compose, compose_as_workflow, send
from bot.sandbox.slack.people.message import Message
from bot.sandbox.slack.people.thread import Thread
from bot.sandbox.slack.people.views import Home
from bot.sandbox.slack.server import Server
from bot.sandbox.slack.workspace import PUBLIC, REQUESTER, WORKFLOW, Channel, Kind, View

T = TypeVar("T")


class Slack(Server):
    @property
    def pings(self) -> list[str]:
        return self.workspace.pings

    @property
    def unfurls(self) -> list[str]:
        return self.workspace.unfurls

    def channel(self, channel_id: str) -> Channel:
        return self.workspace.channels[channel_id]

    def add_channel(self, kind: Kind = "channel", *, shared: bool = False) -> str:
        channel = Channel(self.workspace.new_id("C"), kind, shared)
        self.workspace.channels[channel.id] = channel
        return channel.id

    async def say(
        self,
        text: str,
        *,
        user: str = REQUESTER,
        channel: str = PUBLIC,
        mention: bool = False,
        **extras: Unpack[Extras],
    ) -> Thread:
        body = compose(self.workspace, self.channel(channel), user, text, mention, **extras)
        return Thread(self, await send(self.workspace, self.channel(channel), body))

    async def mention(
        self, text: str = "", *, user: str = REQUESTER, channel: str = PUBLIC, **extras: Unpack[Extras]
    ) -> Thread:
        return await self.say(text, user=user, channel=channel, mention=True, **extras)

    async def mention_as_workflow(self, text: str, *, bot: str = WORKFLOW, channel: str = PUBLIC) -> Thread:
        return Thread(self, await send(self.workspace, self.channel(channel), compose_as_workflow(bot, text)))

    async def dm(self, text: str, *, user: str = REQUESTER, **extras: Unpack[Extras]) -> Thread:
        return await self.say(text, user=user, channel=self.workspace.dm_with(user).id, **extras)

    def threads(self, channel: str = PUBLIC) -> list[Thread]:
        return [Thread(self, post) for post in self.channel(channel).posts.values() if post.ts == post.root_ts]

    def messages_to(self, user: str = REQUESTER) -> list[Message]:
        seen = (Message(self.workspace, post, user) for post in self.workspace.dm_with(user).posts.values())
        return [message for message in seen if message.from_bot]

    async def open_home(self, user: str = REQUESTER, *, within: float = PATIENCE) -> Home:
        """Open the Home tab, and wait for the app to publish it afresh."""
        before = self.workspace.homes.get(user)

        def fresh() -> View | None:
            return view if (view := self.workspace.homes.get(user)) is not before else None

        await self.deliverer.deliver(*events.home_opened(self.workspace, user, "home"))
        return Home(self.workspace, (await self.until(fresh, within, "a Home tab")).body)

    async def wait_for_connections(self, count: int = 1, *, within: float = PATIENCE) -> None:
        await self.until(lambda: len(self.deliverer.connections) == count, within, f"{count} connections")

    async def refresh_connections(self) -> None:
        """Ask the app to reconnect, as Slack does every few hours. Old connections are given nothing more."""
        await self.deliverer.disconnect("refresh_requested")

    async def drop_connections(self) -> None:
        await self.deliverer.disconnect(None)

    async def until(self, look: Callable[[], T | None], within: float = PATIENCE, what: str = "a condition") -> T:
        return await self.changes.until(look, lambda: f"still waiting for {what}", within)
