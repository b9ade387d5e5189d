"""`footnote init`."""

from bot.cli.exits import reporting


def init() -> None:
    """Connect Slack, a model and Tavily. Asks for each key, checks it and writes .env."""
    from bot.cli.setup.init import ask_for_settings

    with reporting():
        ask_for_settings()
