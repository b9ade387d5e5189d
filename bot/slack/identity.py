"""Who the bot is in Slack, and which workspace installed it."""

from dataclasses import dataclass
from typing import Self

from bot.settings import SettingError
from bot.slack.api import Slack, SlackRefused
from storage.session import Thread


@dataclass(frozen=True)
class Identity:
    user: str
    bot: str
    team: str
    url: str
    enterprise: str | None = None
    """The organisation, if the workspace is part of an Enterprise Grid."""

    @classmethod
    async def ask(cls, slack: Slack) -> Self:
        try:
            answer = await slack.call("auth.test")
        except SlackRefused as error:
            raise SettingError(f"Slack rejected SLACK_BOT_TOKEN ({error}). Copy the xoxb- token again.") from None
        if "bot_id" not in answer:
            raise SettingError("SLACK_BOT_TOKEN is not a bot's token. Copy the one that starts with xoxb-.")
        return cls(answer["user_id"], answer["bot_id"], answer["team_id"], answer["url"], answer.get("enterprise_id"))

    def address_of(self, thread: Thread) -> str:
        return f"{self.url}archives/{thread.channel}/p{thread.ts.replace('.', '')}"

    def is_ours(self, team: str | None) -> bool:
        """Slack gives a person's team as the id of a workspace or of an organisation."""
        return bool(team) and team in (self.team, self.enterprise)


def is_dm(channel: str) -> bool:
    return channel.startswith("D")
