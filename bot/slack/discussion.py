"""What a thread held before the question, as far as people whom the bot works for wrote it."""

from dataclasses import dataclass

from bot.conversation.limits import newest
from bot.settings import Settings
from bot.slack.api import Payload, Slack, SlackRefused
from bot.slack.downloads import with_names
from bot.slack.history import replies
from bot.slack.identity import Identity
from bot.slack.membership import Membership
from bot.slack.reading import attachments_of, team_of, text_of
from bot.work.materials import Discussion
from storage.session import Session

DISCUSSION_CHARACTERS = 12_000


@dataclass(frozen=True)
class Discussions:
    settings: Settings
    slack: Slack
    identity: Identity
    membership: Membership

    async def before(self, session: Session) -> Discussion:
        """An outsider's words would shape the brief and the searches, and their files pass for the team's own."""
        if session.asked_at == session.thread.ts:
            return Discussion()
        try:
            thread = [message async for message in replies(self.slack, session.thread)]
        except SlackRefused:
            return Discussion()
        for message in thread:
            self.membership.note(message.get("user", ""), team_of(message))
        earlier = [
            it for it in thread if float(it["ts"]) < float(session.asked_at) and it.get("bot_id") != self.identity.bot
        ]
        examples = {_writer(message): message for message in earlier}
        is_heard = {writer: await self._is_heard(message, session) for writer, message in examples.items()}
        heard = [message for message in earlier if is_heard[_writer(message)]]
        attachments = newest([it for message in heard for it in attachments_of(message)])
        return Discussion(
            text=self._text(heard),
            attachments=await with_names(self.slack, attachments),
            withheld=len(earlier) - len(heard),
        )

    async def _is_heard(self, message: Payload, session: Session) -> bool:
        """As for a new message, a doubt goes against its writer. In a shared channel an app may be the other side's."""
        user, app, team = _writer(message)
        if self.settings.allow_external or user == session.requester or app in self.settings.apps:
            return True
        if not session.may_be_shared and (app or not team):
            return True
        if not user:
            return self.identity.is_ours(team)
        return await self.membership.of(user, team, session.thread) == "colleague"

    def _text(self, messages: list[Payload]) -> str:
        """A long discussion is cut to its opening message and its end."""
        speakers: dict[str | None, int] = {}
        lines = [
            f"Person {speakers.setdefault(message.get('user'), len(speakers) + 1)}: {text}"
            for message in messages
            if (text := text_of(message, self.identity.user))
        ]
        text = "\n".join(lines)
        if len(text) <= DISCUSSION_CHARACTERS:
            return text
        opening = lines[0][: DISCUSSION_CHARACTERS // 3]
        return f"{opening}\n…\n{text[len(opening) - DISCUSSION_CHARACTERS :]}"


def _writer(message: Payload) -> tuple[str | None, str | None, str | None]:
    return message.get("user"), message.get("bot_id"), team_of(message)
