"""Which connected sources a session may use. It is decided again for each job."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import assert_never

from bot.work.connected.file import ListedSource
from pipeline.clients.connected.client import ConnectedSource
from pipeline.sources.searchable import Searchable
from storage.session import Session


@dataclass(frozen=True)
class SourceAccess:
    listed: Sequence[ListedSource] = ()
    is_internal: Callable[[str], Awaitable[bool]] | None = None
    """Whether a channel is known to be shared with no other organisation. None where there is no Slack to ask."""

    @asynccontextmanager
    async def opened(self, session: Session) -> AsyncIterator[dict[str, Searchable]]:
        """The session's sources by name, for the length of one job."""
        async with AsyncExitStack() as stack:
            sources: dict[str, Searchable] = {}
            for listed in await self._allowed(session):
                sources[listed.config.name] = source = ConnectedSource(listed.config)
                stack.push_async_callback(source.close)
            yield sources

    async def _allowed(self, session: Session) -> Sequence[ListedSource]:
        match session.origin:
            case "terminal":
                return self.listed
            case "slack":
                channel = session.thread.channel
                listing = [source for source in self.listed if channel in source.channels]
                return listing if listing and self.is_internal and await self.is_internal(channel) else []
            case "mcp":
                return []
            case _:
                assert_never(session.origin)
