"""What `footnote init` does. Each setting is saved as soon as it has passed, so leaving early loses nothing."""

import asyncio
import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from bot.cli.keyboard import read_line
from bot.cli.output import ERR, note
from bot.cli.setup import checks
from bot.cli.setup.doctor import Check
from bot.cli.setup.env_file import EnvFile
from bot.cli.setup.questions import MODEL_SETTINGS, Changes, ask_key, ask_model, manifest_link
from bot.logs import configure_logs
from bot.settings import SettingError, load_settings

_ADDRESSES = ("SLACK_API_URL", "TAVILY_API_URL")


def ask_for_settings() -> None:
    env = EnvFile(Path(".env"))
    has_slack = "SLACK_BOT_TOKEN" in _known(env)
    _heading("Slack")
    note("Create the app from Footnote's manifest" + (", if you have not yet:" if has_slack else ":"))
    note(manifest_link(), "blue")
    ERR.print()
    note("Under Install App, install it to your workspace and copy the Bot User OAuth Token (xoxb-…).")
    _ask_until_accepted(env, partial(ask_key, "SLACK_BOT_TOKEN"), checks.bot_token, checks.scopes)
    note("Under Basic Information, generate an App-Level Token with the scope connections:write (xapp-…).")
    _ask_until_accepted(env, partial(ask_key, "SLACK_APP_TOKEN"), checks.app_token)
    _heading("Model")
    _ask_until_accepted(env, ask_model, partial(checks.model, "reasoning"), partial(checks.model, "fast"))
    _heading("Search")
    note("Copy a key from https://app.tavily.com (tvly-…).")
    _ask_until_accepted(env, partial(ask_key, "TAVILY_API_KEY"), checks.search)
    ERR.print()
    if env.values():
        env.update({})
        note("The settings are in .env, which only you can read.")
    note("`footnote doctor` checks the whole set-up. `footnote serve` runs the bot; `footnote ask` needs no Slack.")


def _ask_until_accepted(env: EnvFile, ask: Callable[[Mapping[str, str]], Changes | None], *tests: Check) -> None:
    while changes := ask(_known(env)):
        try:
            asyncio.run(_check(changes, _known(env), tests))
        except checks.Unconfirmed as error:
            note(str(error), "yellow")
            if (read_line("Save it anyway? (y/N): ") or "").lower() not in ("y", "yes"):
                continue
        except SettingError as error:
            note(str(error), "red")
            continue
        env.update(changes)
        for name, value in changes.items():
            if os.environ.get(name) and os.environ[name] != value:
                note(f"{name} is also set in your environment, which overrides .env. Run: unset {name}", "yellow")
        return


async def _check(changes: Changes, known: Mapping[str, str], tests: tuple[Check, ...]) -> None:
    """Other settings are left out, so that a wrong one cannot keep this one from being mended."""
    relevant = (*_ADDRESSES, *(MODEL_SETTINGS if "DEEPSEEK_API_KEY" in changes else ()))
    given = {name: known.get(name, "") for name in relevant} | changes
    settings = load_settings({name: value for name, value in given.items() if value})
    configure_logs(settings, "error")
    for test in tests:
        with ERR.status("Checking…"):
            passed = await test(settings)
        note(f"✓ {passed}", "green")


def _known(env: EnvFile) -> dict[str, str]:
    return env.values() | {name: value for name, value in os.environ.items() if value}


def _heading(title: str) -> None:
    ERR.print()
    note(title, "bold underline")
