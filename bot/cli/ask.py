"""`footnote ask`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.exits import fail, run


def ask(
    question: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUESTION", help="Open it with quick: to go straight to a checked answer."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Skip the questions and approve the outline.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", show_default="footnote-report-ID", help="Where the files go.")
    ] = None,
    file: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            exists=True,
            dir_okay=False,
            help="A source of your own; repeat for more. What it says may shape web searches.",
        ),
    ] = None,
    resume: Annotated[str | None, typer.Option(metavar="ID", help="Go on with a session that was left.")] = None,
) -> None:
    """Research a question in the terminal."""
    if resume is not None and (question or file):
        fail("--resume goes on with the question and files that the session has. Leave them out.")
    if resume is None and not question:
        fail('Give a question, as in: footnote ask "How do heat pumps do in cold weather?"')

    from bot.cli.terminal.session import run_session

    run(run_session(" ".join(question or []), resume, file or [], yes, out))
