"""Whether a person belongs to the organisation that installed the bot."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Literal

from bot.slack.api import Payload, Slack, SlackRefused, SlackUnavailable
from bot.slack.history import replies
from bot.slack.identity import Identity
from bot.slack.reading import team_of
from storage.session import Thread

Affiliation = Literal["colleague", "outsider", "unknown"]

ASKING_SECONDS = 2
"""The event waits for the answer, and Slack wants it acknowledged within three seconds."""
ANSWER_KEPT_SECONDS = 3_600

log = logging.getLogger(__name__)


class Membership:
    def __init__(self, slack: Slack, identity: Identity) -> None:
        self._slack = slack
        self._identity = identity
        self._seen_as_ours: set[str] = set()
        self._answers: dict[str, tuple[Affiliation, float]] = {}

    def note(self, user: str, team: str | None) -> None:
        if self._identity.is_ours(team):
            self._seen_as_ours.add(user)

    async def of(self, user: str, team: str | None, thread: Thread) -> Affiliation:
        """`team` is what the event says. A message with a file has none, and in a Grid another id proves nothing."""
        self.note(user, team)
        if team and not self._identity.enterprise:
            return "colleague" if self._identity.is_ours(team) else "outsider"
        if user in self._seen_as_ours:
            return "colleague"
        answer, expiry = self._answers.get(user, ("unknown", 0))
        if time.monotonic() < expiry:
            return answer
        try:
            async with asyncio.timeout(ASKING_SECONDS):
                return await self._ask(user, thread)
        except (SlackUnavailable, TimeoutError):
            log.warning("Slack did not say in time which organisation %s belongs to", user)
            return "unknown"

    async def _ask(self, user: str, thread: Thread) -> Affiliation:
        try:
            profile = (await self._slack.call("users.info", user=user))["user"]
        except SlackRefused as error:
            if await self._wrote_as_ours(user, thread):
                return "colleague"
            log.warning("Cannot tell which organisation %s belongs to (%s). Run `footnote doctor`.", user, error)
            return "unknown"
        answer = self._read(profile)
        self._answers[user] = answer, time.monotonic() + ANSWER_KEPT_SECONDS
        return answer

    def _read(self, profile: Payload) -> Affiliation:
        ids = profile.get("team_id"), (profile.get("enterprise_user") or {}).get("enterprise_id")
        if any(map(self._identity.is_ours, ids)):
            return "colleague"
        return "outsider" if any(ids) or profile.get("is_stranger") else "unknown"

    async def _wrote_as_ours(self, user: str, thread: Thread) -> bool:
        """The thread shows whom another worker has seen, or this one before a restart."""
        with suppress(SlackRefused):
            async for message in replies(self._slack, thread):
                self.note(message.get("user", ""), team_of(message))
        return user in self._seen_as_ours
