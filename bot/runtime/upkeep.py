"""Enqueues visits that are due, and work that a crash or an outage lost or stranded. Deletes what is old."""

import time
from dataclasses import dataclass

from bot.conversation.events import Finished, Halted, Visited, finished_key, visited_key
from bot.runtime import clock
from bot.runtime.engine import Engine
from bot.runtime.event_queue import EventQueue
from storage.retention import expire
from storage.session import Pause, Thread
from storage.store import Store

SWEEP_SECONDS = 5
CLEAR_SECONDS = 3_600


@dataclass(frozen=True)
class Upkeep:
    store: Store
    engine: Engine
    events: EventQueue
    keep_days: int

    async def sweep(self) -> None:
        await self.engine.requeue_stranded()
        before = time.time() - 1
        if overdue := await self.store.inbox.overdue(before) | await self.store.outbox.overdue(before):
            for thread in overdue - await self.engine.threads_with_turns():
                await self.engine.enqueue_turn(Thread.of(thread))
        sessions = await self.store.sessions.working()
        under_way = await self.engine.jobs_under_way(sessions)
        for session in sessions:
            if session.id not in under_way:
                await self.engine.enqueue_job(session)
            elif not under_way[session.id]:
                # If the attempt reported its own end, the key is taken and this does nothing. Otherwise it crashed.
                failed = Finished(attempt=session.attempt, outcome=Halted(pause=Pause(reason="error")))
                await self.events.put(session.thread, finished_key(session), failed)
        await self._start_visits()

    async def clear(self) -> None:
        await expire(self.store.database, self.keep_days)
        await self.engine.forget_history()

    async def _start_visits(self) -> None:
        sessions = await self.store.sessions.due_for_a_visit(clock.now())
        under_way = await self.engine.visits_under_way(sessions)
        for session in sessions:
            if session.id not in under_way:
                await self.engine.enqueue_visit(session)
            elif not under_way[session.id]:
                crashed = Visited(number=session.next_visit, failure="error")
                await self.events.put(session.thread, visited_key(session), crashed)
