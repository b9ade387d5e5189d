"""Sends a thread's outbox to Slack, in order, and nothing twice. What cannot be sent holds up nothing behind it."""

import logging
import time
from dataclasses import replace
from functools import partial
from typing import assert_never

from bot.slack.api import BAD_TOKEN, Payload, Slack, SlackRefused, SlackUnavailable
from bot.slack.blocks.elements import Message, closed, context, notice
from bot.slack.blocks.feedback import without_feedback
from bot.slack.blocks.plainer import plainer_forms
from bot.slack.blocks.table import without_table
from bot.slack.history import find
from bot.slack.outbox import DRAWN, Drawn, Ephemeral, Post, Upload
from bot.slack.tries import TRIES, KeepsFailing, try_a_few_times
from bot.slack.updating import CLOSED_PLACE, close_deleted, may_be_the_content
from bot.slack.uploads import Uploads
from bot.wording import Words
from storage.database import is_outage
from storage.outbox import Deleted, Item
from storage.session import Session, Thread
from storage.store import Store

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
        kept: set[str] = set()
        while item := await self._outbox.next_to_send(thread, besides=kept):
            try:
                if not await self._settle(item, session, kept):
                    kept.add(item.key)
            except (KeepsFailing, SlackUnavailable, SlackRefused) as error:
                log.warning("Slack is not taking messages (%s). They are kept and will be sent later.", error)
                if not isinstance(error, KeepsFailing):
                    return  # A rate limit or a bad token applies to all of them.
                kept.add(item.key)

    async def _settle(self, item: Item, session: Session | None, kept: set[str]) -> bool:
        """Sends the item, readdresses it, or gives it up and says so. False if it must wait for one that was `kept`."""
        drawn = None
        try:
            drawn = DRAWN.validate_json(item.data)
            if isinstance(drawn, Upload) and drawn.result in kept:
                return False
            # Slack is probably down if it has just failed on another, so one try is enough to find out.
            await self._send(item, drawn, session, 1 if kept else TRIES)
        except KeepsFailing as error:
            # Files are written anew for each try, and can be had from Download, so they are not tried for ever.
            if kept or not isinstance(drawn, Upload) or time.time() - item.due_since < self._slack.patience:
                raise
            await self._give_up(item, drawn, session, str(error))
        except SlackRefused as error:
            if str(error) in BAD_TOKEN:
                raise
            log.warning("Slack refused %s (%s)", item.key, error)
            if not (isinstance(drawn, Post | Upload) and await self._divert(item, drawn.or_to, str(error))):
                await self._give_up(item, drawn, session, str(error))
        except Exception as error:
            if isinstance(error, SlackUnavailable) or is_outage(error):
                raise
            if await self._is_stored(item):
                log.exception("%s could not be sent", item.key)
                await self._give_up(item, drawn, session, None)
        return True

    async def _send(self, item: Item, drawn: Drawn, session: Session | None, tries: int) -> None:
        thread, trying = Thread.of(item.thread), partial(try_a_few_times, self._slack)
        match drawn:
            case Post():
                await self._post_in_some_form(item, session, tries)
            case Ephemeral():
                in_thread = session is not None or drawn.answers_click
                await trying(partial(self._post_ephemeral, thread, drawn, in_thread=in_thread), tries)
                await self._outbox.remove(item)
            case Upload():
                await trying(partial(self._upload, thread, item.key, drawn, session), tries)
                await self._outbox.shown(item, None)
            case Deleted():
                await trying(partial(close_deleted, self._slack, self._outbox, thread, Words(drawn.language)), tries)
                await self._outbox.remove(item)
            case _:
                assert_never(drawn)

    async def _post_in_some_form(self, item: Item, session: Session | None, tries: int) -> None:
        message = content_of(item)
        tableless = without_table(message, _words(session))
        reduced = [without_feedback(message), tableless, without_feedback(tableless)]
        *forms, plainest = filter(None, [message, *reduced, *plainer_forms(tableless or message)])
        for form in forms:
            try:
                await try_a_few_times(self._slack, partial(self._post, item, form, session), tries)
                return
            except (SlackRefused, KeepsFailing) as error:
                if isinstance(error, SlackRefused) and not may_be_the_content(error):
                    raise
                log.warning("Slack did not take %s (%s), so a plainer form is tried", item.key, error)
                if isinstance(error, KeepsFailing):
                    tries = 1
        await try_a_few_times(self._slack, partial(self._post, item, plainest, session), tries)

    async def _post(self, item: Item, message: Message, session: Session | None) -> None:
        """The row is read anew for each try, so a try knows whether an earlier one may have reached Slack."""
        if (now := await self._outbox.get(Thread.of(item.thread), item.key)) is None:
            return
        if now.receipt and (ts := await find(self._slack, item, partial(_is_post, item, session))):
            await self._outbox.shown(replace(item, edits=0), ts)  # Slack may have got it before its edits.
            return
        channel, thread_ts = item.place
        moved = [context(_words(session)("moved", channel=Thread.of(item.thread).channel))] if item.channel else []
        await self._outbox.sending(item, "posting")
        try:
            posted = await self._slack.call_once(
                "chat.postMessage",
                channel=channel,
                thread_ts=thread_ts,
                text=message.text,
                blocks=[*moved, *message.blocks] if message.blocks else None,
                metadata=_metadata(item),
                unfurl_links=False,
                unfurl_media=False,
            )
        except SlackRefused:
            await self._outbox.sending(item, None)
            raise
        await self._outbox.shown(item, str(posted["ts"]))

    async def _upload(self, thread: Thread, key: str, upload: Upload, session: Session | None) -> None:
        if session and (item := await self._outbox.get(thread, key)):
            await self._uploads.send(session, item, upload)

    async def _give_up(self, item: Item, drawn: Drawn | None, session: Session | None, refusal: str | None) -> None:
        """Without a `refusal` from Slack, the fault is ours."""
        if isinstance(drawn, Ephemeral | Deleted) or not await self._is_stored(item):
            await self._outbox.remove(item)
            return
        if isinstance(drawn, Upload) and session:
            await self._uploads.explain(session, item, drawn, "failed" if refusal else "not_written", refusal or "")
        elif not item.key.endswith(_NOT_POSTED):
            words = _words(session)
            explanation = Post(message=notice(words("not_posted", error=refusal) if refusal else words("not_sent")))
            await self._outbox.add(Thread.of(item.thread), item.key + _NOT_POSTED, explanation.model_dump_json())
        await self._outbox.shown(item, None)

    async def _is_stored(self, item: Item) -> bool:
        """False once its session has been deleted."""
        return await self._outbox.get(Thread.of(item.thread), item.key) is not None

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
        if not user or item.channel or not error.startswith(CLOSED_PLACE):
            return False
        try:
            opened = await self._slack.call("conversations.open", users=user)
        except SlackRefused:
            return False
        await self._outbox.divert(item, opened["channel"]["id"])
        return True


def _metadata(item: Item) -> Payload:
    return {"event_type": "footnote", "event_payload": {"key": f"{item.thread}/{item.key}"}}


def _is_post(item: Item, session: Session | None, message: Payload) -> bool:
    """A deleted session of the same thread used the same keys."""
    return message.get("metadata") == _metadata(item) and (session is None or session.posted(message["ts"]))


def _words(session: Session | None) -> Words:
    return Words(session.language if session else "en")
