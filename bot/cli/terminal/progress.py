"""A job's progress: redrawn in place on a terminal, and a line for each change anywhere else."""

import time
from collections.abc import Mapping

from rich.console import Group
from rich.spinner import Spinner
from rich.table import Table

from bot.cli.output import ERR, line, note
from bot.slack.blocks.progress import Standing
from bot.wording import Words
from pipeline.report.wording import usage_text
from pipeline.values.progress import Progress
from pipeline.values.usage import Usage

_MARKS = {"waiting": ("·", "dim"), "done": ("✓", "green"), "gap": ("!", "yellow")}


class ProgressView:
    def __init__(self, names: Mapping[str, str], words: Words) -> None:
        """`names` are by part of the research. Any other job has none."""
        self._names = names
        self._words = words
        self._standing = Standing()
        self._started = time.monotonic()
        self._spinner = Spinner("dots")

    async def show(self, standing: Standing) -> None:
        before, self._standing = self._standing, standing
        for part, name in self._names.items():
            if not ERR.is_interactive and (now := standing.parts.get(part)) != before.parts.get(part):
                note(f"{name} — {self._doing(now)}")

    def __rich__(self) -> Group:
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True)
        table.add_column(no_wrap=True, max_width=max(ERR.width - 47, 10))
        table.add_column(no_wrap=True)
        for part, name in self._names.items():
            progress = self._standing.parts.get(part)
            mark, style = _MARKS.get(progress.stage if progress else "waiting", ("›", "cyan"))
            table.add_row(line(mark, style), line(name), line(self._doing(progress), style))
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        spent = usage_text(self._standing.spent or Usage(), self._words.language)
        clock = self._words.plain("progress.spent", minutes=minutes, seconds=seconds, spent=spent)
        self._spinner.update(text=line(clock, "dim"))
        return Group(table, self._spinner)

    def _doing(self, progress: Progress | None) -> str:
        doing = [self._words.plain(f"stage.{progress.stage if progress else 'waiting'}")]
        if progress and progress.sources:
            doing.append(self._words.plain("progress.sources", count=progress.sources))
        return " · ".join(doing)
