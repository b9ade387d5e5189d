"""Modals and the Home tab. They change nothing, so they do not wait for the thread's turn."""

import asyncio
import logging

from bot.exports import result_behind
from bot.slack.api import Slack, SlackRefused, SlackUnavailable
from bot.slack.blocks.check import check_evidence_modal
from bot.slack.blocks.elements import Block, Target
from bot.slack.blocks.evidence import evidence_modal
from bot.slack.blocks.home import LISTED, home_view
from bot.slack.blocks.outline import revise_modal
from bot.slack.identity import Identity
from pipeline.values.check import Check
from storage.session import SessionDeleted
from storage.store import Store

TRIGGER_SECONDS = 3

log = logging.getLogger(__name__)


class Views:
    def __init__(self, store: Store, slack: Slack, identity: Identity) -> None:
        self._store = store
        self._slack = slack
        self._identity = identity

    async def open(self, action: str, target: Target, trigger: str, posted_at: str | None) -> bool:
        """False if the button is outdated or Slack would not open the modal."""
        if (modal := await self._modal(action, target, posted_at)) is None:
            return False
        try:
            async with asyncio.timeout(TRIGGER_SECONDS):
                await self._slack.call("views.open", trigger_id=trigger, view=modal)
        except (SlackRefused, SlackUnavailable, TimeoutError) as error:
            log.warning("A modal did not open: %r", error)
            return str(error) == "exchanged_trigger_id"
        return True

    async def show_home(self, user: str) -> None:
        sessions = await self._store.sessions.latest(LISTED, requester=user)
        view = home_view(sessions, self._identity.address_of, await self._store.sessions.watched_for(user))
        await self._slack.call("views.publish", user_id=user, view=view)

    async def _modal(self, action: str, target: Target, posted_at: str | None) -> Block | None:
        session = await self._store.sessions.in_thread(target.thread)
        if session is None or not session.posted(posted_at):
            return None
        if action == "evidence":
            try:
                result = await result_behind(self._store, session, target.message)
            except SessionDeleted:
                return None
            if isinstance(result, Check):
                return check_evidence_modal(result, session.language)
            return evidence_modal(result, session.language)
        return revise_modal(session, target) if session.prompt == target.message else None
