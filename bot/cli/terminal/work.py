"""Runs a terminal session's jobs, with their progress on show and Ctrl-C as the Stop button."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rich.live import Live

from bot.cli.exits import SIGNALS, on_signal
from bot.cli.output import ERR, note
from bot.cli.terminal.attachments import read_file
from bot.cli.terminal.progress import ProgressView
from bot.conversation.events import Finished, Unread
from bot.settings import Settings
from bot.wording import Words
from bot.work.attempt import Attempts
from bot.work.materials import Discussion
from bot.work.progress import Watch
from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.sources.documents import MAX_BYTES
from pipeline.values.progress import SUMMARY
from storage.session import Session
from storage.store import Store

PROGRESS_SECONDS = 0.2


class Work:
    def __init__(self, attempts: Attempts) -> None:
        self.signalled = False
        """True from the moment of a Ctrl-C or SIGTERM. The loop may hear of it too late, since a prompt blocks it."""
        self._stopping = asyncio.Event()
        self._leaving = asyncio.Event()
        self._attempts = attempts
        self._told: set[str] = set()
        on_signal(lambda: (self._leaving if self._stopping.is_set() else self._stopping).set())
        for number in SIGNALS:
            signal.signal(number, self._note_signal)  # asyncio's own does nothing: it listens on a pipe.

    async def run(self, session: Session) -> Finished | None:
        """None if the person would not wait for its end."""
        words, store, ends = Words(session.language), self._attempts.store, []

        async def tell(key: str, event: Finished | Unread) -> None:
            if isinstance(event, Finished):
                ends.append(event)
            elif key not in self._told:
                self._told.add(key)
                wording = "terminal.unavailable" if event.cause == "unavailable" else f"unread.{event.cause}"
                note(words.plain(wording, name=event.name, megabytes=MAX_BYTES // 2**20), "yellow")

        names = {}
        if session.state == "researching":
            outline = await store.outlines.get(session.id, session.version)
            names = {it.id: it.topic for it in outline.sub_topics} | {SUMMARY: words.plain("progress.summary")}
        view = ProgressView(names, words)
        with Live(view, console=ERR, transient=True, refresh_per_second=8):
            attempt = asyncio.create_task(self._attempts.run(session, Watch(view.show, PROGRESS_SECONDS), tell))
            stopper = asyncio.create_task(self._stop_on_signal(session, attempt))
            await asyncio.wait([attempt])
            stopper.cancel()
        if not attempt.cancelled():
            attempt.result()
        return next(iter(ends), None)

    def _note_signal(self, *_: object) -> None:
        self.signalled = True

    async def _stop_on_signal(self, session: Session, attempt: asyncio.Task[None]) -> None:
        await self._stopping.wait()
        await self._attempts.store.sessions.stop(session.id, session.attempt)
        note(Words(session.language).plain("terminal.stopping"), "yellow")
        await self._leaving.wait()
        attempt.cancel()


@asynccontextmanager
async def working(store: Store, settings: Settings) -> AsyncIterator[Work]:
    async def no_discussion(_: Session) -> Discussion:
        return Discussion()

    model, search = Model(settings.model()), Search(settings.search())
    try:
        yield Work(Attempts(store, model, search, settings.budget(), read_file, no_discussion))
    finally:
        await model.close()
        await search.close()
