"""Reads what a thread already holds."""

from collections.abc import AsyncIterator, Callable

from bot.slack.api import Payload, Slack
from storage.outbox import Item
from storage.session import Thread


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


async def find(slack: Slack, item: Item, is_it: Callable[[Payload], bool]) -> str | None:
    """The `ts` of the item's message, if an earlier send that got no reply did reach Slack."""
    if item.channel:
        messages = (await slack.call("conversations.history", channel=item.channel, include_all_metadata=True))[
            "messages"
        ]
    else:
        messages = [message async for message in replies(slack, Thread.of(item.thread))]
    return next((message["ts"] for message in messages if is_it(message)), None)
