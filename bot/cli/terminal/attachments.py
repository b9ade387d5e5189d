"""Links in what was typed, and files on this machine, as sources."""

import asyncio
import os
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes

from bot.work.materials import Unavailable
from pipeline.checking.links import urls_in
from pipeline.clients.wire import storable
from pipeline.sources.documents import MAX_BYTES
from storage.session import Attachment


def links_in(text: str) -> list[Attachment]:
    """A bare domain, as in "not reddit.com", is no offer of a page to read."""
    links = dict.fromkeys(url for _, url in urls_in(text) if re.match(r"https?://[^/]", url, re.IGNORECASE))
    return [Attachment(kind="link", id=link, name=link) for link in links]


def attachment_of(path: Path) -> Attachment:
    """A file URL holds any name, and finds the file again when the session is resumed from another folder."""
    return Attachment(kind="file", id=path.absolute().as_uri(), name=storable(path.name))


async def read_file(attachment: Attachment) -> tuple[str, bytes]:
    path = Path(os.fsdecode(unquote_to_bytes(attachment.id.removeprefix("file://"))))

    def read() -> bytes:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)

    try:
        return attachment.name, await asyncio.to_thread(read)
    except OSError:
        raise Unavailable from None
