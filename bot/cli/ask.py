"""`footnote ask`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.exits import fail, run


def ask(
    question: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUESTION",
            help="Open it with quick: to go straight to a checked answer. With --resume: a follow-up or other request.",
        ),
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
    length: Annotated[
        Literal["brief", "standard", "thorough"] | None,
        typer.Option(case_sensitive=False, show_default="as the question says", help="How long the report should be."),
    ] = None,
    no_web: Annotated[
        bool,
        typer.Option("--no-web", help="Search only files and connected sources. Nothing goes to Tavily."),
    ] = False,
    resume: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Go on with a session that was left, or ask a finished one for more."),
    ] = None,
) -> None:
    """Research a question in the terminal."""
    if resume is not None and (file or length):
        fail("--resume goes on with the files and length that the session has. Leave them out.")
    if resume is not None and no_web:
        fail('--resume goes on with the sources that the session has. To do without the web, add "no web" to the text.')
    if resume is None and not question:
        fail('Give a question, as in: footnote ask "How do heat pumps do in cold weather?"')

    from bot.cli.terminal.session import NewQuestion, Resumed, run_session

    text = " ".join(question or [])
    asked = NewQuestion(text, file or [], length, not no_web) if resume is None else Resumed(resume, text)
    run(run_session(asked, yes, out))
