"""`doctor`'s checks of the connected sources."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.cli.setup.checks import Caveat, Unconfirmed, slack_client
from bot.settings import SettingError, Settings
from bot.slack.sharing import why_not_internal
from bot.work.connected.file import ListedSource, listed_sources
from pipeline.clients.connected.client import ConnectedSource
from pipeline.clients.connected.config import Command
from pipeline.errors import RequestFailed
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.ledger.once import Meter
from pipeline.values.outline import Scope

QUERY = "team"


def source_checks(settings: Settings) -> dict[str, Callable[[Settings], Awaitable[str]]]:
    try:
        return {f"Source {it.config.name}": partial(_source, it) for it in listed_sources(settings)}
    except SettingError as error:
        return {"Sources": partial(_failed, error)}


async def _failed(error: SettingError, _: Settings) -> str:
    raise error


async def _source(listed: ListedSource, settings: Settings) -> str:
    source = ConnectedSource(listed.config)
    try:
        pages = await source.search(QUERY, 3, Scope(), Meter(InMemoryLedger(), "search"))
    except RequestFailed as error:
        started = isinstance(listed.config.server, Command)
        hint = " Run its command yourself to see what it prints." if started else ""
        raise Unconfirmed(f"{error} Check its entry in FOOTNOTE_SOURCES.{hint}") from None
    finally:
        await source.close()
    worked = "search and fetch worked" if pages else f'a search for "{QUERY}" found nothing, so fetch was not tried'
    if not (listed.channels and settings.slack_bot_token):
        return f"{worked}; for the terminal only"
    async with slack_client(settings) as slack:
        reasons = {channel: await why_not_internal(slack, channel) for channel in sorted(listed.channels)}
    if barred := [f"It is not used in {channel}, which {reason}." for channel, reason in reasons.items() if reason]:
        return Caveat(f"{worked}. {' '.join(barred)}")
    return f"{worked}; for the terminal and {', '.join(reasons)}"
