"""The moves between states. A click and a typed reply that mean the same make the same move."""

from typing import assert_never

from bot.conversation.outgoing import Paused, Person, Proposal, Questions, Researching
from bot.conversation.turn import Turn
from storage.session import Attachment, Job, JobKind, Note, Pause, Session


def move_on(turn: Turn) -> None:
    """Starts whatever the session's state calls for and is not yet under way."""
    if turn.session.questions and stopped_reissue(turn.session):
        # Its outline waits again, so that the earlier report can be asked about. What was paid for is in the ledger.
        turn.close_prompt("set_aside")
        end_job(turn)
        turn.change(state="reviewing", pause=None)
    if not (turn.session.pause or turn.session.job):
        _start_for_state(turn)
    session = turn.session
    if (
        session.questions
        and session.reported_version
        and session.status in ("reviewing", "done")
        and not session.working
    ):
        kind: JobKind = "plan_edition" if session.questions[0].reshapes else "follow_up"
        turn.say(f"working.{kind}")
        _start(turn, kind, session.questions[:1])


def stopped_reissue(session: Session) -> bool:
    stopped = session.pause is not None and session.pause.reason == "stopped"
    return stopped and session.state == "researching" and session.reported_version > 0


def _start_for_state(turn: Turn) -> None:
    session = turn.session
    match session.state:
        case "clarifying" if session.clarification is None:
            _start(turn, "clarify")
        case "clarifying" if not session.prompt:
            turn.prompt(f"questions-{session.attempt}", Questions(session))
        case "outlining" if session.quick and not session.version:
            _start(turn, "plan_quickly")
        case "outlining" if session.version and turn.outline.edition_of:
            turn.say("working.plan_edition")
            _start(turn, "plan_edition", session.notes)
        case "outlining":
            turn.say("working.revising" if session.version else "working.outlining", version=session.version + 1)
            _start(turn, "draft", session.notes)
        case "reviewing" if not session.prompt:
            _start(turn, "prepare")
            turn.prompt(f"outline-{turn.session.attempt}", Proposal(turn.session, turn.outline))
        case "researching":
            _start(turn, "research")
        case "clarifying" | "reviewing" | "done":
            pass  # It waits for a person.
        case _:
            assert_never(session.state)


def end_job(turn: Turn) -> None:
    turn.change(job=None, attempt=turn.session.attempt + 1)


def attach(turn: Turn, attachments: list[Attachment]) -> None:
    by_id = {attachment.id: attachment for attachment in turn.session.attachments}
    for attachment in attachments:
        before = by_id.get(attachment.id)
        by_id[attachment.id] = before.model_copy(update={"resent": before.resent + 1}) if before else attachment
    turn.change(attachments=list(by_id.values()))


def finish_questions(turn: Turn, user: str, wording: str) -> None:
    turn.close_prompt(wording, Questions(turn.session), user=Person(user))
    turn.change(state="outlining")


def ask_for_changes(turn: Turn, note: Note, wording: str = "revised") -> None:
    turn.change(notes=[*turn.session.notes, note])
    if turn.session.state == "reviewing":
        turn.close_prompt(wording, user=Person(note.user), text=note.text)
        end_job(turn)
        turn.change(state="outlining", pause=None)


def approve(turn: Turn, user: str) -> None:
    if may_spend(turn, user):
        turn.close_prompt("approved", user=Person(user))
        end_job(turn)
        turn.change(approver=turn.session.approver or user)
        turn.change(state="researching", earlier_steering=len(turn.session.steering))
        if turn.session.questions:
            turn.say("question_waits")


def stop(turn: Turn, user: str) -> None:
    session = turn.session
    turn.close_prompt("stopped", user=Person(user))
    if session.reported_version and session.state != "researching":
        # The report stands. What was being added to it is dropped, but not other people's questions that wait.
        running = session.job.notes if session.job and session.state == "done" else []
        waiting = [note for note in session.questions if note.user != user and note not in running]
        end_job(turn)
        turn.change(state="done", pause=None, notes=[], questions=waiting)
        turn.say("stopped_follow_up")
    else:
        pause(turn, Pause(reason="stopped"))


def pause(turn: Turn, why: Pause) -> None:
    turn.close_prompt("paused")
    # Research keeps its job, and with it the attachments that it began with. Any other job starts afresh.
    job = turn.session.job if turn.session.state == "researching" else None
    turn.change(pause=why, job=job, attempt=turn.session.attempt + 1)
    turn.prompt(f"pause-{turn.session.attempt}", Paused(turn.session, why))


def resume(turn: Turn, user: str, *, write_up: bool = False) -> None:
    session = turn.session
    if not session.pause or not may_spend(turn, user):
        return
    turn.close_prompt("written_up" if write_up else "resumed", user=Person(user))
    turn.change(pause=None)
    if write_up:
        turn.change(writing_up=True)
    elif session.pause.at_session_cap:
        turn.change(allowance=session.allowance + 1)
    if session.job:
        _run(turn, session.job)
    elif session.state == "clarifying" and session.clarification and session.notes:
        turn.change(state="outlining")


def may_spend(turn: Turn, user: str) -> bool:
    """Whether this person may start spending. One who may not is told so."""
    asked_for_check = turn.session.check is not None and user == turn.session.check.user
    if user == turn.session.requester or asked_for_check or turn.session.from_app or turn.settings.anyone_approves:
        return True
    turn.say_to(user, "click.not_yours", requester=Person(turn.session.requester))
    return False


def _start(turn: Turn, kind: JobKind, notes: list[Note] | None = None) -> None:
    _run(turn, Job(kind=kind, notes=notes or [], attachments=turn.session.attachments))


def _run(turn: Turn, job: Job) -> None:
    turn.change(job=job, attempt=turn.session.attempt + 1)
    if job.kind == "research":
        queued = turn.runs >= turn.settings.max_runs
        turn.prompt(f"progress-{turn.session.attempt}", Researching(turn.session, turn.outline, queued))
