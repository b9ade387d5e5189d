"""Leads a session from wherever it stands to its report, asking the person where Slack would show buttons."""

import unicodedata
from dataclasses import dataclass
from typing import NoReturn, assert_never

import typer
from rich.live import Live

from bot.cli.exits import fail
from bot.cli.keyboard import read_line
from bot.cli.output import ERR, note
from bot.cli.terminal.attachments import typed_message
from bot.cli.terminal.progress import ProgressView
from bot.cli.terminal.signals import Signals
from bot.cli.terminal.views import outline_view, question_view
from bot.conversation.checks import is_offered
from bot.conversation.outgoing import Checking, CheckOffer, NoReport, Paused, Proposal, Questions, Researching
from bot.conversation.phrases import phrase_of
from bot.wording import Words
from bot.wording.checks import offer_lines, title_of
from bot.wording.notices import pause_text
from bot.work.driver import Driver
from bot.work.progress import ProgressReporter
from pipeline.report.wording import gap_text
from pipeline.values.intent import Reading

INTERRUPTED = 130
PROGRESS_SECONDS = 0.2


@dataclass(frozen=True)
class Dialogue:
    driver: Driver
    signals: Signals
    yes: bool
    resume_command: str

    @property
    def words(self) -> Words:
        return Words(self.driver.session.language)

    async def take_over(self) -> None:
        """It stops the session first, which ends any other command that is still working on it."""
        driver = self.driver
        if driver.session.working:
            await driver.click("stop")
        if (pause := driver.session.pause) and (self.yes or not pause.at_session_cap):
            await driver.click("resume")

    async def send(self, text: str) -> None:
        driver = self.driver
        await driver.play(typed_message(text))
        if not driver.session.confirmation.startswith("delete"):
            return
        if self.yes:
            await driver.confirm("keep")
            fail(self.words.plain("terminal.yes_does_not_delete", session=driver.session.id))
        self._say("terminal.confirm_delete", session=driver.session.id)
        if _plain(read_line(signalled=lambda: self.signals.received) or "") not in ("y", "yes", "是", "是的"):
            await driver.confirm("keep")
            self._say("closed.kept")
            return
        await driver.confirm("delete")
        self._say("terminal.deleted", session=driver.session.id)
        raise typer.Exit

    async def finish(self) -> None:
        """Returns once there is a report and no question waits. Any other end says how to go on."""
        try:
            while self.driver.session.status != "done" or self.driver.session.working:
                if self.signals.received:
                    raise KeyboardInterrupt
                match prompt := await self.driver.prompt():
                    case None | Researching() | Checking():
                        await self._work(prompt)
                    case _ if self.driver.session.working:
                        await self._work(None)  # A follow-up is answered while an outline waits.
                    case Questions():
                        await self._ask_questions(prompt)
                    case Proposal() | NoReport():
                        await self._review(prompt)
                    case CheckOffer():
                        await self._offer(prompt)
                    case Paused():
                        await self._on_pause(prompt)
                    case _:
                        assert_never(prompt)
        except KeyboardInterrupt:
            if self.driver.session.working:
                await self.driver.click("stop")
            ERR.print()
            self._leave("terminal.pause.stopped", INTERRUPTED)

    async def _work(self, running: Researching | Checking | None) -> None:
        view = ProgressView(running, self.words)
        with Live(view, console=ERR, transient=True, refresh_per_second=8), self.signals.stopping(self.driver):
            await self.driver.work(ProgressReporter(view.show, PROGRESS_SECONDS))

    async def _ask_questions(self, questions: Questions) -> None:
        driver, clarification = self.driver, questions.session.clarification
        assert clarification
        if self.yes:
            await driver.click("skip")
            return
        self._say("terminal.questions", kind=self.words.plain(f"kind.{clarification.kind}"))
        picks, replies = {}, []
        for at, question in enumerate(clarification.questions):
            ERR.print(question_view(question, at + 1, self.words))
            if (typed := self._read()) is None or phrase_of(typed) == "skip":
                break
            choices = {str(number + 1): number for number in range(len(question.suggestions))}
            if (choice := choices.get(_plain(typed))) is not None:
                picks[at] = choice
                note(self.words.plain("questions.picked", text=question.suggestions[choice]), "dim")
            elif typed and phrase_of(typed) != "approval":
                replies.append(f"{at + 1}. {typed}")
        ERR.print()
        if replies:
            answers = typed_message("\n".join(replies)).model_copy(update={"reading": Reading(intent="answer")})
            await driver.play(driver.button("pick", picks), answers)
        else:
            await driver.play(driver.button("answer" if picks else "skip", picks))

    async def _review(self, prompt: Proposal | NoReport) -> None:
        driver, approvable = self.driver, isinstance(prompt, Proposal)
        if isinstance(prompt, Proposal):
            ERR.print(outline_view(prompt.session, prompt.outline))
        elif prompt.gap:
            note(gap_text(prompt.gap, self.words.language), "yellow")
        if self.yes:
            if not approvable:
                self._leave("terminal.no_report")
            await driver.click("approve")
            return
        while driver.session.status == "reviewing" and not driver.session.working:
            self._say("terminal.review" if approvable else "terminal.nothing")
            if (typed := self._read()) is None:
                self._leave("terminal.unapproved" if approvable else "terminal.no_report")
            typed = {"y": "yes", "n": "no"}.get(_plain(typed), typed)
            if typed:
                await self.send(typed)

    async def _offer(self, offer: CheckOffer) -> None:
        for text in (title_of(offer.check, self.words), *offer_lines(offer.check, offer.sources, self.words)):
            note(text)
        if self.yes:
            await self.driver.click("check")
        while is_offered(self.driver.session):
            self._say("terminal.offer")
            if (typed := self._read()) is None:
                self._leave("terminal.check_unapproved")
            if typed:
                await self.send({"y": "yes", "n": "no"}.get(_plain(typed), typed))

    async def _on_pause(self, paused: Paused) -> None:
        driver, pause, may_write_up = self.driver, paused.pause, paused.may_write_up
        why = pause_text(paused.session, pause, driver.settings)
        if not pause.at_session_cap or (self.yes and not may_write_up):
            self._leave_with(why)
        note(why, "cyan")
        # --yes approves an outline, never a larger budget.
        await driver.click("write_up" if self.yes else self._choose(may_write_up))

    def _choose(self, may_write_up: bool) -> str:
        actions = {"1": "resume"} | ({"2": "write_up"} if may_write_up else {})
        while True:
            self._say("terminal.go_on_or_write_up" if may_write_up else "terminal.go_on")
            if (typed := self._read()) is None:
                self._leave("terminal.pause.stopped")
            if action := actions.get(_plain(typed)):
                return action

    def _read(self) -> str | None:
        """A typed "stop" is a Ctrl-C."""
        typed = read_line(signalled=lambda: self.signals.received)
        if typed and phrase_of(typed) == "stop":
            raise KeyboardInterrupt
        return typed

    def _say(self, wording: str, **values: object) -> None:
        note(self.words.plain(wording, **values), "cyan")

    def _leave(self, wording: str, status: int = 1) -> NoReturn:
        self._leave_with(self.words.plain(wording), status)

    def _leave_with(self, why: str, status: int = 1) -> NoReturn:
        note(self.words.plain("terminal.leaving", why=why, command=self.resume_command), "yellow")
        raise typer.Exit(status)


def _plain(typed: str) -> str:
    """A Chinese keyboard gives full-width digits."""
    return unicodedata.normalize("NFKC", typed).casefold().rstrip(".)。")
