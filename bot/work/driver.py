"""Runs a session without Slack, in the caller's own process, with the same state machine and jobs."""

import asyncio
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Self

from bot.conversation.checks import is_offered, sources_of
from bot.conversation.events import Clicked, Event, Finished, Said, Unread
from bot.conversation.outgoing import (
    Checking,
    CheckOffer,
    NoReport,
    Outgoing,
    Paused,
    Prompt,
    Proposal,
    Questions,
    Researching,
)
from bot.conversation.turn import Turn
from bot.runtime.turns import take_turn
from bot.settings import Settings
from bot.work.attempt import Attempts
from bot.work.progress import ProgressReporter
from bot.work.reader import Reader
from pipeline.values.shape import Length
from storage.database import Conflict
from storage.session import Attachment, Origin, PendingCheck, Session, SessionDeleted, Thread

Show = Callable[[Outgoing], None]


class TakenOver(Exception):
    """Another process has gone on with the session."""


def said(user: str, text: str, attachments: Sequence[Attachment] = (), length: Length | None = None) -> Said:
    return Said(
        user=user, ts=f"{time.time():.6f}", text=text, addressed=True, attachments=list(attachments), length=length
    )


def check_of(user: str, text: str | Attachment, *, approved: bool = False, web: bool | None = None) -> Said:
    """Asks for a check of a text, or of the file or link that holds it. Unless `approved`, it is offered first."""
    asking = said(user, "check this")
    typed, document = (text, None) if isinstance(text, str) else ("", text)
    check = PendingCheck(id=asking.ts, user=user, text=typed, document=document, approved=approved, web=web)
    return asking.model_copy(update={"check": check})


class Driver:
    """A front end calls `work` while the session is working, and otherwise answers `prompt` with `play` or `click`.

    `show` gets all that the state machine emits.
    """

    def __init__(self, attempts: Attempts, settings: Settings, session: Session, show: Show) -> None:
        self.session = session
        self.settings = settings
        self.store = attempts.store
        self._attempts = attempts
        self._reader = Reader(attempts.store, attempts.model, attempts.search, attempts.budget)
        self._show = show
        self._prompts: dict[str, Prompt] = {}
        self._emitted: set[str] = set()
        self._attempt: asyncio.Task[None] | None = None

    @classmethod
    async def start(
        cls, attempts: Attempts, settings: Settings, origin: Origin, question: Said, show: Show
    ) -> Self | None:
        """None if the question starts no session. `show` has then been given the reason."""
        turn = await take_turn(attempts.store, settings, Thread(channel="", ts=uuid.uuid4().hex), origin, [question])
        for outgoing in turn.outgoing.values():
            show(outgoing)
        return cls(attempts, settings, turn.session, show) if turn.has_session else None

    async def prompt(self) -> Prompt | None:
        """The open prompt. If an earlier process showed it, it is made again from the stored session."""
        session = self.session
        if not session.prompt or session.prompt in self._prompts:
            return self._prompts.get(session.prompt)
        if session.pause:
            return Paused(session, session.pause)
        if check := session.check:
            return (
                CheckOffer(session, check, sources_of(session, check))
                if is_offered(session)
                else Checking(session, check)
            )
        if session.state == "clarifying":
            return Questions(session)
        if session.found_nothing:
            return NoReport(session, None)
        outline = await self.store.outlines.get(session.id, session.version)
        return Proposal(session, outline) if session.state == "reviewing" else Researching(session, outline)

    def button(self, action: str, picks: dict[int, int] | None = None) -> Clicked:
        return Clicked(user=self.session.requester, action=action, message=self.session.prompt, picks=picks or {})

    async def click(self, action: str) -> None:
        await self.play(self.button(action))

    async def confirm(self, action: str) -> None:
        """Clicks a button of the open confirmation."""
        await self.play(Clicked(user=self.session.requester, action=action, message=self.session.confirmation))

    async def play(self, *events: Event) -> None:
        """Raises `SessionDeleted`, or `TakenOver` so that two processes never pay for one session."""
        session = self.session
        await self._insist_it_is_ours()
        read = await self._reader.read(session.thread, list(events))
        await self._insist_it_is_ours()  # Reading takes seconds, and with no session a message would start one.
        try:
            turn = await take_turn(self.store, self.settings, session.thread, session.origin, read)
        except Conflict:
            await self._insist_it_is_ours()
            raise TakenOver from None
        self._take_in(turn)

    async def work(self, progress: ProgressReporter) -> None:
        """Makes one attempt at the session's job, and plays its outcome unless it is abandoned."""
        ends: list[Finished] = []

        async def emit(key: str, event: Finished | Unread) -> None:
            if isinstance(event, Finished):
                ends.append(event)
            elif key not in self._emitted:
                self._emitted.add(key)
                # The attempt's next paid call is refused, and its end raises this again.
                with suppress(SessionDeleted, TakenOver):
                    await self.play(event)

        self._attempt = asyncio.create_task(self._attempts.run(self.session, progress, emit))
        await asyncio.wait([self._attempt])
        if not self._attempt.cancelled():
            self._attempt.result()
        if ends:
            await self.play(*ends)

    async def stop_spending(self) -> None:
        """The attempt starts no more calls, and ends once those in flight have."""
        await self.store.sessions.stop(self.session.id, self.session.attempt)

    def abandon(self) -> None:
        """Ends the attempt without waiting for its calls in flight."""
        if self._attempt:
            self._attempt.cancel()

    async def _insist_it_is_ours(self) -> None:
        if (stored := await self.store.sessions.get(self.session.id)) is None:
            raise SessionDeleted(self.session.id)
        if stored.attempt != self.session.attempt:
            raise TakenOver

    def _take_in(self, turn: Turn) -> None:
        if not turn.deleted:
            self.session = turn.session
        for key, outgoing in turn.outgoing.items():
            if isinstance(outgoing, Prompt):
                self._prompts = {key: outgoing}
            self._show(outgoing)
