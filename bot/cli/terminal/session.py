"""What `footnote ask` does: opens or resumes a session, leads it to its report, and saves the files."""

import logging
import shlex
import time
import uuid
from pathlib import Path

import typer

from bot.cli.exits import fail
from bot.cli.files import default_name, make_folder, write_file
from bot.cli.lookup import find_session
from bot.cli.output import ERR, OUT, note, show
from bot.cli.terminal.attachments import attachment_of
from bot.cli.terminal.dialogue import Dialogue
from bot.cli.terminal.thread import TerminalThread, said, show_notices
from bot.cli.terminal.views import answer_view
from bot.cli.terminal.work import working
from bot.conversation.phrases import language_of, phrase_of, without_quick
from bot.exports import export, latest_report
from bot.logs import SESSION, configure_logs
from bot.runtime.turns import take_turn
from bot.settings import Settings, load_settings
from bot.store import store_of
from bot.wording import Words
from pipeline.clients import retries
from pipeline.report.render import MissingFont
from storage.session import Session, Thread
from storage.store import Store

RETRY_NOTE_SECONDS = 30


async def run_session(question: str, resume: str | None, files: list[Path], yes: bool, out: Path | None) -> None:
    settings = load_settings()
    _configure_logs(settings)
    async with store_of(settings) as store, working(store, settings) as work:
        if out:
            make_folder(out)
        session = await (_open(store, settings, question, files) if resume is None else _find(store, resume))
        SESSION.set(session.id)
        thread = TerminalThread(store, settings, session)
        options = [*(["--yes"] if yes else []), *(["--out", str(out)] if out else [])]
        dialogue = Dialogue(thread, work, yes, shlex.join(["footnote", "ask", "--resume", session.id, *options]))
        if resume:
            await dialogue.take_over()
        await dialogue.finish()
        await _deliver(thread, out or Path(default_name(session)))


async def _open(store: Store, settings: Settings, question: str, files: list[Path]) -> Session:
    if phrase_of(without_quick(question)[0]):
        fail(Words(language_of(question)).plain("terminal.no_question"))
    opening = said(question, tuple(map(attachment_of, files)))
    turn = await take_turn(store, settings, Thread(channel="", ts=uuid.uuid4().hex), {"question": opening})
    show_notices(turn)
    if not turn.has_session:
        raise typer.Exit(1)
    return turn.session


async def _find(store: Store, id: str) -> Session:
    session = await find_session(store, id)
    if session.thread.channel:
        fail(f"Session {session.id} is a Slack thread, and goes on there. `footnote export` gives its files.")
    return session


async def _deliver(thread: TerminalThread, folder: Path) -> None:
    store, session = thread.store, thread.session
    report = await latest_report(store, session)
    assert report
    ERR.print()
    for text in answer_view(report, thread.words):
        show(OUT, text)
    OUT.print()
    formats = list(dict.fromkeys(["md", "json", *thread.settings.formats]))
    for format in formats:
        try:
            content = await export(store, session, report, format)
        except MissingFont:
            note(thread.words.plain("upload.no_font"), "yellow")
            formats += [] if "html" in formats else ["html"]
        else:
            write_file(folder / ("research.json" if format == "json" else f"report.{format}"), content, session)


def _configure_logs(settings: Settings) -> None:
    """The terminal says what the log would, so the log holds only bugs unless a level is set."""
    if "log_level" in settings.model_fields_set:
        configure_logs(settings)
        return
    configure_logs(settings, "error")
    retries.log.setLevel(logging.INFO)
    retries.log.propagate = False
    retries.log.handlers = [_RetryNotes()]


class _RetryNotes(logging.Handler):
    """Retries go on for minutes, which would otherwise look like a slow model."""

    _due = 0.0

    def emit(self, record: logging.LogRecord) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + RETRY_NOTE_SECONDS
            note(record.getMessage(), "dim")
