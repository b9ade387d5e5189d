"""The most that one message may hold."""

from bot.conversation.check_requests import asks_for_check, split
from bot.conversation.events import Said
from bot.conversation.turn import Turn
from storage.session import Attachment

MAX_CHARACTERS = 4_000
MAX_FILES = 10
MAX_LINKS = 20


def refuse_if_too_much(turn: Turn, said: Said, language: str) -> bool:
    if found := excess(said):
        name, count, limit = found
        turn.say(f"limit.{name}", language, found=count, limit=limit)
    return found is not None


def excess(said: Said) -> tuple[str, int, int] | None:
    """What the message has too much of, how much, and the limit."""
    files = sum(attachment.kind == "file" for attachment in said.attachments)
    # The text of a check has a limit of its own, and its links are citations.
    holds_text = asks_for_check(said.text) and split(said.text, said.attachments).text
    for name, count, limit in (
        ("characters", len(said.text), MAX_CHARACTERS),
        ("files", files, MAX_FILES),
        ("links", len(said.attachments) - files, MAX_LINKS),
    ):
        if count > limit and (name == "files" or not holds_text):
            return name, count, limit
    return None


def newest(attachments: list[Attachment]) -> list[Attachment]:
    """Of those that several messages brought, as many as one may hold."""
    unique = {it.id: it for it in attachments}.values()
    files, links = ([it for it in unique if it.kind == kind] for kind in ("file", "link"))
    return files[-MAX_FILES:] + links[-MAX_LINKS:]
