"""Changes messages that are already in Slack."""

from bot.slack.api import BAD_TOKEN, Slack, SlackRefused, SlackUnavailable
from bot.slack.blocks.elements import Message, closed
from bot.slack.blocks.plainer import plainer_forms
from bot.slack.history import replies
from bot.slack.tries import is_rate_limit
from bot.wording import Words
from storage.outbox import Outbox
from storage.session import Thread

CLOSED_PLACE = (
    "channel_not_found",
    "not_in_channel",
    "is_archived",
    "cannot_reply_to_message",
    "thread_not_found",
    "message_not_found",
    "restricted_action",
    "posting_to_channel_denied",
)


def may_be_the_content(error: SlackRefused) -> bool:
    return not str(error).startswith((*BAD_TOKEN, *CLOSED_PLACE))


async def update(slack: Slack, channel: str, ts: str | None, message: Message, *, stubborn: bool = False) -> None:
    """Falls back on plainer forms if Slack refuses the message or, once it has proved `stubborn`, fails on it."""
    *forms, plainest = message, *plainer_forms(message)
    for form in forms:
        try:
            await slack.call_once("chat.update", channel=channel, ts=ts, **dict(form))
            return
        except SlackRefused as error:
            if not may_be_the_content(error):
                raise
        except SlackUnavailable as error:
            if not stubborn or is_rate_limit(error):
                raise
    await slack.call_once("chat.update", channel=channel, ts=ts, **dict(plainest))


async def close_deleted(slack: Slack, outbox: Outbox, thread: Thread, words: Words) -> None:
    """Takes the buttons off a deleted session's messages. Nothing of them is stored, so they are read from Slack."""
    for posted in [message async for message in replies(slack, thread)]:
        key, blocks = str(posted.get("metadata", {}).get("event_payload", {}).get("key")), posted.get("blocks", [])
        if not key.startswith(f"{thread.key}/") or all(block["type"] != "actions" for block in blocks):
            continue
        item = await outbox.get(thread, key.removeprefix(f"{thread.key}/"))
        of_a_new_session = item and item.receipt and item.ts in (None, posted["ts"])
        if not of_a_new_session:
            message = Message(text=posted["text"], blocks=blocks)
            await update(slack, thread.channel, posted["ts"], closed(message, words("closed.deleted")))
