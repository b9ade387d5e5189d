"""`footnote sandbox`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.exits import fail, run, until_signal


def sandbox(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65_535, show_default="any free port", help="The port on 127.0.0.1.")
    ] = 0,
    corpus: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Search these pages (JSON Lines), not the samples.")
    ] = None,
    ask: Annotated[
        str | None, typer.Option(metavar="QUESTION", help="Play one whole thread in the terminal and save its files.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where --ask saves the files.")] = None,
    services: Annotated[bool, typer.Option("--services", help="Run the stand-ins alone, the model at /v1.")] = False,
) -> None:
    """Try the real bot in a browser. Stand-ins play whatever is not configured."""
    if ask is not None and (services or port):
        fail("--ask cannot be used with --services or --port.")
    if out and ask is None:
        fail("--out needs --ask.")

    from bot.cli.sandbox.modes import browse, play, services_only
    from bot.sandbox.tavily.corpus import CorpusError

    try:
        if ask is None:
            run(until_signal((services_only if services else browse)(port, corpus)))
        elif not run(until_signal(play(ask, corpus, out))):
            raise typer.Exit(130)
    except CorpusError as error:
        fail(str(error))
