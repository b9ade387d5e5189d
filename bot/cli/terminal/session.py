"""What `ask` and `check` do: open or resume a session, lead it to its result, and save the files."""

import logging
import shlex
import time
from dataclasses import dataclass
from pathlib import Path

import typer

from bot.cli.exits import fail
from bot.cli.files import default_name, make_folder
from bot.cli.lookup import find_session
from bot.cli.output import note
from bot.cli.terminal.attachments import read_file, typed_message
from bot.cli.terminal.dialogue import Dialogue
from bot.cli.terminal.results import Results
from bot.cli.terminal.signals import Signals
from bot.conversation.check_requests import asks_for_check, split
from bot.conversation.events import Said
from bot.conversation.phrases import phrase_of, without_quick
from bot.logs import SESSION, configure_logs
from bot.settings import Settings, load_settings
from bot.store import store_of
from bot.wording import Words
from bot.work.attempt import Attempts
from bot.work.connected.file import listed_sources
from bot.work.driver import Driver, TakenOver
from bot.work.local import local_attempts
from pipeline.clients import retries
from pipeline.report.wording.language import language_of
from pipeline.sources.wishes import rules_out_web
from pipeline.values.shape import Length
from storage.session import Session, SessionDeleted
from storage.store import Store

RETRY_NOTE_SECONDS = 30


@dataclass(frozen=True)
class NewQuestion:
    text: str
    files: list[Path]
    length: Length | None
    web: bool


@dataclass(frozen=True)
class Resumed:
    id: str
    request: str
    """Empty if the session is only to go on."""


async def run_session(asked: NewQuestion | Said | Resumed, yes: bool, out: Path | None) -> None:
    settings = load_settings()
    _configure_logs(settings)
    sources = listed_sources(settings)
    async with (
        store_of(settings) as store,
        local_attempts(store, settings, read_file, sources, web=await _needs_web(asked, store)) as attempts,
    ):
        signals, results = Signals(), Results()
        if out:
            make_folder(out)
        if isinstance(asked, Resumed):
            driver: Driver | None = Driver(attempts, settings, await _find(store, asked), results.show)
        else:
            opening = asked if isinstance(asked, Said) else _message(asked, attempts)
            driver = await Driver.start(attempts, settings, "terminal", opening, results.show)
        if driver is None:
            raise typer.Exit(1)
        session = driver.session
        SESSION.set(session.id)
        options = [*(["--yes"] if yes else []), *(["--out", str(out)] if out else [])]
        dialogue = Dialogue(driver, signals, yes, shlex.join(["footnote", "ask", "--resume", session.id, *options]))
        request = asked.request if isinstance(asked, Resumed) else ""
        try:
            if isinstance(asked, Resumed):
                await dialogue.take_over()
            if request:
                await dialogue.send(request)
                await results.save_files(driver, out or await _default_folder(driver))
            await dialogue.finish()
        except SessionDeleted:
            fail(dialogue.words.plain("terminal.deleted", session=session.id))
        except TakenOver:
            fail(dialogue.words.plain("terminal.taken_over", session=session.id))
        if not driver.session.latest_result:
            raise typer.Exit(1)  # Its check was refused or dropped, and the reason has been shown.
        if not request or driver.session.latest_result != session.latest_result:
            await results.deliver(driver, out or await _default_folder(driver))


async def _default_folder(driver: Driver) -> Path:
    """An edition or a later check has a folder of its own, so that it replaces no earlier one."""
    session = driver.session
    if session.latest_result.startswith("check"):
        return Path(default_name(session) + (f"-{session.checked}" if session.checked > 1 else ""))
    outline = await driver.store.outlines.get(session.id, session.reported_version)
    return Path(default_name(session) + (f"-{outline.version}" if outline.edition_of else ""))


async def _needs_web(asked: NewQuestion | Said | Resumed, store: Store) -> bool:
    """As far as code can tell before anything is spent."""
    if isinstance(asked, Said):
        return True
    if isinstance(asked, NewQuestion):
        is_off = split(asked.text, []).web is False if asks_for_check(asked.text) else rules_out_web(asked.text)
        return asked.web and not is_off
    session = await _find(store, asked)
    if session.check or session.only_checks:
        return bool(session.check.web) if session.check else session.checks_use_web
    if session.version:
        return (await store.outlines.get(session.id, session.version)).scope.web and not rules_out_web(asked.request)
    return session.request.web and not rules_out_web(session.request.question)


def _message(question: NewQuestion, attempts: Attempts) -> Said:
    words, (text, quick) = Words(language_of(question.text)), without_quick(question.text)
    if phrase_of(text):
        fail(words.plain("terminal.no_question"))
    if quick and question.length:
        fail(words.plain("terminal.quick_has_no_length"))
    if not (question.web or question.files or attempts.sources.listed):
        fail(words.plain("terminal.nothing_to_search"))
    return typed_message(question.text, question.files, question.length).model_copy(update={"web": question.web})


async def _find(store: Store, asked: Resumed) -> Session:
    session = await find_session(store, asked.id)
    if session.origin == "slack":
        fail(f"Session {session.id} is a Slack thread, and goes on there. `footnote export` gives its files.")
    if asked.request and not session.latest_result:
        fail(Words(session.language).plain("terminal.unfinished", session=session.id))
    return session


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
