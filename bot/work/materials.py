"""Reads the links and files that people offered. Each is read once; one that failed is tried again if it is resent."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.conversation.events import Unread
from pipeline.clients.search.client import Search
from pipeline.ledger.concurrency import together
from pipeline.ledger.names import material_name
from pipeline.ledger.once import Ledger, Meter
from pipeline.sources.documents import UnreadableFile, read_document
from pipeline.values.outline import Scope
from pipeline.values.report import LeftOut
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
        pages = (await search.extract([attachment.id], Scope(), Meter(ledger, "links"))).pages
        return Material(page=pages[0]) if pages else Material(unread=Unread(name=attachment.name, cause="link"))

    async def read(attachment: Attachment) -> Material:
        for retry in range(attachment.resent):
            if (earlier := await ledger.recall(material_name(attachment.id, retry), Material)) and earlier.page:
                return earlier
        reading = partial(read_file if attachment.kind == "file" else read_link, attachment)
        return await ledger.once(material_name(attachment.id, attachment.resent), Material, reading)

    return await together(map(read, attachments))


def left_out(materials: list[Material]) -> list[LeftOut]:
    """A file that is sent again has a new id, so it is known by its name that the second copy was read."""
    read = {material.page.title for material in materials if material.page and not material.page.url}
    causes = {it.unread.name: it.unread.cause for it in materials if it.unread and it.unread.name not in read}
    return [LeftOut(name=name, cause=cause) for name, cause in causes.items()]
