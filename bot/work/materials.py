"""Reads the links and files that people offered. Each is read once; one that failed is tried again if it is resent."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.conversation.events import Unread
from pipeline.clients.search.client import Search
from pipeline.ledger.concurrency import together
from pipeline.ledger.names import material_name
from pipeline.ledger.once import Ledger, Meter
from pipeline.sources.documents import UnreadableFile, read_document
from pipeline.sources.table_rows import keep_rows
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
    withheld: int = 0
    """How many messages were left out, as not known to be from the organisation."""


class Material(Value):
    page: Page | None = None
    unread: Unread | None = None


async def read_files(files: list[Attachment], download: Download, ledger: Ledger) -> list[Material]:
    async def read_file(attachment: Attachment) -> Material:
        try:
            return Material(page=await keep_rows(await read_document(*await download(attachment)), ledger))
        except UnreadableFile as error:
            return Material(unread=Unread(name=error.name, cause=error.cause))
        except Unavailable:
            return Material(unread=Unread(name=attachment.name, cause="unavailable"))

    async def read(file: Attachment) -> Material:
        name = material_name(file.id, file.resent)
        return await _stored(file, ledger) or await ledger.once(name, Material, partial(read_file, file))

    return await together(map(read, files))


async def read_links(
    links: list[Attachment], search: Search, ledger: Ledger, read_scope: Callable[[], Awaitable[Scope]]
) -> list[Material]:
    """A link that is held back for want of the web is not stored, so it is read once the web is allowed."""
    stored = await together(_stored(link, ledger) for link in links)
    if all(stored):
        return list(filter(None, stored))
    scope = await read_scope()

    async def read(link: Attachment, known: Material | None) -> Material:
        if known or not scope.web:
            return known or Material(unread=Unread(name=link.name, cause="no_web"))
        return await ledger.once(
            material_name(link.id, link.resent), Material, partial(read_link, link, scope, search, ledger)
        )

    return await together(map(read, links, stored))


async def read_link(link: Attachment, scope: Scope, search: Search, ledger: Ledger) -> Material:
    pages = (await search.extract([link.id], scope, Meter(ledger, "links"))).pages
    return Material(page=pages[0]) if pages else Material(unread=Unread(name=link.name, cause="link"))


async def _stored(attachment: Attachment, ledger: Ledger) -> Material | None:
    """What any try has read, or else how the latest one failed."""
    for retry in range(attachment.resent):
        if (earlier := await ledger.recall(material_name(attachment.id, retry), Material)) and earlier.page:
            return earlier
    return await ledger.recall(material_name(attachment.id, attachment.resent), Material)


def left_out(materials: list[Material]) -> list[LeftOut]:
    """A file that is sent again has a new id, so it is known by its name that the second copy was read."""
    read = {material.page.title for material in materials if material.page and not material.page.url}
    causes = {it.unread.name: it.unread.cause for it in materials if it.unread and it.unread.name not in read}
    return [LeftOut(name=name, cause=cause) for name, cause in causes.items()]
