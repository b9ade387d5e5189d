"""Reads each file in a process of its own, which a hostile file can exhaust without harm to the bot."""

import signal
from math import ceil

from pydantic import TypeAdapter

from pipeline.ledger.concurrency import compute
from pipeline.sources.apart import Ended, places, run_apart
from pipeline.sources.documents import limits
from pipeline.sources.documents.limits import Cause, UnreadableFile
from pipeline.sources.table_rows import Document

_OUTCOME: TypeAdapter[Document | Cause] = TypeAdapter(Document | Cause)


async def read_document(name: str, data: bytes) -> Document:
    """The file's text, titled `name`, with a mark for each page, sheet or slide. Raises `UnreadableFile`."""
    reader = limits.reader_of(name)
    if not data or len(data) > limits.MAX_BYTES:
        raise UnreadableFile(name, "too_large" if data else "empty")
    async with places("reading", limits.MAX_AT_ONCE):
        outcome = await _read_apart(reader, data)
    if not isinstance(outcome, Document):
        raise UnreadableFile(name, outcome)
    return outcome.model_copy(update={"title": name.encode(errors="replace").decode().replace("\0", "")})


async def _read_apart(reader: str, data: bytes) -> Document | Cause:
    memory, seconds = limits.MAX_MEMORY, limits.MAX_SECONDS
    if reader in limits.TABLE_READERS:
        memory, seconds = limits.MAX_TABLE_MEMORY, limits.MAX_TABLE_SECONDS
    try:
        output = await run_apart(
            "pipeline.sources.documents.worker", [reader, memory, ceil(2 * seconds)], data, seconds
        )
    except TimeoutError:
        return "too_slow"
    except Ended as ended:
        return "damaged" if ended.signal == signal.SIGSEGV else "too_complex"
    return await compute(_OUTCOME.validate_json, output)
