"""What the front ends without Slack share: the clients that their jobs use, and the links in a typed question."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.settings import Settings
from bot.work.attempt import Attempts
from bot.work.connected.access import SourceAccess
from bot.work.connected.file import ListedSource
from bot.work.materials import Discussion, Download, Unavailable
from pipeline.checking.links import urls_in
from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from storage.session import Attachment, Session
from storage.store import Store


async def _no_files(_: Attachment) -> tuple[str, bytes]:
    raise Unavailable


async def _no_discussion(_: Session) -> Discussion:
    return Discussion()


@asynccontextmanager
async def local_attempts(
    store: Store,
    settings: Settings,
    download: Download = _no_files,
    sources: Sequence[ListedSource] = (),
    *,
    web: bool = True,
) -> AsyncIterator[Attempts]:
    """Without the `web`, Tavily's key may be missing."""
    model, search = Model(settings.model()), Search(settings.search(needed=web))
    try:
        yield Attempts(
            store,
            model,
            search,
            settings.budget(),
            download,
            _no_discussion,
            settings.exclude_sites,
            SourceAccess(sources),
        )
    finally:
        await model.close()
        await search.close()


def links_in(text: str) -> list[Attachment]:
    """A bare domain, as in "not reddit.com", is no offer of a page to read."""
    links = dict.fromkeys(url for _, url in urls_in(text) if re.match(r"https?://[^/]", url, re.IGNORECASE))
    return [Attachment(kind="link", id=link, name=link) for link in links]
