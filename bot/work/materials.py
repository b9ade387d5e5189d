"""Reads the links and files that people offered, once each."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.conversation.events import Unread
from pipeline.clients.search.client import Search
from pipeline.concurrency import together
from pipeline.ledger.names import material_name
from pipeline.ledger.once import Ledger, Meter
from pipeline.sources.documents import UnreadableFile, read_document
from pipeline.values.source import Page
from pipeline.values.value import Value
from storage.session import Attachment

Download = Callable[[Attachment], Awaitable[tuple[str, bytes]]]


class Unavailable(Exception):
    """An attached file could not be fetched."""


class Discussion(Value):
    """What a thread held before the question."""

    text: str = ""
    attachments: list[Attachment] = []


class Material(Value):
    page: Page | None = None
    unread: Unread | None = None


async def read_materials(
    attachments: list[Attachment], download: Download, search: Search, ledger: Ledger
) -> list[Material]:
    async def read_file(attachment: Attachment) -> Material:
        try:
            return Material(page=await read_document(*await download(attachment)))
        except UnreadableFile as error:
            return Material(unread=Unread(name=error.name, cause=error.cause))
        except Unavailable:
            return Material(unread=Unread(name=attachment.name, cause="unavailable"))

    async def read_link(attachment: Attachment) -> Material:
        pages = (await search.extract([attachment.id], Meter(ledger, "links"))).pages
        return Material(page=pages[0]) if pages else Material(unread=Unread(name=attachment.name, cause="link"))

    return await together(
        ledger.once(material_name(it.id), Material, partial(read_file if it.kind == "file" else read_link, it))
        for it in attachments
    )
