"""Finds the text of a check that is about another message."""

from bot.conversation.check_requests import asks_for_check
from bot.conversation.check_texts import check_in, check_of_message
from bot.conversation.events import Event, Said
from bot.slack.api import Payload, Slack, SlackRefused, SlackUnavailable
from bot.slack.history import replies
from bot.slack.identity import Identity
from bot.slack.reading import attachments_of, mentions, text_of
from storage.session import Thread


def about_message(said: Said, message: Payload, identity: Identity) -> Said:
    """An app's `text` is often only its notification, and what people read is in its blocks."""
    if "bot_id" in message and (shown := "\n\n".join(filter(None, map(_text_in, message.get("blocks", []))))):
        message = {**message, "text": shown}
    check = check_of_message(said, text_of(message, identity.user), attachments_of(message))
    return said.model_copy(update={"check": check})


async def with_replied_to(slack: Slack, identity: Identity, thread: Thread, event: Event) -> Event:
    """A bare "check this" means the thread's first message or, if that was said to the bot, the latest that was not."""
    if not (isinstance(event, Said) and event.ts != thread.ts and _lacks_text(event)):
        return event
    try:
        earlier = [it async for it in replies(slack, thread) if float(it["ts"]) < float(event.ts)]
    except (SlackRefused, SlackUnavailable):
        return event  # The reply then asks for the text.
    for message in [*earlier[:1], *reversed(earlier)]:
        to_bot = mentions(message, identity.user) or asks_for_check(text_of(message, identity.user))
        if not to_bot and message.get("bot_id") != identity.bot:
            return about_message(event, message, identity)
    return event


def _lacks_text(said: Said) -> bool:
    asks = said.reading.intent == "check" if said.reading else asks_for_check(said.text)
    return asks and check_in(said) is None


def _text_in(block: Payload) -> str:
    match block.get("type"):
        case "markdown":
            return str(block.get("text", ""))
        case "section" | "header":
            return str(block.get("text", {}).get("text", ""))
    return ""
