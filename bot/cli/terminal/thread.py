"""Hands what happens in the terminal to the state machine, and shows what that says."""

import html
import time

from bot.cli.exits import fail
from bot.cli.output import note
from bot.cli.terminal.attachments import links_in
from bot.conversation.events import Clicked, Event, Said
from bot.conversation.outgoing import Post, Whisper
from bot.conversation.turn import Turn
from bot.runtime.turns import take_turn
from bot.settings import Settings
from bot.wording import Words
from pipeline.clients.wire import storable
from storage.database import Conflict
from storage.session import Attachment, Session
from storage.store import Store

USER = "terminal"


def said(text: str, files: tuple[Attachment, ...] = ()) -> Said:
    text = storable(text).strip()
    return Said(user=USER, ts=f"{time.time():.6f}", text=text, addressed=True, attachments=[*files, *links_in(text)])


def show_notices(turn: Turn) -> None:
    """A message with buttons, and the report, have views of their own."""
    if turn.reports:
        return
    for key, outgoing in turn.outgoing.items():
        if isinstance(outgoing, Post) and not (turn.has_session and key == turn.session.prompt):
            note(html.unescape(outgoing.message.text))


class TerminalThread:
    def __init__(self, store: Store, settings: Settings, session: Session) -> None:
        self.store = store
        self.settings = settings
        self.session = session
        self.words = Words(session.language)

    async def click(self, action: str) -> None:
        await self.play(self.button(action))

    def button(self, action: str, picks: dict[int, int] | None = None) -> Clicked:
        return Clicked(user=USER, action=action, message=self.session.prompt, picks=picks or {})

    async def play(self, *events: Event) -> None:
        """Ends the command if another has deleted or resumed the session, so that only one pays for it."""
        stored = await self.store.sessions.get(self.session.id)
        if stored is None or stored.attempt != self.session.attempt:
            fail(self.words.plain("terminal.taken_over" if stored else "terminal.deleted", session=self.session.id))
        keyed = {str(at): event for at, event in enumerate(events)}
        try:
            turn = await take_turn(self.store, self.settings, self.session.thread, keyed)
        except Conflict:
            fail(self.words.plain("terminal.taken_over", session=self.session.id))
        self.session = turn.session
        # The terminal sends only what the state calls for, so a refusal is a bug, and trying again would never end.
        if any(isinstance(outgoing, Whisper) for outgoing in turn.outgoing.values()):
            fail(self.words.plain("terminal.pause.error"))
        show_notices(turn)
