"""Fetches attached files, from Slack's file host and nowhere else."""

import asyncio
from urllib.parse import urlsplit

from aiohttp import ClientTimeout

from bot.slack.api import Slack, SlackRefused, SlackUnavailable, sorting_failures
from bot.work.materials import Unavailable
from pipeline.ledger.concurrency import together
from pipeline.sources.documents import MAX_BYTES, UnreadableFile, reader_of
from storage.session import Attachment

_FILE_HOST = ("https", "files.slack.com")
_NAMING_SECONDS = 0.5
"""Slack waits three for its acknowledgement, and asking who the writer is may have taken two."""


async def with_names(slack: Slack, attachments: list[Attachment]) -> list[Attachment]:
    """In a shared channel a message gives only a file's id. It stands for the name if Slack does not give that soon."""

    async def named(attachment: Attachment) -> Attachment:
        if attachment.kind != "file" or attachment.name != attachment.id:
            return attachment
        try:
            async with asyncio.timeout(_NAMING_SECONDS):
                file = (await slack.call_once("files.info", file=attachment.id))["file"]
        except (SlackRefused, SlackUnavailable, TimeoutError):
            return attachment
        return attachment.model_copy(update={"name": file.get("name") or attachment.name})

    return await together(map(named, attachments))


async def download(slack: Slack, attachment: Attachment) -> tuple[str, bytes]:
    """The file's name and content."""
    try:
        file = (await slack.call("files.info", file=attachment.id))["file"]
        name, url = file.get("name") or attachment.name, file.get("url_private_download", "")
        # A file that has no reader is refused before it is fetched.
        reader_of(name)
        if file.get("size", 0) > MAX_BYTES:
            raise UnreadableFile(name, "too_large")
        # The request carries the bot's token.
        if urlsplit(url)[:2] not in (_FILE_HOST, urlsplit(slack.client.base_url)[:2]):
            raise Unavailable
        return name, await slack.retry(lambda: _fetch(slack, url, file.get("size")))
    except (SlackRefused, SlackUnavailable):
        raise Unavailable from None


async def _fetch(slack: Slack, url: str, size: int | None) -> bytes:
    headers = {"Authorization": f"Bearer {slack.client.token}"}
    with sorting_failures():
        async with slack.http.get(
            url, headers=headers, allow_redirects=False, proxy=slack.client.proxy, timeout=ClientTimeout(120)
        ) as response:
            if response.status == 429 or response.status >= 500:
                raise SlackUnavailable(str(response.status))
            if response.status != 200:
                raise Unavailable
            content = bytearray()
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > MAX_BYTES:
                    break
            # Without the right to read a file, Slack answers 200 with its sign-in page, which has another size.
            if response.content_type == "text/html" and len(content) != size:
                raise Unavailable
            return bytes(content)
