"""Picks up the replies that were typed while the bot was down. Slack gives up on them after five minutes."""

import asyncio
import logging
import time

from bot.slack.api import Slack, SlackRefused, SlackUnavailable
from bot.slack.history import replies
from bot.slack.intake import Intake
from storage.retention import DAY
from storage.sessions import Sessions

FOLLOW_UP_DAYS = 3
KEPT_FOR_SESSIONS = 20
"""Slack allows 50 readings of a thread a minute. Catching up leaves this many for running sessions."""

log = logging.getLogger(__name__)


async def catch_up(sessions: Sessions, slack: Slack, intake: Intake) -> None:
    """The inbox knows which replies it has had, so each thread is simply read again."""
    for thread, asked_at in [
        (session.thread, session.asked_at) for session in await sessions.listening(time.time() - FOLLOW_UP_DAYS * DAY)
    ]:
        while slack.rate_limit("conversations.replies").spare <= KEPT_FOR_SESSIONS:  # noqa: ASYNC110
            await asyncio.sleep(5 * slack.second)
        try:
            async for message in replies(slack, thread, after=asked_at):
                await intake.message(thread.channel, message)
        except (SlackRefused, SlackUnavailable) as error:
            log.info("Could not read %s (%s)", thread.key, error)
