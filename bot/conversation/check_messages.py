"""What a message does if it asks for a check, arrives during one, or follows one in a thread that has no research."""

from datetime import UTC, datetime

from bot.conversation import checks, requests, steps
from bot.conversation.check_requests import Asking, sets_web
from bot.conversation.check_texts import check_in
from bot.conversation.events import NotCheckable, Said
from bot.conversation.intents import Meaning
from bot.conversation.phrases import without_quick
from bot.conversation.turn import Turn
from pipeline.check import NothingToCheck, TextTooLong, require_checkable
from pipeline.report.wording.language import language_of
from pipeline.values.brief import Request
from storage.session import PendingCheck, Session


def accepted_check(turn: Turn, said: Said, language: str) -> PendingCheck | None:
    """None if there is nothing to check, or too much. The thread has then been told."""
    if (check := check_in(said)) is None:
        turn.say("check.which_text", language)
    elif check.document is None and (refusal := refusal_of(check.text)):
        checks.refuse(turn, refusal, language)
    else:
        return check
    return None


def ask_for_check(turn: Turn, said: Said) -> None:
    if check := accepted_check(turn, said, turn.language):
        checks.add(turn, check)


def refusal_of(text: str) -> NotCheckable | None:
    try:
        require_checkable(text)
    except TextTooLong as error:
        return NotCheckable(reason="too_long", words=error.words)
    except NothingToCheck:
        return NotCheckable(reason="no_words")
    return None


def overhears(session: Session, said: Said, meaning: Meaning) -> bool:
    """Whoever asked for a check needs no mention to settle its offer, or to stop or resume it."""
    if session.check is None or said.user != session.check.user:
        return False
    settles = meaning.intent in ("approve", "reject") and meaning.sure
    if checks.is_offered(session) and (settles or sets_web(said.text)):
        return True
    return meaning.sure and meaning.intent in ("stop", "resume", "status")


def handles(turn: Turn, said: Said, meaning: Meaning) -> bool:
    """False for what a check makes no difference to, such as help, notes and follow-ups on a report."""
    session = turn.session
    if checks.is_offered(session) and _settles_offer(turn, said, meaning):
        return True
    if session.check:
        return _during_check(turn, said, meaning)
    return session.only_checks and _after_check(turn, said, meaning)


def _settles_offer(turn: Turn, said: Said, meaning: Meaning) -> bool:
    adds_sources = bool(said.attachments) and meaning.intent in ("help", "chatter", "follow_up", "approve")
    if sets_web(said.text) or adds_sources:
        checks.amend(turn, said.user, Asking(said.text, "").web, said.attachments)
    elif meaning.intent == "approve" and meaning.sure and turn.saw_prompt(said) and not said.outside_thread:
        checks.approve(turn, said.user)
    elif meaning.intent in ("approve", "resume", "skip"):
        requests.ask_to_confirm(turn, said.user, "check")
    elif meaning.intent == "reject" and meaning.sure:
        checks.stop(turn, said.user)
    else:
        return False
    return True


def _during_check(turn: Turn, said: Said, meaning: Meaning) -> bool:
    session = turn.session
    match meaning.intent:
        case "stop":
            checks.stop(turn, said.user)
        case "follow_up" | "research" if not session.reported_version:
            turn.say_to(said.user, f"status.{session.status}" if session.state == "done" else "check.comes_first")
        case _:
            return False
    return True


def _after_check(turn: Turn, said: Said, meaning: Meaning) -> bool:
    """A question of its own begins research here. One about the check has its answer in the evidence."""
    session = turn.session
    if meaning.intent == "research" and said.user == session.requester:
        _begin_research(turn, said)
    elif meaning.intent == "research":
        turn.say_to(said.user, "check.research_elsewhere")
    elif meaning.intent in ("follow_up", "reject") or (said.attachments and meaning.intent in ("help", "chatter")):
        turn.say("check.what_next" if session.checked else "check.which_text")
    elif meaning.intent in ("stop", "resume", "skip"):
        turn.say_to(said.user, "check.none_running")
    else:
        return False
    return True


def _begin_research(turn: Turn, said: Said) -> None:
    question, quick = without_quick(said.text)
    request = Request(question=question, asked_on=datetime.now(UTC).date(), notes=[it.text for it in turn.notes])
    turn.change(only_checks=False, request=request, language=language_of(question), quick=quick)
    turn.change(state="outlining" if quick else "clarifying")
    steps.attach(turn, said.attachments)
