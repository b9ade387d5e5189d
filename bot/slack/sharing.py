"""Whether people of another organisation can read a channel."""

import asyncio
import logging

from bot.slack.api import Slack, SlackRefused, SlackUnavailable

ASKING_SECONDS = 30

log = logging.getLogger(__name__)


async def why_not_internal(slack: Slack, channel: str) -> str | None:
    """None only if Slack says now that it is not shared. A channel can be shared at any time, so nothing is kept."""
    try:
        async with asyncio.timeout(ASKING_SECONDS):
            info = (await slack.call("conversations.info", channel=channel)).get("channel") or {}
    except (SlackRefused, SlackUnavailable, TimeoutError) as error:
        if str(error) == "missing_scope":
            return "cannot be looked up without the scope channels:read or, if it is private, groups:read"
        return f"could not be looked up ({str(error) or 'timed out'})"
    if info.get("is_ext_shared") or info.get("is_pending_ext_shared") or info.get("pending_shared"):
        return "is shared with another organisation, or one is invited to it"
    return None if info.get("is_ext_shared") is False else "may be shared with another organisation"


async def is_internal(slack: Slack, channel: str) -> bool:
    if reason := await why_not_internal(slack, channel):
        log.warning("No connected source is used in %s, which %s.", channel, reason)
    return reason is None
