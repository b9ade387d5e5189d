"""Tries each connection for real. A check says what works, or raises a `SettingError` that says how to mend it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import date
from typing import assert_never
from urllib.parse import urlsplit

import aiohttp

from bot.settings import SettingError, Settings
from bot.slack.api import Slack, SlackUnavailable
from bot.slack.connection import check_app_token
from bot.slack.identity import Identity
from bot.slack.manifest import OPTIONAL_SCOPES, load_manifest
from bot.store import store_of
from pipeline.clients.model.client import Model, Prompt
from pipeline.clients.model.config import ModelConfig
from pipeline.clients.model.dialect import Dialect
from pipeline.clients.search.client import Search
from pipeline.errors import RequestFailed, ServiceDown
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.ledger.once import Meter
from pipeline.planning import QUICK
from pipeline.prompting import templates
from pipeline.prompting.material import fenced
from pipeline.report.render.fonts import check_fonts
from pipeline.values.outline import Scope
from pipeline.values.usage import Role

PATIENCE = 2
SERVICE_SECONDS = 20
MODEL_SECONDS = 120
QUESTION = "What is the capital of France?"


class Unconfirmed(SettingError):
    """The check did not pass, though what was given may be right."""


class Caveat(str):
    """What a check says when it passed, but something optional is missing."""


async def bot_token(settings: Settings) -> str:
    async with slack_client(settings) as slack:
        return f"accepted by {(await Identity.ask(slack)).url}"


async def scopes(settings: Settings) -> str:
    """For a token that has passed `bot_token`."""
    async with slack_client(settings) as slack:
        headers = {name.lower(): value for name, value in (await slack.call("auth.test"))["headers"].items()}
    needed = load_manifest()["oauth_config"]["scopes"]["bot"]
    granted = headers.get("x-oauth-scopes", "").replace(",", " ").split()
    missing = [scope for scope in needed if scope not in granted]
    remedy = "Add scopes under OAuth & Permissions in the app's settings, and reinstall the app."
    if required := [scope for scope in missing if scope not in OPTIONAL_SCOPES]:
        raise Unconfirmed(f"SLACK_BOT_TOKEN lacks {', '.join(required)}. {remedy}")
    if missing:
        return Caveat(" ".join([*(f"Without {scope}, {OPTIONAL_SCOPES[scope]}." for scope in missing), remedy]))
    return f"all {len(needed)} scopes are granted"


async def app_token(settings: Settings) -> str:
    token = settings.secret("slack_app_token")
    # The call carries the app token alone, so it can be checked before there is a bot token.
    async with slack_client(settings.model_copy(update={"slack_bot_token": settings.slack_app_token})) as slack:
        await check_app_token(slack, token)
    return "accepted for Socket Mode"


async def model(role: Role, settings: Settings) -> str:
    config = replace(settings.model(), patience=PATIENCE)
    name, setting = config.model_for(role), f"FOOTNOTE_{role.upper()}_MODEL"
    host, client = urlsplit(config.base_url).hostname, Model(config)
    # One of Footnote's own prompts is used, since a model that manages a toy prompt may still fail these.
    brief = fenced("brief", [{"question": QUESTION, "today": date.today()}])
    prompt = Prompt(templates.instructions(QUICK.template, None), brief)
    try:
        async with asyncio.timeout(MODEL_SECONDS):
            await client.ask(role, prompt, QUICK.shape, Meter(InMemoryLedger(), "clarify"))
    except TimeoutError:
        raise Unconfirmed(f"{name} did not answer in {MODEL_SECONDS} s. Try again, or change {setting}.") from None
    except ServiceDown as error:
        doubt = f"{setting} and OPENAI_BASE_URL" if error.cause == "bad_setting" else "OPENAI_BASE_URL"
        raise _explained(error, str(host), settings.model_key_name, doubt) from None
    except RequestFailed as error:
        raise Unconfirmed(f"{name} gave no usable JSON ({error}). Name a stronger model in {setting}.") from None
    finally:
        await client.close()
    return f"{name} at {host} gave valid JSON ({_found(client.dialect_of(role), config, role)})"


def _found(dialect: Dialect, config: ModelConfig, role: Role) -> str:
    """Whose profile was used, and what the server turned out to accept."""
    found = [dialect.provider.name, dialect.format, *(["streamed"] if dialect.streams else [])]
    if role == "reasoning" and (wanted := config.reasoning_effort):
        if dialect.effort != wanted:
            found.append(f"effort {wanted} was refused, so it is {dialect.effort or 'left to the model'}")
        else:
            found.append(f"effort {wanted}" if dialect.provider.thinking_parameters(wanted, 0) else "takes no effort")
    return ", ".join(found)


async def search(settings: Settings) -> str:
    client = Search(replace(settings.search(), patience=PATIENCE))
    try:
        async with asyncio.timeout(SERVICE_SECONDS):
            await client.search(QUESTION, 1, Scope(), Meter(InMemoryLedger(), "search"))
    except TimeoutError:
        raise Unconfirmed("Tavily is not answering. Check the network and TAVILY_API_URL.") from None
    except ServiceDown as error:
        raise _explained(error, "Tavily", "TAVILY_API_KEY", "TAVILY_API_URL") from None
    except RequestFailed as error:
        raise Unconfirmed(f"Tavily refused a plain search ({error}). Check TAVILY_API_URL.") from None
    finally:
        await client.close()
    return "a search worked"


async def database(settings: Settings) -> str:
    async with store_of(settings):
        return "PostgreSQL" if settings.database_url else f"SQLite in {settings.data_dir}"


async def fonts(_: Settings) -> str:
    if problem := check_fonts():
        raise SettingError(problem)
    return "Chinese, Japanese and Korean are covered"


@asynccontextmanager
async def slack_client(settings: Settings) -> AsyncIterator[Slack]:
    try:
        async with asyncio.timeout(SERVICE_SECONDS), aiohttp.ClientSession() as http:
            yield Slack(settings.model_copy(update={"patience": PATIENCE}), http)
    except (SlackUnavailable, TimeoutError) as error:
        cause = str(error) or "timed out"
        raise Unconfirmed(f"Slack is not answering ({cause}). Check the network and SLACK_API_URL.") from None


def _explained(error: ServiceDown, who: str, key: str, doubt: str) -> SettingError:
    match error.cause:
        case "bad_key":
            return SettingError(f"{who} rejected {key}. Copy the key again, or make a new one.")
        case "no_credit":
            return Unconfirmed(f"{who} says that the account of {key} has no credit left. Top it up.")
        case "bad_setting":
            return SettingError(f"{who} does not accept the settings ({error.detail}). Check {doubt}.")
        case "outage":
            return Unconfirmed(f"{who} is not answering ({error.detail}). Check the network and {doubt}.")
        case _:
            assert_never(error.cause)
