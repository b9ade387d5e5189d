"""A job's progress: redrawn in place on a terminal, and a line for each change anywhere else."""

import time

from rich.console import Group
from rich.spinner import Spinner
from rich.table import Table

from bot.cli.output import ERR, line, note
from bot.conversation.outgoing import Checking, Researching
from bot.wording import Words
from bot.wording.checks import title_of
from bot.work.progress import JobProgress
from pipeline.report.wording import usage_text
from pipeline.values.check import CHECK
from pipeline.values.progress import SUMMARY, ChiefFinding, Progress
from pipeline.values.usage import Usage

_MARKS = {"waiting": ("·", "dim"), "done": ("✓", "green"), "gap": ("!", "yellow")}


class ProgressView:
    def __init__(self, running: Researching | Checking | None, words: Words) -> None:
        """Research and checks have their parts listed. Any other job shows just the clock."""
        self._names = {CHECK: title_of(running.check, words)} if isinstance(running, Checking) else {}
        if isinstance(running, Researching):
            self._names = {it.id: it.topic for it in running.outline.sub_topics}
            self._names[SUMMARY] = words.plain("progress.summary")
        self._words = words
        self._job = JobProgress()
        self._started = time.monotonic()
        self._spinner = Spinner("dots")

    async def show(self, job: JobProgress) -> None:
        before, self._job = self._job, job
        for part, name in self._names.items():
            if not ERR.is_interactive and (now := job.parts.get(part)) != before.parts.get(part):
                note(f"{name} — {self._doing(now)}")
            if (finding := _finding(job, part)) and finding != _finding(before, part):
                note(self._words.plain("progress.finding", text=finding.text, source=finding.url or finding.site))

    def __rich__(self) -> Group:
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True)
        table.add_column(no_wrap=True, max_width=max(ERR.width - 47, 10))
        table.add_column(no_wrap=True)
        for part, name in self._names.items():
            progress = self._job.parts.get(part)
            mark, style = _MARKS.get(progress.stage if progress else "waiting", ("›", "cyan"))
            table.add_row(line(mark, style), line(name), line(self._doing(progress), style))
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        spent = usage_text(self._job.spent or Usage(), self._words.language)
        clock = self._words.plain("progress.spent", minutes=minutes, seconds=seconds, spent=spent)
        self._spinner.update(text=line(clock, "dim"))
        return Group(table, self._spinner)

    def _doing(self, progress: Progress | None) -> str:
        doing = [self._words.plain(f"stage.{progress.stage if progress else 'waiting'}")]
        if progress and progress.sources:
            doing.append(self._words.plain("progress.sources", count=progress.sources))
        return " · ".join(doing)


def _finding(job: JobProgress, part: str) -> ChiefFinding | None:
    return job.parts[part].finding if part in job.parts else None
