"""Uploads a report's files. The SDK's one-call upload could share them twice after a lost reply."""

import json
import logging

from bot.exports import export, file_name, result_behind
from bot.slack.api import Slack, SlackUnavailable, sorting_failures
from bot.slack.blocks.elements import notice
from bot.slack.history import find
from bot.slack.outbox import Post, Upload
from bot.slack.tries import try_a_few_times
from bot.wording import Words
from pipeline.report.render import MissingFont
from storage.database import is_outage
from storage.outbox import Item
from storage.session import Session, SessionDeleted
from storage.store import Store

log = logging.getLogger(__name__)


class Uploads:
    def __init__(self, store: Store, slack: Slack) -> None:
        self._store = store
        self._slack = slack

    async def send(self, session: Session, item: Item, upload: Upload) -> None:
        sent = {file["id"] for file in json.loads(item.receipt or "[]")}
        if sent and await find(self._slack, item, lambda it: any(file["id"] in sent for file in it.get("files", []))):
            return
        files = [await self._stage(name, content) for name, content in await self._render(session, item, upload)]
        if not files:
            return
        await self._store.outbox.sending(item, json.dumps(files))
        channel, thread_ts = item.place
        await self._slack.call_once(
            "files.completeUploadExternal", files=files, channel_id=channel, thread_ts=thread_ts
        )

    async def explain(self, session: Session, item: Item, upload: Upload, wording: str, error: str = "") -> None:
        text = Words(session.language)(f"upload.{wording}", session=session.id, error=error)
        post = Post(message=notice(text), or_to=upload.or_to)
        await self._store.outbox.add(session.thread, f"{item.key}/{wording}", post.model_dump_json())

    async def _render(self, session: Session, item: Item, upload: Upload) -> list[tuple[str, bytes]]:
        result = await result_behind(self._store, session, upload.result)
        files, wanted = [], list(upload.formats)
        for format in wanted:
            try:
                files.append((file_name(result, format), await export(self._store, session, result, format)))
            except MissingFont:
                await self.explain(session, item, upload, "no_font")
                wanted += [] if "html" in wanted else ["html"]
            except Exception as error:
                if is_outage(error) or isinstance(error, SessionDeleted):
                    raise
                # It would fail again at every try, and hold up all that the thread has yet to be told.
                log.exception("The report could not be written as %s", format)
                await self.explain(session, item, upload, "not_written")
        return files

    async def _stage(self, name: str, content: bytes) -> dict[str, str]:
        """Nobody sees a file until its upload is completed, so this much is harmless to repeat."""
        slack = self._slack

        async def attempt() -> dict[str, str]:
            slot = await slack.call_once("files.getUploadURLExternal", filename=name, length=len(content))
            with sorting_failures():
                async with slack.http.post(slot["upload_url"], data=content, proxy=slack.client.proxy) as response:
                    if response.status != 200:
                        raise SlackUnavailable(f"HTTP {response.status}")
            return {"id": slot["file_id"], "title": name}

        return await try_a_few_times(slack, attempt)
