"""`footnote list`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.exits import run
from bot.cli.output import OUT, line, note

if TYPE_CHECKING:
    from storage.sessions import Listed

_HEADINGS = ("ID", "STARTED", "WHERE", "STATE", "SPENT", "FEEDBACK", "QUESTION")


def list_sessions(
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="How many to show.")] = 20,
) -> None:
    """Show past sessions, the newest first."""
    sessions = run(_rows(limit))
    if not sessions:
        note("No sessions yet. `footnote ask QUESTION` starts one.")
        return
    rows = [_HEADINGS, *sessions]
    widths = [max(len(row[column]) for row in rows) for column in range(len(_HEADINGS) - 1)]
    for row in rows:
        text = line(row[-1])
        text.plain = "  ".join([*map(str.ljust, row, widths), text.plain])
        if OUT.is_terminal:
            text.truncate(OUT.width, overflow="ellipsis")
        OUT.print(text, style="bold" if row is _HEADINGS else None, soft_wrap=True)


async def _rows(limit: int) -> list[tuple[str, ...]]:
    from bot.settings import load_settings
    from bot.store import store_of

    async with store_of(load_settings()) as store:
        latest = await store.sessions.latest(limit)
        votes = await store.feedback.counts([it.session.id for it in latest])
    return [_cells(it, votes[it.session.id, True], votes[it.session.id, False]) for it in latest]


def _cells(listed: "Listed", positive: int, negative: int) -> tuple[str, ...]:
    session, usage = listed.session, listed.usage
    return (
        session.id,
        f"{listed.started.astimezone():%Y-%m-%d %H:%M}",
        "Slack" if session.origin == "slack" else session.origin,
        session.status,
        f"{usage.tokens:,} tok" if usage.unpriced_tokens else f"${usage.cost:,.2f}",
        f"+{positive}/-{negative}" if positive or negative else "-",
        session.request.question,
    )
