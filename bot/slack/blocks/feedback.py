"""The thumbs under an answer."""

from bot.slack.blocks.elements import Block, Message, Target, option
from bot.wording import Words


def feedback_block(target: Target, words: Words) -> Block:
    buttons = {
        f"{choice}_button": option(words.plain(f"button.{choice}"), target.model_copy(update={"choice": choice}))
        for choice in ("positive", "negative")
    }
    return {"type": "context_actions", "elements": [{"type": "feedback_buttons", "action_id": "feedback", **buttons}]}


def without_feedback(message: Message | None) -> Message | None:
    """None if there is nothing to take out."""
    if message is None:
        return None
    blocks = [block for block in message.blocks if block["type"] != "context_actions"]
    return Message(text=message.text, blocks=blocks) if blocks != message.blocks else None
