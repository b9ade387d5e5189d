"""Prints what a session says, and saves its files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import assert_never

from bot.cli.exits import fail
from bot.cli.files import write_file
from bot.cli.output import ERR, OUT, note, show
from bot.cli.terminal.checks import check_view
from bot.cli.terminal.views import answer_view
from bot.conversation.outgoing import (
    ChangesFound,
    CheckAnswer,
    Checking,
    CheckOffer,
    Confirmation,
    Files,
    FollowUpAnswer,
    NoReport,
    NoteList,
    Notice,
    Outgoing,
    Paused,
    Proposal,
    Questions,
    ReportAnswer,
    Researching,
    WatchCard,
    WatchNotice,
    WatchOffer,
)
from bot.exports import export, result_behind
from bot.wording import CATALOGUE, Words
from bot.wording.notices import follow_up_opening, follow_up_shortfalls
from bot.work.driver import Driver
from pipeline.report.render import MissingFont
from pipeline.values.check import Check
from pipeline.values.report import Report


@dataclass
class Results:
    _formats: list[str] = field(default_factory=list)
    """Those that were asked for and are not saved yet."""

    def show(self, outgoing: Outgoing) -> None:
        match outgoing:
            case Notice():
                _show_notice(outgoing)
            case Questions() | Proposal() | NoReport() | Researching() | Paused() | Confirmation():
                pass  # The dialogue draws these when it asks.
            case CheckOffer() | Checking():
                pass  # And these.
            case ReportAnswer() | CheckAnswer():
                pass  # It is delivered from the store at the end, which also serves a session that was finished before.
            case NoteList():
                pass  # Only Slack has standing notes.
            case Files():
                self._formats += outgoing.formats
            case FollowUpAnswer():
                _show_follow_up(outgoing)
            case WatchOffer() | WatchCard() | WatchNotice() | ChangesFound():
                pass  # Only Slack has watches.
            case _:
                assert_never(outgoing)

    async def deliver(self, driver: Driver, folder: Path) -> None:
        result = await result_behind(driver.store, driver.session, driver.session.latest_result)
        _show_answer(result, Words(driver.session.language))
        self._formats = ["md", "json", *driver.settings.formats, *self._formats]
        await self.save_files(driver, folder)

    async def save_files(self, driver: Driver, folder: Path) -> None:
        store, session = driver.store, driver.session
        formats, self._formats = list(dict.fromkeys(self._formats)), []
        result = await result_behind(store, session, session.latest_result)
        stem, record = ("check", "check.json") if isinstance(result, Check) else ("report", "research.json")
        for format in formats:
            try:
                content = await export(store, session, result, format)
            except MissingFont:
                note(Words(session.language).plain("upload.no_font"), "yellow")
                formats += [] if "html" in formats else ["html"]
            else:
                write_file(folder / (record if format == "json" else f"{stem}.{format}"), content, session)


def _show_notice(notice: Notice) -> None:
    words = Words(notice.language)
    if notice.wording.startswith(("refused.", "click.")):
        # The terminal sends only what the state calls for, so a refusal is a bug, and trying again would never end.
        fail(words.plain("terminal.pause.error"))
    own = f"terminal.notice.{notice.wording}"
    text = words.plain(own if own in CATALOGUE else notice.wording, **notice.values)
    note(text, "yellow" if notice.wording.startswith("unread.") else "")


def _show_follow_up(answer: FollowUpAnswer) -> None:
    words, report, searched = Words(answer.session.language), answer.follow_up.report, answer.follow_up.searched
    note(words.to("", follow_up_opening(answer.follow_up)))
    if searched:
        note(words.plain("follow_up.queries", text=words.plain("separator").join(searched)), "dim")
    for text in follow_up_shortfalls(answer.follow_up, words):
        note(text, "yellow")
    if report:
        _show_answer(report, words)


def _show_answer(result: Report | Check, words: Words) -> None:
    ERR.print()
    for text in check_view(result, words) if isinstance(result, Check) else answer_view(result, words):
        show(OUT, text)
    OUT.print()
