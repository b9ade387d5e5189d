"""What a message does in a thread that has a session."""

from typing import assert_never

from bot.conversation import check_messages, checks, requests, steps, watching
from bot.conversation.check_requests import asks_for_check
from bot.conversation.events import Said
from bot.conversation.intents import Meaning, decide, known, situation_of
from bot.conversation.limits import excess, refuse_if_too_much
from bot.conversation.notes import on_notes
from bot.conversation.phrases import phrase_of, without_quick
from bot.conversation.turn import Turn
from bot.wording import Words
from pipeline.values.outline import Steer
from storage.session import Attachment, Note, Session

_NEED_NO_MENTION = ("stop", "resume", "status")


def stops(session: Session, said: Said) -> bool:
    """Whether code alone can tell that this message stops the session."""
    meaning = known(said.text, situation_of(session))
    return meaning is not None and meaning.intent == "stop" and _is_heeded(session, said, meaning)


def needs_reading(session: Session, said: Said) -> bool:
    overheard = said.user == session.owner and (session.working or session.pause is not None)
    heard = (overheard or _is_for_the_bot(session, said)) and not said.from_app and not excess(said)
    return heard and said.reading is None and known(said.text, situation_of(session)) is None


def new_files(session: Session, said: Said) -> list[Attachment]:
    """The files that this message will add to the session."""
    if stops(session, said) or not _is_for_the_bot(session, said) or excess(said):
        return []
    if session.check or session.only_checks or asks_for_check(said.text):
        return []  # A check reads its own files.
    held = {attachment.id for attachment in session.attachments}
    return [attachment for attachment in said.attachments if attachment.kind == "file" and attachment.id not in held]


def on_message(turn: Turn, said: Said) -> None:
    session = turn.session
    meaning = decide(said.text, situation_of(session), said.reading)
    if not _is_heeded(session, said, meaning):
        return
    if meaning.intent != "stop":
        if refuse_if_too_much(turn, said, session.language) or requests.answers_deletion(turn, said):
            return
        if watching.answers_offer(turn, said):
            return
    if check_messages.handles(turn, said, meaning):
        return
    if meaning.intent not in ("stop", "check"):
        steps.attach(turn, said.attachments)
    if said.attachments and (meaning.intent == "chatter" or not said.text):
        _on_attachments(turn, said)
    else:
        _act(turn, said, meaning)


def _act(turn: Turn, said: Said, meaning: Meaning) -> None:
    match meaning.intent:
        case "research" | "answer" | "revise" | "steer":
            _on_text(turn, said, said.text)
        case "follow_up" | "deepen":
            _on_question(turn, said)
        case "approve" | "skip" | "resume":
            _on_go_ahead(turn, said, meaning)
        case "reject" if turn.session.status == "reviewing":
            turn.say("what_should_change")
        case "reject":
            turn.say_to(said.user, f"status.{turn.session.status}")
        case "stop":
            _on_stop(turn, said)
        case "lift":
            requests.lift(turn, said.user, meaning.lifts)
        case "status":
            requests.tell_status(turn)
        case "help":
            turn.say("help")
        case "chatter":
            turn.say_to(said.user, "chatter")
        case "export":
            requests.export(turn, said.user, meaning.formats)
        case "delete":
            requests.ask_to_delete(turn, said.user)
        case "reshape":
            _on_question(turn, said, reshapes=True)
        case "remember" | "forget" | "list_notes":
            on_notes(turn, said, meaning.intent, turn.language)
        case "watch":
            watching.on_request(turn, said)
        case "unwatch":
            watching.end(turn, said.user)
        case "update":
            watching.ask_for_update(turn, said.user)
        case "check":
            check_messages.ask_for_check(turn, said)
        case "other":
            turn.say("cannot")
        case _:
            assert_never(meaning.intent)


def _is_for_the_bot(session: Session, said: Said) -> bool:
    listening = said.user == session.owner and session.status in ("clarifying", "outlining", "reviewing")
    return said.addressed or listening


def _is_heeded(session: Session, said: Said, meaning: Meaning) -> bool:
    """The owner needs no mention to stop, resume or ask how it goes. Their "hang on" may be for a colleague."""
    if _is_for_the_bot(session, said) or check_messages.overhears(session, said, meaning):
        return True
    return said.user == session.owner and meaning.intent in _NEED_NO_MENTION and phrase_of(said.text) != "wait"


def _say_what_is_kept(turn: Turn, said: Said) -> None:
    if any(attachment.id not in turn.session.left_out for attachment in said.attachments):
        turn.say("kept_for_follow_ups")


def _on_stop(turn: Turn, said: Said) -> None:
    session = turn.session
    following_up = session.state == "done" and bool(session.questions)
    if following_up or session.status not in ("paused", "done"):
        steps.stop(turn, said.user)
    elif said.addressed and session.watch and session.watch.due:
        turn.say_to(said.user, "watch.goes_on")
    elif said.addressed:
        turn.say_to(said.user, f"status.{session.status}")


def _on_go_ahead(turn: Turn, said: Said, meaning: Meaning) -> None:
    session, seen = turn.session, turn.saw_prompt(said)
    match session.status:
        case "paused" if meaning.intent == "resume" and meaning.sure:
            steps.resume(turn, said.user)
        case "paused" if meaning.intent == "resume":
            requests.ask_to_confirm(turn, said.user, "resume")
        case "clarifying" if seen:
            steps.finish_questions(turn, said.user, "answered" if session.picks else "skipped")
        case "reviewing" if seen and not session.prompt.startswith("outline"):
            turn.say("what_should_change")
        case "reviewing" if seen and meaning.intent == "approve" and meaning.sure and not said.outside_thread:
            steps.approve(turn, said.user)
        case "reviewing" if seen:
            requests.ask_to_confirm(turn, said.user, "approve")
        case _:
            turn.say_to(said.user, f"status.{session.status}")


def _on_attachments(turn: Turn, said: Said) -> None:
    if turn.session.state in ("researching", "done"):
        _say_what_is_kept(turn, said)
    else:
        names = ", ".join(attachment.name for attachment in said.attachments)
        _on_text(turn, said, Words(turn.language).plain("use_attachments", names=names))


def _on_question(turn: Turn, said: Said, *, reshapes: bool = False) -> None:
    note = Note(id=said.ts, user=said.user, text=without_quick(said.text)[0], reshapes=reshapes)
    turn.change(questions=[*turn.session.questions, note])
    if turn.session.status == "researching":
        turn.say("question_waits")
    elif turn.session.check and turn.session.working:
        turn.say("check.question_waits")
    elif turn.session.pause and not (steps.stopped_reissue(turn.session) or checks.is_idle(turn.session)):
        turn.say_to(said.user, "noted_while_paused")


def _on_text(turn: Turn, said: Said, text: str) -> None:
    session = turn.session
    note = Note(id=said.ts, user=said.user, text=without_quick(text)[0])
    match session.state:
        case "clarifying":
            turn.change(notes=[*session.notes, note])
            if session.clarification and not session.pause:
                steps.finish_questions(turn, said.user, "answered")
        case "outlining" | "reviewing":
            steps.ask_for_changes(turn, note)
            if session.working and session.state == "outlining":
                turn.say_to(said.user, "noted_for_next_version")
        case "researching":
            turn.change(steering=[*session.steering, Steer(id=note.id, text=note.text)])
            turn.say("steered", text=note.text)
            _say_what_is_kept(turn, said)
        case "done":
            turn.change(questions=[*session.questions, note])
        case _:
            assert_never(session.state)
    if turn.session.pause:
        turn.say_to(said.user, "noted_while_paused")
