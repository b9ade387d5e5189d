"""A message in a thread that has no session."""

import uuid
from datetime import UTC, datetime
from typing import assert_never

from bot.conversation import checks
from bot.conversation.check_messages import accepted_check
from bot.conversation.check_requests import asks_for_check
from bot.conversation.check_texts import language_for
from bot.conversation.events import Said
from bot.conversation.intents import decide, known, situation_of
from bot.conversation.limits import excess, refuse_if_too_much
from bot.conversation.notes import on_notes
from bot.conversation.phrases import without_quick
from bot.conversation.turn import Turn
from bot.wording import Words
from bot.wording.checks import title_of
from pipeline.report.wording.language import language_of
from pipeline.values.brief import Request
from pipeline.values.intent import Situation
from storage.session import Session


def opening_situation(open_nearby: Session | None) -> Situation:
    return situation_of(open_nearby, outside_thread=True)


def opening_needs_reading(open_nearby: Session | None, said: Said) -> bool:
    heard = said.addressed and not said.from_app and not excess(said)
    return heard and known(said.text, opening_situation(open_nearby)) is None


def on_opening(turn: Turn, said: Said) -> None:
    language = language_for(said) if asks_for_check(said.text) else language_of(said.text)
    if not said.addressed or refuse_if_too_much(turn, said, language):
        return
    nearby = turn.open_nearby if said.outside_thread else None
    intent = decide(said.text, opening_situation(nearby), said.reading).intent
    match intent:
        case "research":
            _open_session(turn, said, language)
        case "help" | "chatter":
            turn.say("help", language)
        case "remember" | "forget" | "list_notes":
            on_notes(turn, said, intent, language)
        case "watch" | "unwatch" | "update":
            turn.say("watch.no_report" if turn.origin == "slack" else "watch.slack_only", language)
        case "check":
            _open_for_check(turn, said, language)
        case "other":
            turn.say("cannot", language)
        case (
            "answer" | "skip" | "revise" | "reject" | "approve" | "steer" | "lift" | "stop" | "resume" | "status"
            | "follow_up" | "deepen" | "reshape" | "export" | "delete"
        ):  # fmt: skip
            _pass_on(turn, said, nearby, language)
        case _:
            assert_never(intent)


def _pass_on(turn: Turn, said: Said, nearby: Session | None, language: str) -> None:
    """In a DM people often type below the thread and not in it."""
    if nearby is None:
        turn.say("no_session", language)
    elif said.reading or known(said.text, opening_situation(nearby)):
        turn.passed_on.append((nearby.thread, said))
        turn.say("passed_on", nearby.language, question=nearby.request.question[:200])
    else:
        turn.say("which_session", nearby.language, question=nearby.request.question[:200])


def _open_for_check(turn: Turn, said: Said, language: str) -> None:
    if check := accepted_check(turn, said, language):
        _open_session(
            turn, said.model_copy(update={"text": title_of(check, Words(language)), "attachments": []}), language
        )
        if turn.has_session:
            turn.change(began_with_check=True, only_checks=True, state="done")
            checks.add(turn, check)


def _open_session(turn: Turn, said: Said, language: str) -> None:
    if turn.started_this_hour.get(said.user, 0) >= turn.settings.sessions_per_hour:
        turn.say("limit.sessions", language, limit=turn.settings.sessions_per_hour)
        return
    question, opens_with_quick = without_quick(said.text)
    quick = said.quick or opens_with_quick
    notes = [note.text for note in turn.notes]
    turn.begin(
        Session(
            id=uuid.uuid4().hex[:10],
            thread=turn.thread,
            origin=turn.origin,
            asked_at=said.ts,
            requester=said.user,
            from_app=said.from_app,
            may_be_shared=said.may_be_shared,
            language=language,
            request=Request(
                question=question, asked_on=datetime.now(UTC).date(), length=said.length, notes=notes, web=said.web
            ),
            quick=quick,
            state="outlining" if quick else "clarifying",
            attachments=said.attachments,
        )
    )
