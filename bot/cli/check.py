"""`footnote check`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.exits import run


def check(
    text: Annotated[
        str, typer.Argument(metavar="FILE|URL|-", help="The text: a file, a web page, or - for standard input.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", show_default="footnote-check-ID", help="Where the files go.")
    ] = None,
) -> None:
    """Check each sentence of a text. Its claims go to Tavily as searches."""
    from bot.cli.terminal.checks import request_for
    from bot.cli.terminal.session import run_session

    run(run_session(request_for(text), True, out))
