"""What a watch needs of Slack: the asker's time zone, and whether the bot can still post in the thread."""

import asyncio
from dataclasses import dataclass

from bot.conversation.events import Event, Said, Visited, visited_key
from bot.conversation.intents import decide, situation_of
from bot.conversation.watching import changes_key
from bot.logs import SESSION
from bot.runtime.event_queue import EventQueue
from bot.settings import Settings
from bot.slack.api import Slack, SlackRefused, SlackUnavailable
from bot.slack.identity import is_dm
from bot.slack.sender import content_of
from bot.slack.updating import CLOSED_PLACE, update
from bot.work.attempt import Attempts
from bot.work.visits import make_visit, prospect_of
from storage.retention import clear_if_deleted
from storage.session import Session, Thread
from storage.store import Store
from storage.watch import Watch

ASKING_SECONDS = 5


@dataclass(frozen=True)
class Watches:
    settings: Settings
    store: Store
    slack: Slack
    events: EventQueue
    attempts: Attempts

    async def with_prospects(self, thread: Thread, events: list[Event]) -> list[Event]:
        """The same events, each request for a watch with what its confirmation has to show."""
        has_message = any(isinstance(event, Said) for event in events)
        session = await self.store.sessions.in_thread(thread) if has_message else None
        if session is None or not session.reported_version:
            return events

        async def with_prospect(event: Event) -> Event:
            if (
                not isinstance(event, Said)
                or decide(event.text, situation_of(session), event.reading).intent != "watch"
            ):
                return event
            prospect = await prospect_of(session, event.text, await self._zone_of(event.user), self.attempts)
            return event.model_copy(update={"prospect": prospect})

        return [await with_prospect(event) for event in events]

    async def visit(self, id: str, number: int) -> None:
        SESSION.set(id)
        session = await self.store.sessions.get(id)
        if session is None or session.watch is None or session.next_visit != number:
            return
        if await self._is_shut_out(session, session.watch):
            visited = Visited(number=number, failure="closed")
        else:
            visited = await make_visit(session, self.attempts)
        # If the session was deleted, a new one in its thread would take the event for its own.
        if await self.store.sessions.get(id):
            await self.events.put(session.thread, visited_key(session), visited)
        await clear_if_deleted(self.store.database, session)

    async def _zone_of(self, user: str) -> str:
        try:
            async with asyncio.timeout(ASKING_SECONDS):
                return str((await self.slack.call("users.info", user=user))["user"].get("tz") or "UTC")
        except (SlackRefused, SlackUnavailable, TimeoutError):
            return "UTC"

    async def _is_shut_out(self, session: Session, watch: Watch) -> bool:
        """Writing the card again as it is tells, before anything is paid for and without a message to anybody."""
        outbox, thread = self.store.outbox, session.thread
        if self.settings.refuses(watch.terms.user, thread.channel, in_dm=is_dm(thread.channel)):
            return True
        changes = await outbox.get(thread, changes_key(session.next_visit - 1))
        card = await outbox.get(thread, watch.card)
        # A channel may let a message be edited and take no new one, which then went to a DM.
        if (changes and changes.channel) or card is None or (card.ts is None and card.due is None):
            return True
        try:
            if card.ts:
                await update(self.slack, thread.channel, card.ts, content_of(card))
        except (SlackRefused, SlackUnavailable) as error:
            return str(error).startswith(CLOSED_PLACE)
        return False
