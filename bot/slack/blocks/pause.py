"""Why a session is paused, and what to do about it."""

from bot.conversation.outgoing import Paused
from bot.settings import Settings
from bot.slack.blocks.elements import Message, Target, actions, button, context, section
from bot.wording import Words, escape, person
from bot.wording.notices import pause_values


def pause_message(paused: Paused, key: str, settings: Settings) -> Message:
    session, pause = paused.session, paused.pause
    words, target = Words(session.language), Target(thread=session.thread, message=key)
    values = pause_values(session, pause, settings)
    model = settings.model()
    # The cap on tokens counts only those that have no price.
    priced = {model.reasoning_model, model.fast_model} <= model.prices.keys()
    text: str = words(
        f"pause.{pause.reason}",
        **values,
        cap=words.plain("pause.cap" if priced else "pause.cap_unpriced", **values),
        daily_settings="`FOOTNOTE_DAILY_BUDGET`" + ("" if priced else " / `FOOTNOTE_DAILY_TOKENS`"),
    )
    if pause.reason != "stopped":
        text = f"{person(session.owner)} {text}" if session.owner else text
    label = "go_on" if pause.at_session_cap else "resume"
    buttons = [button("resume", words.plain(f"button.{label}"), target, "primary")]
    if paused.may_write_up:
        buttons.append(button("write_up", words.plain("button.write_up"), target))
    detail = [context(escape(pause.detail))] if pause.detail.strip() else []
    return Message(text=text, blocks=[section(text), *detail, actions(*buttons)])
