"""Picks up the replies that were typed while the bot was down or cut off. Slack gives up after five minutes."""

import asyncio
import logging
import time

from bot.slack.api import Slack, SlackRefused, SlackUnavailable
from bot.slack.history import replies
from bot.slack.intake import Intake
from storage.retention import DAY
from storage.session import Session
from storage.sessions import Sessions

FOLLOW_UP_DAYS = 3
KEPT_FOR_SESSIONS = 20
"""Slack allows 50 readings of a thread a minute. Catching up leaves this many for running sessions."""

log = logging.getLogger(__name__)


class CatchUp:
    def __init__(self, sessions: Sessions, slack: Slack, intake: Intake) -> None:
        self._sessions = sessions
        self._slack = slack
        self._intake = intake
        self._due = asyncio.Event()

    def request(self) -> None:
        """Requests that come during a reading lead to one more reading, however many they are."""
        self._due.set()

    async def run_when_due(self) -> None:
        await self._due.wait()
        self._due.clear()
        try:
            for session in await self._sessions.listening(time.time() - FOLLOW_UP_DAYS * DAY):
                await self._read(session)
        except Exception:
            self.request()
            raise

    async def _read(self, session: Session) -> None:
        """The inbox knows which replies it has had, so the thread is simply read again."""
        slack, thread = self._slack, session.thread
        while slack.rate_limit("conversations.replies").spare <= KEPT_FOR_SESSIONS:  # noqa: ASYNC110
            await asyncio.sleep(5 * slack.second)
        try:
            async for message in replies(slack, thread, after=session.asked_at):
                # History does not say whether the channel is shared, but the session's owner was admitted before.
                is_owner = message.get("user") == session.owner
                await self._intake.message(thread.channel, message, among_colleagues=is_owner)
        except SlackRefused as error:
            log.info("Could not read %s (%s)", thread.key, error)
        except SlackUnavailable as error:
            log.info("Could not read %s (%s), and will try again", thread.key, error)
            self.request()
