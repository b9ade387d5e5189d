"""The most that one message may hold."""

from bot.conversation.events import Said
from bot.conversation.turn import Turn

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
    for name, count, limit in (
        ("characters", len(said.text), MAX_CHARACTERS),
        ("files", files, MAX_FILES),
        ("links", len(said.attachments) - files, MAX_LINKS),
    ):
        if count > limit:
            return name, count, limit
    return None
