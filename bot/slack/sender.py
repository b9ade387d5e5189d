"""Sends a thread's outbox to Slack, in order, and nothing twice."""

import logging
from dataclasses import replace
from functools import partial
from typing import assert_never

from bot.slack.api import BAD_TOKEN, Payload, Slack, SlackRefused, SlackUnavailable
from bot.slack.blocks.elements import Message, closed, context, notice
from bot.slack.blocks.table import without_table
from bot.slack.history import find
from bot.slack.outbox import DRAWN, Ephemeral, Post, Upload
from bot.slack.uploads import Uploads
from bot.wording import Words
from storage.outbox import Item
from storage.session import Session, Thread
from storage.store import Store

_CLOSED_PLACE = (
    "channel_not_found",
    "not_in_channel",
    "is_archived",
    "cannot_reply_to_message",
    "thread_not_found",
    "restricted_action",
    "posting_to_channel_denied",
)
_NOT_POSTED = "/not_posted"

log = logging.getLogger(__name__)


def content_of(item: Item) -> Message:
    message = Post.model_validate_json(item.data).message
    return closed(message, item.closing) if item.closing else message


class Sender:
    def __init__(self, store: Store, slack: Slack) -> None:
        self._outbox = store.outbox
        self._slack = slack
        self._uploads = Uploads(store, slack)

    async def send_all(self, thread: Thread, session: Session | None) -> None:
        """What Slack cannot take now stays in the outbox, for a later turn."""
        try:
            while await self._slack.retry(lambda: self._send_next(thread, session)):
                pass
        except (SlackUnavailable, SlackRefused) as error:
            log.warning("Slack is not taking messages (%s). They are kept and will be sent later.", error)

    async def _send_next(self, thread: Thread, session: Session | None) -> bool:
        """The item is read anew for each try, so a try knows whether an earlier one may have reached Slack."""
        if (item := await self._outbox.next_to_send(thread)) is None:
            return False
        drawn, ts = DRAWN.validate_json(item.data), None
        words = Words(session.language if session else "en")
        try:
            match drawn:
                case Post() if item.receipt and (ts := await find(self._slack, item, partial(_is_post, item))):
                    item = replace(item, edits=0)  # Slack may have got it before its edits, so they are due again.
                case Post():
                    ts = await self._post(item, words)
                case Ephemeral():
                    await self._post_ephemeral(thread, drawn, in_thread=session is not None)
                case Upload():
                    if session:
                        await self._uploads.send(session, item, drawn)
                case _:
                    assert_never(drawn)
        except SlackRefused as error:
            if str(error) in BAD_TOKEN:
                raise
            log.warning("Slack refused %s (%s)", item.key, error)
            if not isinstance(drawn, Ephemeral) and await self._divert(item, drawn.or_to, str(error)):
                return True
            # Slack does not document all of a table's limits, and the answer must not be lost to one.
            if isinstance(drawn, Post) and (simpler := without_table(drawn.message, words)):
                await self._outbox.replace(item, Post(message=simpler, or_to=drawn.or_to).model_dump_json())
                return True
            if isinstance(drawn, Upload) and session:
                await self._uploads.explain(session, item, drawn, "failed", str(error))
            elif isinstance(drawn, Post) and not item.key.endswith(_NOT_POSTED):
                explanation = Post(message=notice(words("not_posted", error=str(error))))
                await self._outbox.add(thread, item.key + _NOT_POSTED, explanation.model_dump_json())
        await self._outbox.shown(item, ts)
        return True

    async def _post(self, item: Item, words: Words) -> str:
        message, (channel, thread_ts) = content_of(item), item.place
        moved = [context(words("moved", channel=Thread.of(item.thread).channel))] if item.channel else []
        await self._outbox.sending(item, "posting")
        posted = await self._slack.call_once(
            "chat.postMessage",
            channel=channel,
            thread_ts=thread_ts,
            text=message.text,
            blocks=[*moved, *message.blocks],
            metadata=_metadata(item),
            unfurl_links=False,
            unfurl_media=False,
        )
        return str(posted["ts"])

    async def _post_ephemeral(self, thread: Thread, ephemeral: Ephemeral, *, in_thread: bool) -> None:
        # Slack shows no ephemeral message in a thread that has no replies yet.
        await self._slack.call_once(
            "chat.postEphemeral",
            channel=thread.channel,
            thread_ts=thread.ts if in_thread else None,
            user=ephemeral.user,
            **dict(ephemeral.message),
        )

    async def _divert(self, item: Item, user: str, error: str) -> bool:
        """Readdresses what must not be lost to a DM, if the thread is gone or closed to the bot."""
        if not user or item.channel or not error.startswith(_CLOSED_PLACE):
            return False
        try:
            opened = await self._slack.call("conversations.open", users=user)
        except SlackRefused:
            return False
        await self._outbox.divert(item, opened["channel"]["id"])
        return True


def _metadata(item: Item) -> Payload:
    return {"event_type": "footnote", "event_payload": {"key": f"{item.thread}/{item.key}"}}


def _is_post(item: Item, message: Payload) -> bool:
    return message.get("metadata") == _metadata(item)
