"""Takes a turn: reads what it needs, plays the events, and stores all that follows in one transaction."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import assert_never

from sqlalchemy import Executable

from bot.conversation.events import Clicked, Event, Finished, Halted, Refused, Revised, Said, Visited
from bot.conversation.play import play
from bot.conversation.turn import Turn
from bot.logs import SESSION
from bot.runtime import clock
from bot.settings import Settings
from pipeline.values.usage import total
from storage.accounts import Accounts
from storage.retention import delete_session
from storage.session import Origin, Pause, Thread
from storage.store import Store

HOUR = 3_600

log = logging.getLogger(__name__)


async def take_turn(
    store: Store,
    settings: Settings,
    thread: Thread,
    origin: Origin,
    events: Sequence[Event],
    also_store: Callable[[Turn], Iterable[Executable]] = lambda _: (),
) -> Turn:
    """Raises `Conflict`, and stores nothing, if another process took the turn first.

    `also_store` gives the rows that a front end needs written with the turn, such as Slack's messages.
    """
    turn = await _prepare(store, settings, thread, origin, events)
    known = len(turn.outlines)
    SESSION.set(turn.stored.id if turn.stored else None)
    if not events:
        return turn
    try:
        play(turn, events)
        rows = list(also_store(turn))
    except Exception:
        # Nothing above does I/O, so these events would fail at every turn and the thread would never be answered again.
        log.exception("A turn failed")
        turn = await _prepare(store, settings, thread, origin, events)
        play(turn, map(_as_failure, events))
        rows = list(also_store(turn))
    if turn.deleted and turn.stored:
        await delete_session(store.database, turn.stored.id)
        return turn
    saving = store.sessions.saving(turn.session) if turn.has_session else None
    await store.database.transaction([*_results(store, turn, known), *rows], guard=saving)
    return turn


async def _prepare(store: Store, settings: Settings, thread: Thread, origin: Origin, events: Sequence[Event]) -> Turn:
    session = await store.sessions.in_thread(thread)
    messages = [event for event in events if isinstance(event, Said)]
    notes = await store.notes.of(thread.channel) if messages and origin == "slack" else []
    turn = Turn(thread, origin, settings, session, stored_notes=tuple(notes), now=clock.now())
    if session and session.version:
        turn.outlines.append(await store.outlines.get(session.id, session.version))
    if session and messages:
        turn.spent = total((await Accounts(store.database).by_stage(session.id)).values())
    elif any(said.outside_thread for said in messages):
        turn.open_nearby = await store.sessions.open_in(thread.channel)
    match origin:
        case "slack":
            await _prepare_in_slack(store, turn, {said.user for said in messages})
        case "terminal" | "mcp":
            turn.shown_at = "0"  # A driver shows a prompt before it takes a reply.
        case _:
            assert_never(origin)
    return turn


async def _prepare_in_slack(store: Store, turn: Turn, writers: set[str]) -> None:
    """Only Slack limits sessions an hour, queues research, and can deliver a reply before the prompt is posted."""
    session = turn.stored
    if writers or (session and (session.version or session.quick or session.check)):
        turn.runs = await store.sessions.count_researching(besides=session.id if session else "")
    if session is None:
        for user in writers:
            turn.started_this_hour[user] = await store.sessions.count_started(user, time.time() - HOUR)
        return
    if writers and (prompt := await store.outbox.get(turn.thread, session.prompt)):
        turn.shown_at = prompt.ts


def _as_failure(event: Event) -> Event:
    if isinstance(event, Finished):
        return Finished(attempt=event.attempt, outcome=Halted(pause=Pause(reason="error")))
    if isinstance(event, Visited):
        return Visited(number=event.number, failure="error")
    return Refused(user=event.user, reason="error") if isinstance(event, Said | Clicked | Revised) else event


def _results(store: Store, turn: Turn, known: int) -> Iterator[Executable]:
    for outline in turn.outlines[known:]:
        yield store.outlines.adding(turn.session.id, outline.version, outline)
    for number, report in turn.reports.items():
        yield store.reports.adding(turn.session.id, number, report)
    for number, ratios in turn.ratios.items():
        yield store.ratios.adding(turn.session.id, number, ratios)
    for number, follow_up in turn.follow_ups.items():
        yield store.follow_ups.adding(turn.session.id, number, follow_up)
    for visit in turn.visits:
        yield store.visits.adding(turn.session.id, visit.number, visit)
    for number, check in turn.checks.items():
        yield store.checks.adding(turn.session.id, number, check)
    for vote in turn.votes:
        yield store.feedback.giving(turn.session.id, vote)
    yield from (store.notes.removing(turn.thread.channel, it) for it in turn.stored_notes if it not in turn.notes)
    yield from (store.notes.adding(turn.thread.channel, it) for it in turn.notes if it not in turn.stored_notes)
