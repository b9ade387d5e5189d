"""The Block Kit pieces that messages are made of, each within Slack's limits."""

from collections.abc import Iterable
from typing import Any, Literal

from bot.wording import clip, width
from pipeline.values.value import Value
from storage.session import Thread

Block = dict[str, Any]
SECTION_LIMIT = 3_000
DIVIDER: Block = {"type": "divider"}


class Message(Value):
    text: str
    """What a notification shows."""
    blocks: list[Block]


class Target(Value):
    """What a control belongs to. It names the thread, since a report may have gone to a DM instead."""

    thread: Thread
    message: str
    choice: str = ""

    def __str__(self) -> str:
        return f"{self.thread.key} {self.message} {self.choice}".strip()

    @classmethod
    def read(cls, value: str) -> "Target":
        thread, message, *choice = value.split()
        return cls(thread=Thread.of(thread), message=message, choice="".join(choice))


def plain(text: str, limit: int) -> Block:
    return {"type": "plain_text", "text": clip(text, limit), "emoji": False}


def mrkdwn(text: str) -> Block:
    # Without `verbatim`, a bare "@here" in quoted text would ping the channel.
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def section(text: str) -> Block:
    # Without `expand`, Slack may hide all but the first lines behind "see more".
    return {"type": "section", "text": mrkdwn(text), "expand": True}


def plain_section(text: str, limit: int = SECTION_LIMIT) -> Block:
    """For quoted text, whose own asterisks and underscores mrkdwn would take for emphasis."""
    return {"type": "section", "text": plain(text, limit)}


def sections(lines: Iterable[str]) -> list[Block]:
    """The lines in as few sections as will hold them."""
    texts: list[str] = []
    for line in lines:
        if texts and width(f"{texts[-1]}\n{line}") <= SECTION_LIMIT:
            texts[-1] += f"\n{line}"
        else:
            texts.append(line)
    return [section(text) for text in texts]


def context(text: str) -> Block:
    return {"type": "context", "elements": [mrkdwn(text)]}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(" ".join(text.split()) or "…", 150)}


def actions(*elements: Block) -> Block:
    return {"type": "actions", "elements": list(elements)}


def button(action: str, label: str, target: Target, style: Literal["primary", "danger"] | None = None) -> Block:
    styled = {"style": style} if style else {}
    return {"type": "button", "action_id": action, "text": plain(label, 75), "value": str(target), **styled}


def option(label: str, target: Target) -> Block:
    return {"text": plain(label, 75), "value": str(target)}


def notice(text: str) -> Message:
    return Message(text=text, blocks=[section(text)])


def closed(message: Message, note: str) -> Message:
    """The message with a note in place of its controls, and without the hint that follows them."""
    blocks = [block for block in message.blocks if block["type"] not in ("actions", "context_actions")]
    if len(blocks) < len(message.blocks) and message.blocks[-1]["type"] == "context":
        blocks.pop()
    return Message(text=message.text, blocks=[*blocks, context(note)])
