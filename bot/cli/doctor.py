"""`footnote doctor`."""

import typer

from bot.cli.exits import reporting, run


def doctor() -> None:
    """Check Slack, both models, Tavily, the database and fonts. Says how to mend each."""
    from bot.cli.setup.doctor import run_checks
    from bot.logs import configure_logs
    from bot.settings import load_settings

    with reporting():
        settings = load_settings()
    configure_logs(settings, "error")
    if not run(run_checks(settings)):
        raise typer.Exit(1)
