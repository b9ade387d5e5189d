"""What the engine's workflows for turns and jobs do."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Executable

from bot.conversation.events import Event, Said, Unread
from bot.conversation.messages import new_files
from bot.conversation.outgoing import Checking
from bot.conversation.turn import Turn
from bot.logs import SESSION
from bot.runtime.background import BackgroundTasks
from bot.runtime.engine import Engine
from bot.runtime.event_queue import EventQueue
from bot.runtime.turns import take_turn
from bot.settings import Settings
from bot.slack.blocks.check import checking_message
from bot.slack.blocks.progress import progress_message
from bot.slack.editor import Editor
from bot.slack.outbox import Post, outbox_rows
from bot.slack.sender import Sender
from bot.slack.watches import Watches
from bot.work.attempt import Attempts
from bot.work.progress import JobProgress, ProgressReporter
from bot.work.reader import Reader
from pipeline.values.outline import Outline
from storage.database import Conflict
from storage.session import Job, Session, SessionDeleted, Thread
from storage.store import Store

PROGRESS_SECONDS = 2

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workflows:
    settings: Settings
    store: Store
    engine: Engine
    events: EventQueue
    attempts: Attempts
    reader: Reader
    watches: Watches
    with_replied_to: Callable[[Thread, Event], Awaitable[Event]]
    sender: Sender
    editor: Editor
    background: BackgroundTasks
    _deciding: asyncio.Lock = field(default_factory=asyncio.Lock)
    """A turn counts other threads' sessions against the limits, so two at once could both take the last place."""

    async def turn(self, thread: Thread) -> None:
        try:
            events = await self._read_events(thread)
            async with self._deciding:
                turn = await self._take_turn(thread, events)
        except (Conflict, SessionDeleted):
            self.background.start(self.engine.enqueue_turn(thread))
            return
        session = turn.session if turn.has_session else None
        if session:
            SESSION.set(session.id)
            if session.status != (turn.stored and turn.stored.status):
                log.info("The session is %s", session.status)
            if session.job and not session.pause:
                self.background.start(self.engine.enqueue_job(session))
            if session.watch and session.watch.due and session.watch.due <= turn.now:
                self.background.start(self.engine.enqueue_visit(session))
        for other, _ in turn.passed_on:
            self.background.start(self.engine.enqueue_turn(other))
        self.editor.wake()
        await self.sender.send_all(thread, session)

    async def job(self, id: str, attempt: int) -> None:
        SESSION.set(id)
        session = await self.store.sessions.get(id)
        if session is None or session.job is None or session.attempt != attempt:
            return
        with suppress(SessionDeleted):
            await self.attempts.run(session, await self._reporter(session, session.job), partial(self._emit, session))

    async def _reporter(self, session: Session, job: Job) -> ProgressReporter:
        if job.kind == "research":
            outline = await self.store.outlines.get(session.id, session.version)
            return ProgressReporter(partial(self._show_progress, session, outline), PROGRESS_SECONDS)
        if session.check and job.kind == "check":
            return ProgressReporter(partial(self._show_checking, Checking(session, session.check)), PROGRESS_SECONDS)
        return ProgressReporter()

    async def _emit(self, session: Session, key: str, event: Event) -> None:
        # If the session was deleted, a new one in its thread would take the event for its own.
        if await self.store.sessions.get(session.id):
            await self.events.put(session.thread, key, event)

    async def _read_events(self, thread: Thread) -> dict[str, Event]:
        """The unhandled events, with all that the turn needs to know from files, the model and Slack."""
        events = await self._events_with_files_read(thread)
        read = await self.reader.read(thread, list(events.values()))
        read = [await self.with_replied_to(thread, event) for event in read]
        return dict(zip(events, await self.watches.with_prospects(thread, read), strict=True))

    async def _events_with_files_read(self, thread: Thread) -> dict[str, Event]:
        """What could not be read comes first, so that the reply to a message does not promise to use it."""
        events = await self.events.unhandled(thread)
        offers = [event for event in events.values() if isinstance(event, Said) and event.attachments]
        if not (offers and (session := await self.store.sessions.in_thread(thread))):
            return events
        files = [file for said in offers for file in new_files(session, said)]
        try:
            await self.attempts.read_ahead(session, files, partial(self._emit, session))
        except SessionDeleted:
            raise
        except Exception:
            log.exception("Files could not be read as they arrived, and are left to the next job")
        return {key: it for key, it in (await self.events.unhandled(thread)).items() if isinstance(it, Unread)} | events

    async def _take_turn(self, thread: Thread, events: dict[str, Event]) -> Turn:
        def rows(turn: Turn) -> list[Executable]:
            inbox = self.store.inbox
            passed = [inbox.adding(to, f"{to.key}/passed/{it.ts}", it.model_dump_json()) for to, it in turn.passed_on]
            return [*map(inbox.handling, events), *passed, *outbox_rows(self.store.outbox, turn)]

        return await take_turn(self.store, self.settings, thread, "slack", list(events.values()), rows)

    async def _show_checking(self, checking: Checking, progress: JobProgress) -> None:
        session = checking.session
        post = Post(message=checking_message(checking, session.prompt, progress))
        await self.store.outbox.show_progress(session.thread, session.prompt, post.model_dump_json())

    async def _show_progress(self, session: Session, outline: Outline, progress: JobProgress) -> None:
        steered = await self.store.sessions.get(session.id) or session
        post = Post(message=progress_message(steered, outline, session.prompt, progress))
        await self.store.outbox.show_progress(session.thread, session.prompt, post.model_dump_json())
