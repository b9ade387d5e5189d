"""Leads a session from wherever it stands to its report, asking the person where Slack would show buttons."""

import unicodedata
from dataclasses import dataclass
from typing import NoReturn

import typer

from bot.cli.keyboard import read_line
from bot.cli.output import ERR, note
from bot.cli.terminal.thread import TerminalThread, said
from bot.cli.terminal.views import outline_view, question_view
from bot.cli.terminal.work import Work
from bot.conversation.events import FoundNothing
from bot.conversation.phrases import phrase_of
from bot.slack.blocks.pause import pause_reason
from pipeline.report.wording import gap_text
from storage.session import Pause

INTERRUPTED = 130
_CAPS = ("gathering_budget", "session_budget")


@dataclass(frozen=True)
class Dialogue:
    thread: TerminalThread
    work: Work
    yes: bool
    resume_command: str

    async def take_over(self) -> None:
        """Stopping first shuts out a command that may still be at work on the session."""
        thread = self.thread
        if thread.session.working:
            await thread.click("stop")
        if (pause := thread.session.pause) and (self.yes or pause.reason not in _CAPS):
            await thread.click("resume")

    async def finish(self) -> None:
        """Returns once there is a report. Any other end leaves the session stored, and says how to go on."""
        try:
            while (session := self.thread.session).state != "done":
                if self.work.signalled:
                    raise KeyboardInterrupt
                if session.pause:
                    await self._on_pause(session.pause)
                elif session.working:
                    await self._do_job()
                elif session.state == "clarifying":
                    await self._ask_questions()
                else:
                    await self._review()
        except KeyboardInterrupt:
            if self.thread.session.working:
                await self.thread.click("stop")
            ERR.print()
            self._leave("terminal.pause.stopped", INTERRUPTED)

    async def _do_job(self) -> None:
        if finished := await self.work.run(self.thread.session):
            await self.thread.play(finished)
            if isinstance(finished.outcome, FoundNothing):
                note(gap_text(finished.outcome.gap, self.thread.words.language), "yellow")

    async def _ask_questions(self) -> None:
        thread, clarification = self.thread, self.thread.session.clarification
        assert clarification
        if self.yes:
            await thread.click("skip")
            return
        self._say("terminal.questions", kind=thread.words.plain(f"kind.{clarification.kind}"))
        picks, replies = {}, []
        for at, question in enumerate(clarification.questions):
            ERR.print(question_view(question, at + 1, thread.words))
            if (typed := self._read()) is None or phrase_of(typed) == "skip":
                break
            choices = {str(number + 1): number for number in range(len(question.suggestions))}
            if (choice := choices.get(_plain(typed))) is not None:
                picks[at] = choice
                note(thread.words.plain("questions.picked", text=question.suggestions[choice]), "dim")
            elif typed:
                replies.append(f"{at + 1}. {typed}")
        ERR.print()
        if replies:
            await thread.play(thread.button("pick", picks), said("\n".join(replies)))
        else:
            await thread.play(thread.button("answer" if picks else "skip", picks))

    async def _review(self) -> None:
        thread, session = self.thread, self.thread.session
        approvable = session.prompt.startswith("outline")
        if approvable:
            ERR.print(outline_view(session, await thread.store.outlines.get(session.id, session.version)))
        if self.yes:
            if not approvable:
                self._leave("terminal.no_report")
            await thread.click("approve")
            return
        while thread.session.state == "reviewing":
            self._say("terminal.review" if approvable else "terminal.nothing")
            if (typed := self._read()) is None:
                self._leave("terminal.unapproved" if approvable else "terminal.no_report")
            typed = {"y": "yes", "n": "no"}.get(_plain(typed), typed)
            if phrase_of(typed) in (None, "approval", "rejection"):
                await thread.play(said(typed))

    async def _on_pause(self, pause: Pause) -> None:
        thread = self.thread
        values = pause_reason(thread.session, pause, thread.settings) | {"detail": pause.detail}
        if pause.reason in ("bad_setting", "outage"):
            values["setting"] = thread.words.plain(f"terminal.settings.{pause.reason}.{pause.service}")
        wording = f"terminal.pause.{pause.reason}"
        may_write_up = pause.reason == "gathering_budget" and thread.session.state == "researching"
        if pause.reason not in _CAPS or (self.yes and not may_write_up):
            self._leave(wording, 1, **values)
        self._say(wording, **values)
        # --yes approves an outline, never a larger budget.
        await thread.click("write_up" if self.yes else self._choose(may_write_up))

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
        typed = read_line(signalled=lambda: self.work.signalled)
        if typed and phrase_of(typed) == "stop":
            raise KeyboardInterrupt
        return typed

    def _say(self, wording: str, **values: object) -> None:
        note(self.thread.words.plain(wording, **values), "cyan")

    def _leave(self, wording: str, status: int = 1, **values: object) -> NoReturn:
        words = self.thread.words
        note(words.plain("terminal.leaving", why=words.plain(wording, **values), command=self.resume_command), "yellow")
        raise typer.Exit(status)


def _plain(typed: str) -> str:
    """A Chinese keyboard gives full-width digits."""
    return unicodedata.normalize("NFKC", typed).casefold().rstrip(".)。")
