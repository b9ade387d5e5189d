"""What was typed as a message, with its links and the files on this machine as attachments."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote_to_bytes

from bot.conversation.events import Said
from bot.work.driver import said
from bot.work.local import links_in
from bot.work.materials import Unavailable
from pipeline.clients.wire import storable
from pipeline.sources.documents import MAX_BYTES
from pipeline.values.shape import Length
from storage.session import Attachment


def typed_message(text: str, files: Sequence[Path] = (), length: Length | None = None) -> Said:
    text = storable(text).strip()
    return said("terminal", text, [*map(attachment_of, files), *links_in(text)], length)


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
