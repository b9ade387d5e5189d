"""The bot's fixed wording, which is Slack's mrkdwn, and the only way for other text to get into mrkdwn."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from pipeline.report.wording import Catalogue

CATALOGUE = Catalogue(Path(__file__).parent)
VALUE_LIMIT = 1_000
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


class Markup(str):
    """Mrkdwn that is safe as it is."""


@dataclass(frozen=True)
class Words:
    language: str

    def __call__(self, key: str, /, **values: object) -> Markup:
        safe = {name: escape(value) if isinstance(value, str) else value for name, value in values.items()}
        return Markup(CATALOGUE.text(key, self.language, **safe))

    def to(self, user: str, key: str, /, **values: object) -> Markup:
        """Wording that opens by mentioning `user`. With nobody to mention, it opens with a capital."""
        text = self(key, user=person(user) if user else "", **values).lstrip()
        return Markup(text[:1].upper() + text[1:])

    def plain(self, key: str, /, **values: object) -> str:
        """For a label, or anywhere else that is not read as mrkdwn."""
        return CATALOGUE.text(key, self.language, **values)


def escape(text: str, limit: int = VALUE_LIMIT) -> Markup:
    """The text on one line, within `limit` once it is escaped."""
    if isinstance(text, Markup):
        return text
    return Markup(_fit([_ENTITIES.get(character, character) for character in " ".join(text.split())], limit))


def clip(text: str, limit: int) -> str:
    return _fit(list(text), limit)


def width(text: str) -> int:
    """Slack does not say how it counts an emoji, so it is counted as two."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def person(user: str) -> Markup:
    return Markup(f"<@{user}>")


def link(url: str, label: str) -> Markup:
    """The label alone if there is no web address, or none short enough to leave room for the text beside it."""
    address = quote(url, safe="%/:?#[]@!$&'()*+,;=~").replace("&", "&amp;")
    if not url.startswith(("http://", "https://")) or len(address) > 900:
        return escape(label, 100)
    return Markup(f"<{address}|{escape(label, 100)}>")


def _fit(pieces: list[str], limit: int) -> str:
    if width(whole := "".join(pieces)) <= limit:
        return whole
    used = 1
    for count, piece in enumerate(pieces):
        if (used := used + width(piece)) > limit:
            return "".join(pieces[:count]).rstrip() + "…"
    raise AssertionError("text that is too long has a piece that does not fit")
