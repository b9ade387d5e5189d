"""Who the bot is in Slack, and whom it works for."""

from dataclasses import dataclass
from typing import Literal, Self

from bot.settings import SettingError, Settings
from bot.slack.api import Slack, SlackRefused
from storage.session import Thread


@dataclass(frozen=True)
class Identity:
    user: str
    bot: str
    team: str
    url: str

    @classmethod
    async def ask(cls, slack: Slack) -> Self:
        try:
            answer = await slack.call("auth.test")
        except SlackRefused as error:
            raise SettingError(f"Slack rejected SLACK_BOT_TOKEN ({error}). Copy the xoxb- token again.") from None
        if "bot_id" not in answer:
            raise SettingError("SLACK_BOT_TOKEN is not a bot's token. Copy the one that starts with xoxb-.")
        return cls(answer["user_id"], answer["bot_id"], answer["team_id"], answer["url"])

    def address_of(self, thread: Thread) -> str:
        return f"{self.url}archives/{thread.channel}/p{thread.ts.replace('.', '')}"

    def refusal(
        self, settings: Settings, user: str, team: str | None, channel: str
    ) -> Literal["external", "channel", "user"] | None:
        if team and team != self.team and not settings.allow_external:
            return "external"
        if settings.users and user not in settings.users:
            return "user"
        # A list of channels shuts DMs too, except for people who are listed themselves.
        if settings.channels and channel not in settings.channels and not (settings.users and is_dm(channel)):
            return "channel"
        return None


def is_dm(channel: str) -> bool:
    return channel.startswith("D")
