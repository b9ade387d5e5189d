"""`footnote` with no command."""

import atexit
import gc

import typer

from bot.cli.exits import reporting
from bot.cli.output import note
from bot.cli.sandbox.command import sandbox
from bot.cli.serve import serve


def start(context: typer.Context) -> None:
    """Deep research, with every statement checked against the page it cites.

    With no command, runs `serve` if Slack is configured and `sandbox` if not.
    """
    _collect_less()
    if context.invoked_subcommand:
        return
    from bot.settings import load_settings

    with reporting():
        settings = load_settings()
    if settings.slack_bot_token or settings.slack_app_token:
        serve()
    else:
        note("Slack is not configured, so this starts the sandbox. `footnote init` connects Slack.")
        sandbox()


def _collect_less() -> None:
    """Looking for garbage among the SDKs' thousands of classes would add a second to a command's start and end."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
