"""What `footnote doctor` does: runs every check at once, and shows the results in order."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text

from bot.cli.output import OUT, line
from bot.cli.setup import checks
from bot.cli.setup.source_checks import source_checks
from bot.settings import SettingError, Settings

Check = Callable[[Settings], Awaitable[str]]

_STYLES = {"ok": "green", "warn": "yellow", "FAIL": "bold red", "skip": "dim"}


async def run_checks(settings: Settings) -> bool:
    """Whether nothing failed."""
    plan: dict[str, Check | str] = {
        **_slack_checks(settings),
        "Reasoning model": partial(checks.model, "reasoning"),
        "Fast model": partial(checks.model, "fast"),
        "Tavily": checks.search,
        **source_checks(settings),
        "Database": checks.database,
        "PDF fonts": checks.fonts,
    }
    running: dict[str, asyncio.Task[tuple[str, str]]] = {}
    for name, check in plan.items():
        after = running["Slack bot token"] if check is checks.scopes else None
        running[name] = asyncio.create_task(_outcome(check, settings, after))
    for name, outcome in running.items():
        mark, text = await outcome
        OUT.print(Text.assemble((f"{mark:<6}", _STYLES[mark]), f"{name:<16} ", line(text)), soft_wrap=True)
    return all(outcome.result()[0] != "FAIL" for outcome in running.values())


def _slack_checks(settings: Settings) -> dict[str, Check | str]:
    """A string is the reason for skipping."""
    if not (settings.slack_bot_token or settings.slack_app_token or settings.slack_signing_secret):
        return {"Slack": "SLACK_BOT_TOKEN is not set. Only `serve` needs it, and `footnote init` adds it."}
    over_http = settings.slack_signing_secret and not settings.slack_app_token
    return {
        "Slack bot token": checks.bot_token,
        "Slack scopes": checks.scopes,
        "Slack app token": "SLACK_APP_TOKEN is not set, so only `serve --http` works."
        if over_http
        else checks.app_token,
    }


async def _outcome(check: Check | str, settings: Settings, after: Awaitable[tuple[str, str]] | None) -> tuple[str, str]:
    if after and (await after)[0] != "ok":
        return "skip", "The line above must be mended first."
    if isinstance(check, str):
        return "skip", check
    try:
        found = await check(settings)
    except SettingError as error:
        return "FAIL", str(error)
    return "warn" if isinstance(found, checks.Caveat) else "ok", found
