"""What `footnote ask` does: opens or resumes a session, leads it to its report, and saves the files."""

import logging
import shlex
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import assert_never

import typer

from bot.cli.exits import fail
from bot.cli.files import default_name, make_folder, write_file
from bot.cli.lookup import find_session
from bot.cli.output import ERR, OUT, note, show
from bot.cli.terminal.attachments import read_file, typed_message
from bot.cli.terminal.dialogue import Dialogue
from bot.cli.terminal.signals import Signals
from bot.cli.terminal.views import answer_view
from bot.conversation.outgoing import (
    Confirmation,
    Files,
    FollowUpAnswer,
    NoReport,
    Notice,
    Outgoing,
    Paused,
    Proposal,
    Questions,
    ReportAnswer,
    Researching,
)
from bot.conversation.phrases import language_of, phrase_of, without_quick
from bot.exports import export, latest_report
from bot.logs import SESSION, configure_logs
from bot.settings import Settings, load_settings
from bot.store import store_of
from bot.wording import Words
from bot.work.attempt import Attempts
from bot.work.driver import Driver, SessionLost
from bot.work.materials import Discussion
from pipeline.clients import retries
from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.report.render import MissingFont
from pipeline.values.shape import Length
from storage.session import Session
from storage.store import Store

RETRY_NOTE_SECONDS = 30


@dataclass(frozen=True)
class NewQuestion:
    text: str
    files: list[Path]
    length: Length | None


async def run_session(asked: NewQuestion | str, yes: bool, out: Path | None) -> None:
    """`asked` is a new question, or the id of a session to resume."""
    settings = load_settings()
    _configure_logs(settings)
    async with store_of(settings) as store, _attempts(store, settings) as attempts:
        signals = Signals()
        if out:
            make_folder(out)
        if isinstance(asked, NewQuestion):
            driver = await _start(attempts, settings, asked)
        else:
            driver = Driver(attempts, settings, await _find(store, asked), _show)
        session = driver.session
        SESSION.set(session.id)
        options = [*(["--yes"] if yes else []), *(["--out", str(out)] if out else [])]
        dialogue = Dialogue(driver, signals, yes, shlex.join(["footnote", "ask", "--resume", session.id, *options]))
        try:
            if not isinstance(asked, NewQuestion):
                await dialogue.take_over()
            await dialogue.finish()
        except SessionLost as lost:
            wording = "terminal.deleted" if lost.deleted else "terminal.taken_over"
            fail(dialogue.words.plain(wording, session=session.id))
        await _deliver(driver, out or Path(default_name(session)))


@asynccontextmanager
async def _attempts(store: Store, settings: Settings) -> AsyncIterator[Attempts]:
    async def no_discussion(_: Session) -> Discussion:
        return Discussion()

    model, search = Model(settings.model()), Search(settings.search())
    try:
        yield Attempts(store, model, search, settings.budget(), read_file, no_discussion)
    finally:
        await model.close()
        await search.close()


async def _start(attempts: Attempts, settings: Settings, question: NewQuestion) -> Driver:
    words, (text, quick) = Words(language_of(question.text)), without_quick(question.text)
    if phrase_of(text):
        fail(words.plain("terminal.no_question"))
    if quick and question.length:
        fail(words.plain("terminal.quick_has_no_length"))
    opening = typed_message(question.text, question.files, question.length)
    if (driver := await Driver.start(attempts, settings, "terminal", opening, _show)) is None:
        raise typer.Exit(1)
    return driver


async def _find(store: Store, id: str) -> Session:
    session = await find_session(store, id)
    if session.origin == "slack":
        fail(f"Session {session.id} is a Slack thread, and goes on there. `footnote export` gives its files.")
    return session


def _show(outgoing: Outgoing) -> None:
    match outgoing:
        case Notice():
            _show_notice(outgoing)
        case Questions() | Proposal() | NoReport() | Researching() | Paused() | Confirmation():
            pass  # The dialogue draws a prompt when it asks.
        case ReportAnswer() | Files():
            pass  # They are delivered from the store at the end, which also serves a session that was finished before.
        case FollowUpAnswer():
            pass  # The terminal takes no follow-ups.
        case _:
            assert_never(outgoing)


def _show_notice(notice: Notice) -> None:
    words = Words(notice.language)
    if notice.only_for:
        # The terminal sends only what the state calls for, so a refusal is a bug, and trying again would never end.
        fail(words.plain("terminal.pause.error"))
    wording = "terminal.unavailable" if notice.wording == "unread.unavailable" else notice.wording
    note(words.plain(wording, **notice.values), "yellow" if notice.wording.startswith("unread.") else "")


async def _deliver(driver: Driver, folder: Path) -> None:
    store, session, words = driver.store, driver.session, Words(driver.session.language)
    report = await latest_report(store, session)
    assert report
    ERR.print()
    for text in answer_view(report, words):
        show(OUT, text)
    OUT.print()
    formats = list(dict.fromkeys(["md", "json", *driver.settings.formats]))
    for format in formats:
        try:
            content = await export(store, session, report, format)
        except MissingFont:
            note(words.plain("upload.no_font"), "yellow")
            formats += [] if "html" in formats else ["html"]
        else:
            write_file(folder / ("research.json" if format == "json" else f"report.{format}"), content, session)


def _configure_logs(settings: Settings) -> None:
    """The dialogue already reports pauses and faults, so only bugs are logged unless a level is set."""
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
