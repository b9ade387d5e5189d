"""Turns a message as Slack sends it into what its writer meant."""

import re
from urllib.parse import urlsplit

from bot.slack.api import Payload
from pipeline.clients.wire import storable
from storage.session import Attachment

_FORM = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_ADDRESSEE = re.compile(r"\s*(?:(?:hey|hi|hello|cc|fyi)\W*?)?<(?:@|!(?:here|channel|everyone|subteam))", re.IGNORECASE)
_WRITTEN = (None, "file_share", "thread_broadcast", "me_message")


def is_from_a_person(message: Payload) -> bool:
    return message.get("subtype") in _WRITTEN and "user" in message and "bot_id" not in message


def app_of(message: Payload) -> str | None:
    """The bot id of the workflow or app that wrote it. A workflow's message has no `user`."""
    return message.get("bot_id") if message.get("subtype") in (*_WRITTEN, "bot_message") else None


def team_of(message: Payload) -> str | None:
    return message.get("user_team") or message.get("team")


def mentions(message: Payload, user: str) -> bool:
    return any(target == f"@{user}" for target, _ in _FORM.findall(message.get("text", "")))


def opens_by_addressing_someone(message: Payload) -> bool:
    return bool(_ADDRESSEE.match(message.get("text", "")))


def text_of(message: Payload, bot: str) -> str:
    """Its own text without the mention of the bot, then that of any message forwarded with it."""
    # The colon of "@bot: why?" goes with the mention, but not the one that opens an emoji, as in "@bot :+1:".
    address = re.compile(rf"^\s*<@{bot}(?:\|[^<>]*)?>(?::|\s*(?:[,，：]|:(?![a-z0-9_+-]+:)))")
    parts = (_FORM.sub(lambda form: _resolve(form[1], form[2], bot), address.sub("", it)) for it in _parts(message))
    return storable("\n\n".join(filter(None, (_unescape(part).strip() for part in parts))))


def attachments_of(message: Payload) -> list[Attachment]:
    forms = (form for part in _parts(message) for form in _FORM.findall(part))
    links = dict.fromkeys(_unescape(target) for target, label in forms if _is_a_source(target, label))
    files = [file for holder in (message, *_forwarded(message)) for file in holder.get("files", [])]
    return [
        *(Attachment(kind="file", id=file["id"], name=file.get("name") or file["id"]) for file in files),
        *(Attachment(kind="link", id=link, name=link) for link in links),
    ]


def _parts(message: Payload) -> list[str]:
    return [part.get("text") or "" for part in (message, *_forwarded(message))]


def _forwarded(message: Payload) -> list[Payload]:
    """Link previews are attachments too, but nobody in the thread wrote them."""
    return [it for it in message.get("attachments", []) if it.get("is_share") or it.get("is_msg_unfurl")]


def _resolve(target: str, label: str | None, bot: str) -> str:
    if target == f"@{bot}":
        return ""
    if target.startswith(("@", "#")):
        return target[0] + (label or target[1:])
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    if not label or label == target or target.endswith(f"//{label}"):
        return target
    return label if target.startswith(("mailto:", "tel:")) else f"{label} ({target})"


def _is_a_source(target: str, label: str) -> bool:
    """Slack links any bare domain, and "not reddit.com" or "Node.js" is no offer of a page to read."""
    if not re.match(r"https?://[^/\[\]]", target):
        return False
    try:
        address = urlsplit(target)
    except ValueError:
        return False
    host = address.hostname or ""
    return label.lower() != host and not f".{host}".endswith(".slack.com")


def _unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
