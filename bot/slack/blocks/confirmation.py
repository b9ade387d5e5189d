"""A question that a button settles."""

from bot.conversation.outgoing import Confirmation
from bot.slack.blocks.elements import Message, Target, actions, button, section
from bot.wording import Words


def confirmation_message(it: Confirmation) -> Message:
    words, target = Words(it.session.language), Target(thread=it.session.thread, message=it.target)
    text = words(f"confirm.{it.action}", **it.values)
    deleting = it.action == "delete"
    buttons = [button(it.action, words.plain(f"button.{it.action}"), target, "danger" if deleting else "primary")]
    if deleting:
        buttons.append(button("keep", words.plain("button.keep"), target))
    return Message(text=text, blocks=[section(text), actions(*buttons)])
