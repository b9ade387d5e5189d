"""Reads what a thread already holds."""

from collections.abc import AsyncIterator, Callable

from bot.conversation.limits import MAX_FILES, MAX_LINKS
from bot.slack.api import Payload, Slack, SlackRefused
from bot.slack.identity import Identity
from bot.slack.reading import attachments_of, text_of
from bot.work.materials import Discussion
from storage.outbox import Item
from storage.session import Session, Thread

DISCUSSION_CHARACTERS = 12_000


async def replies(slack: Slack, thread: Thread, after: str | None = None) -> AsyncIterator[Payload]:
    cursor = None
    while True:
        page = await slack.call(
            "conversations.replies",
            channel=thread.channel,
            ts=thread.ts,
            oldest=after,
            cursor=cursor,
            limit=200,
            include_all_metadata=True,
        )
        for message in page["messages"]:
            # Slack sends the thread's first message whatever `oldest` says.
            if after is None or float(message["ts"]) > float(after):
                yield message
        if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
            return


async def discussion_before(slack: Slack, identity: Identity, session: Session) -> Discussion:
    """What the thread held before the question. A long discussion is cut to its opening message and its end."""
    if session.asked_at == session.thread.ts:
        return Discussion()
    try:
        messages = [
            message
            async for message in replies(slack, session.thread)
            if float(message["ts"]) < float(session.asked_at) and message.get("bot_id") != identity.bot
        ]
    except SlackRefused:
        return Discussion()
    speakers: dict[str | None, int] = {}
    lines = [
        f"Person {speakers.setdefault(message.get('user'), len(speakers) + 1)}: {text}"
        for message in messages
        if (text := text_of(message, identity.user))
    ]
    text = "\n".join(lines)
    if len(text) > DISCUSSION_CHARACTERS:
        opening = lines[0][: DISCUSSION_CHARACTERS // 3]
        text = f"{opening}\n…\n{text[len(opening) - DISCUSSION_CHARACTERS :]}"
    offered = list({it.id: it for message in messages for it in attachments_of(message)}.values())
    files, links = ([it for it in offered if it.kind == kind] for kind in ("file", "link"))
    return Discussion(text=text, attachments=files[-MAX_FILES:] + links[-MAX_LINKS:])


async def find(slack: Slack, item: Item, is_it: Callable[[Payload], bool]) -> str | None:
    """The `ts` of the item's message, if an earlier send that got no reply did reach Slack."""
    if item.channel:
        messages = (await slack.call("conversations.history", channel=item.channel, include_all_metadata=True))[
            "messages"
        ]
    else:
        messages = [message async for message in replies(slack, Thread.of(item.thread))]
    return next((message["ts"] for message in messages if is_it(message)), None)
