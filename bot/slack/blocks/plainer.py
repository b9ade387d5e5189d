"""What to send in place of a message whose blocks Slack will not take. It does not document all of their limits."""

import re

from bot.slack.blocks.elements import SECTION_LIMIT, Block, Message, sections
from bot.wording import escape, width

IN_SECTIONS = 9_000
AS_TEXT = 3_900
"""The text of an edit may have 4,000 characters."""
_UNFINISHED_MARKUP = re.compile(r"<[^>]*$|&\w*$")


def plainer_forms(message: Message) -> list[Message]:
    """Its text in a few sections with the same buttons, and then its text alone, which people answer by typing."""
    texts = [text for block in message.blocks if (text := _text_of(block))] or [message.text]
    controls = [element for block in message.blocks if block["type"] == "actions" for element in block["elements"]]
    # Suggested answers hold a model's text, and mean nothing apart from their question.
    buttons = [control for control in controls if control["type"] != "radio_buttons"]
    actions = [{"type": "actions", "elements": buttons}] if buttons else []
    return [
        Message(text=message.text, blocks=[*sections(_within(texts, IN_SECTIONS)), *actions]),
        Message(text="\n".join(_within(texts, AS_TEXT)), blocks=[]),
    ]


def _text_of(block: Block) -> str:
    match block["type"]:
        case "section" if block["text"]["type"] == "plain_text":
            return escape(block["text"]["text"], SECTION_LIMIT)
        case "section":
            return str(block["text"]["text"])
        case "header":
            return f"*{escape(block['text']['text'])}*"
        case "context":
            return " ".join(element["text"] for element in block["elements"])
    return ""


def _within(texts: list[str], room: int) -> list[str]:
    """The longest texts are shortened, so that every part of the message is still there."""
    longest = SECTION_LIMIT
    while longest > 20 and sum(min(width(text), longest) + 1 for text in texts) > room:
        longest -= 10
    return [text if width(text) <= longest else _cut(text, longest - 1) for text in texts]


def _cut(text: str, limit: int) -> str:
    start = text.encode("utf-16-le", errors="replace")[: 2 * limit].decode("utf-16-le", errors="ignore")
    return _UNFINISHED_MARKUP.sub("", start) + "…"
