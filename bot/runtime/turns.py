"""Takes a turn: reads what it needs, plays the events, and stores all that follows in one transaction."""

import logging
import time
from collections.abc import Iterator, Mapping

from sqlalchemy import Executable

from bot.conversation.events import Clicked, Event, Finished, Halted, Refused, Revised, Said
from bot.conversation.outgoing import Post
from bot.conversation.play import play
from bot.conversation.turn import Turn
from bot.logs import SESSION
from bot.settings import Settings
from storage.session import Pause, Thread
from storage.store import Store

HOUR = 3_600

log = logging.getLogger(__name__)


async def take_turn(store: Store, settings: Settings, thread: Thread, events: Mapping[str, Event]) -> Turn:
    """`events` are by inbox key. Raises `Conflict`, and stores nothing, if another process took the turn first."""
    turn = await _prepare(store, settings, thread, events)
    known = len(turn.outlines)
    SESSION.set(turn.stored.id if turn.stored else None)
    if not events:
        return turn
    try:
        play(turn, events.values())
    except Exception:
        # Playing does no I/O, so these events would fail at every turn and the thread would never be answered again.
        log.exception("A turn failed")
        turn = await _prepare(store, settings, thread, events)
        play(turn, map(_as_failure, events.values()))
    changes = [*_results(store, turn, known), *(_messages(store, turn, events) if thread.channel else ())]
    await store.database.transaction(changes, guard=store.sessions.saving(turn.session) if turn.has_session else None)
    return turn


async def _prepare(store: Store, settings: Settings, thread: Thread, events: Mapping[str, Event]) -> Turn:
    session = await store.sessions.in_thread(thread)
    turn = Turn(thread, settings, session)
    writers = {event.user for event in events.values() if isinstance(event, Said)}
    if session is None:
        for user in writers if thread.channel else ():
            turn.started_this_hour[user] = await store.sessions.count_started(user, time.time() - HOUR)
        return turn
    if session.version:
        turn.outlines.append(await store.outlines.get(session.id, session.version))
    if session.version or session.quick:
        turn.runs = await store.sessions.count_researching(besides=session.id)
    if not thread.channel:
        turn.shown_at = "0"
    elif writers and (prompt := await store.outbox.get(thread, session.prompt)):
        turn.shown_at = prompt.ts
    return turn


def _as_failure(event: Event) -> Event:
    if isinstance(event, Finished):
        return Finished(attempt=event.attempt, outcome=Halted(pause=Pause(reason="error")))
    return Refused(user=event.user, reason="error") if isinstance(event, Said | Clicked | Revised) else event


def _results(store: Store, turn: Turn, known: int) -> Iterator[Executable]:
    for outline in turn.outlines[known:]:
        yield store.outlines.adding(turn.session.id, outline.version, outline)
    for number, report in turn.reports.items():
        yield store.reports.adding(turn.session.id, number, report)
    for number, follow_up in turn.follow_ups.items():
        yield store.follow_ups.adding(turn.session.id, number, follow_up)


def _messages(store: Store, turn: Turn, events: Mapping[str, Event]) -> Iterator[Executable]:
    for key in events:
        yield store.inbox.handling(key)
    for key, outgoing in turn.outgoing.items():
        yield store.outbox.adding(turn.thread, key, outgoing.model_dump_json())
    for key, closing in turn.closings.items():
        data = Post(message=closing.message).model_dump_json() if closing.message else None
        yield store.outbox.closing(turn.thread, key, closing.note, data)
