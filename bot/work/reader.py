"""Has the model read the messages that code does not know, before their turn is taken."""

import asyncio
import logging
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TypeVar

from bot.conversation.events import Event, Said
from bot.conversation.intents import situation_of
from bot.conversation.messages import needs_reading
from bot.conversation.opening import opening_needs_reading, opening_situation
from bot.conversation.phrases import without_quick
from pipeline.clients.model.client import Model
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.search.client import Search
from pipeline.context import Context
from pipeline.errors import Interrupted, RequestFailed, ServiceDown
from pipeline.follow_up import route
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.ledger.names import intent_name
from pipeline.ledger.once import Meter
from pipeline.ledger.spending import spent
from pipeline.stages.intent import read_intent
from pipeline.values.intent import Reading
from storage.accounts import Accounts
from storage.budget import Budget
from storage.ledger import StoredLedger
from storage.retention import clear_if_deleted
from storage.session import Session, Thread
from storage.store import Store

T = TypeVar("T")

READING_SECONDS = 15
NO_SESSION = ""
"""The account of readings that belong to no session, and count only against the day's budget."""

log = logging.getLogger(__name__)


def reading_model(config: ModelConfig) -> Model:
    """A client of its own, so that a stop never queues behind the research that it is meant to stop."""
    return Model(replace(config, patience=min(config.patience, 2), deadline=min(config.deadline, READING_SECONDS)))


@dataclass(frozen=True)
class Reader:
    store: Store
    model: Model
    search: Search
    budget: Budget

    async def read(self, thread: Thread, events: list[Event]) -> list[Event]:
        """The same events in the same order, each message with its reading if it needs one and the model gave one."""
        if not any(isinstance(event, Said) for event in events):
            return events
        session = await self.store.sessions.in_thread(thread)

        async def with_reading(event: Event) -> Event:
            if not isinstance(event, Said):
                return event
            reading = await (self._in_session(session, event) if session else self._opening(thread, event))
            return event.model_copy(update={"reading": reading}) if reading else event

        return await asyncio.gather(*map(with_reading, events))

    async def _in_session(self, session: Session, said: Said) -> Reading | None:
        if not needs_reading(session, said):
            return None
        ledger = await StoredLedger.open(self.store.database, session, self.budget)
        meter, situation = Meter(ledger, "intent"), situation_of(session)
        reading = ledger.once(
            intent_name(said.ts), Reading, lambda: read_intent(said.text, situation, self.model, meter)
        )
        found, _ = await asyncio.gather(_or_none(reading), _or_none(self._route_ahead(session, said, ledger)))
        await clear_if_deleted(self.store.database, session)
        return found

    async def _route_ahead(self, session: Session, said: Said, ledger: StoredLedger) -> None:
        """Most messages after a report are follow-ups. Their first call runs now, and their job finds it stored."""
        if session.status == "done" and session.brief and not session.questions:
            ctx = Context(self.model, self.search, ledger, datetime.now(UTC).date())
            outline = await self.store.outlines.get(session.id, session.reported_version)
            earlier = await self.store.follow_ups.all(session.id)
            await route(said.ts, without_quick(said.text)[0], session.brief, outline, earlier, ctx)

    async def _opening(self, thread: Thread, said: Said) -> Reading | None:
        nearby = await self.store.sessions.open_in(thread.channel) if said.outside_thread else None
        accounts, ledger = Accounts(self.store.database), InMemoryLedger()
        if not opening_needs_reading(nearby, said) or self.budget.day.share(await accounts.of_today()) >= 1:
            return None
        reading = await _or_none(read_intent(said.text, opening_situation(nearby), self.model, Meter(ledger, "intent")))
        await accounts.add(NO_SESSION, "intent", await spent(ledger))
        return reading


async def _or_none(call: Awaitable[T]) -> T | None:
    """A message is acted on even if the model is of no help."""
    try:
        async with asyncio.timeout(READING_SECONDS):
            return await call
    except (Interrupted, RequestFailed, ServiceDown, TimeoutError) as error:
        log.info("A message goes without the model's reading: %r", error)
    except Exception:
        log.exception("Reading a message failed")
    return None
