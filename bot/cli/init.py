"""`footnote init`."""

from bot.cli.exits import reporting


def init() -> None:
    """Connect Slack, a model and Tavily. Asks for each key, checks it and writes .env."""
    from bot.cli.setup.interview import interview

    with reporting():
        interview()
