"""Why a session is paused, and what to do about it."""

from bot.settings import Settings
from bot.slack.blocks.elements import Message, Target, actions, button, context, section
from bot.wording import Words, escape, person
from storage.session import Pause, Session


def pause_reason(session: Session, pause: Pause, settings: Settings) -> dict[str, object]:
    """The values for the wording `pause.<reason>`."""
    return {
        "service": Words(session.language).plain(f"service.{pause.service or 'model'}"),
        "setting": "TAVILY_API_KEY" if pause.service == "search" else settings.model_key_name,
        "dollars": settings.daily_budget if pause.reason == "daily_budget" else settings.session_budget,
        "tokens": settings.daily_tokens if pause.reason == "daily_budget" else settings.session_tokens,
        "session": session.id,
    }


def pause_message(session: Session, pause: Pause, key: str, settings: Settings) -> Message:
    words, target = Words(session.language), Target(thread=session.thread, message=key)
    values = pause_reason(session, pause, settings)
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
        text = f"{person(session.requester)} {text}"
    label = "go_on" if pause.reason in ("gathering_budget", "session_budget") else "resume"
    buttons = [button("resume", words.plain(f"button.{label}"), target, "primary")]
    if pause.reason == "gathering_budget" and session.state == "researching":
        buttons.append(button("write_up", words.plain("button.write_up"), target))
    detail = [context(escape(pause.detail))] if pause.detail.strip() else []
    return Message(text=text, blocks=[section(text), *detail, actions(*buttons)])
