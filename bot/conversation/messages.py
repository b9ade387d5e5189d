"""What a message does in a thread that has a session."""

from typing import assert_never

from bot.conversation import steps
from bot.conversation.events import Said
from bot.conversation.limits import excess, refuse_if_too_much
from bot.conversation.phrases import Phrase, phrase_of, without_quick
from bot.conversation.turn import Turn
from bot.wording import Words
from pipeline.values.outline import Steer
from storage.session import Attachment, Note, Session


def stops(session: Session, said: Said) -> bool:
    """The owner needs no mention to say "stop": it is urgent, and Resume undoes it."""
    return (said.addressed or said.user == session.owner) and phrase_of(said.text) == "stop"


def new_files(session: Session, said: Said) -> list[Attachment]:
    """The files that this message will add to the session."""
    if stops(session, said) or not _is_for_the_bot(session, said) or excess(said):
        return []
    known = {attachment.id for attachment in session.attachments}
    return [attachment for attachment in said.attachments if attachment.kind == "file" and attachment.id not in known]


def on_message(turn: Turn, said: Said) -> None:
    session = turn.session
    if stops(session, said):
        _on_stop(turn, said)
        return
    if not _is_for_the_bot(session, said) or refuse_if_too_much(turn, said, session.language):
        return
    phrase = phrase_of(said.text)
    steps.attach(turn, said.attachments)
    if said.attachments and phrase == "chatter":
        _on_attachments(turn, said)
    elif phrase is None or (phrase == "rejection" and session.status == "clarifying"):
        _on_text(turn, said, said.text)
    elif phrase == "help" or (not said.text and said.addressed):
        turn.say("help")
    elif phrase != "chatter":
        _on_phrase(turn, said, phrase)


def _is_for_the_bot(session: Session, said: Said) -> bool:
    listening = said.user == session.owner and session.status in ("clarifying", "outlining", "reviewing")
    return said.addressed or listening


def _say_what_is_kept(turn: Turn, said: Said) -> None:
    if any(attachment.id not in turn.session.left_out for attachment in said.attachments):
        turn.say("kept_for_follow_ups")


def _on_stop(turn: Turn, said: Said) -> None:
    session = turn.session
    following_up = session.state == "done" and bool(session.questions)
    if following_up or session.status not in ("paused", "done"):
        steps.stop(turn, said.user)
    elif said.addressed:
        turn.say_to(said.user, f"status.{session.status}")


def _on_phrase(turn: Turn, said: Said, phrase: Phrase) -> None:
    session = turn.session
    # "ok" agrees to what its writer could see, not to something that was posted after it.
    seen = turn.shown_at is not None and float(turn.shown_at) < float(said.ts)
    match session.status, phrase:
        case "paused", "resume":
            steps.resume(turn, said.user)
        case "clarifying", "skip" | "resume" if seen:
            steps.finish_questions(turn, said.user, "answered" if session.picks else "skipped")
        case "clarifying", "approval" | "unclear" if seen:
            _on_text(turn, said, said.text)
        case "reviewing", "approval" if seen and session.prompt.startswith("outline"):
            steps.approve(turn, said.user)
        case "reviewing", "rejection":
            turn.say("what_should_change")
        case "reviewing", _ if not session.prompt.startswith("outline") and seen:
            turn.say("what_should_change")
        case _:
            turn.say_to(said.user, f"status.{session.status}")


def _on_attachments(turn: Turn, said: Said) -> None:
    if turn.session.state in ("researching", "done"):
        _say_what_is_kept(turn, said)
    else:
        names = ", ".join(attachment.name for attachment in said.attachments)
        _on_text(turn, said, Words(turn.language).plain("use_attachments", names=names))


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
