"""The course of a check: it waits its turn, is sized and offered, runs, and is delivered.

It leaves the session's state as it is, so the thread goes on from there afterwards.
"""

from typing import assert_never

from bot.conversation import steps
from bot.conversation.events import Checked, CheckOutcome, NotCheckable, Sized
from bot.conversation.limits import newest
from bot.conversation.outgoing import CheckAnswer, Checking, CheckOffer, Files, Person
from bot.conversation.turn import Turn
from bot.wording import Words
from pipeline.check import MAX_WORDS
from pipeline.sources.documents import MAX_BYTES
from pipeline.sources.wishes import may_limit_sources, names_web, rules_out_web
from storage.session import Attachment, Job, Pause, PendingCheck, Session


def add(turn: Turn, check: PendingCheck) -> None:
    if is_idle(turn.session):
        _end(turn, "replaced")
    session, notes = turn.session, [note.text for note in turn.notes]
    web = check.web if check.web is not None else _uses_web(turn, notes)
    sources = newest([*session.check_sources, *check.sources])
    check = check.model_copy(update={"web": web, "sources": sources, "wishes": [*notes, *check.wishes]})
    turn.change(waiting_checks=[*session.waiting_checks, check], checks_use_web=web, check_sources=sources)
    if session.working or session.pause:
        turn.say("check.waits")


def sources_of(session: Session, check: PendingCheck) -> list[Attachment]:
    """What people offered as evidence, for the thread's research or for its checks."""
    offered = [it for it in session.attachments if it.id not in session.unread] + check.sources
    readable = [it for it in newest(offered) if check.web or it.kind == "file"]
    return [it for it in readable if not check.document or it.id != check.document.id]


def move_on(turn: Turn) -> bool:
    """Starts whatever the checks call for. False if the thread's research may move on instead."""
    if turn.session.questions and turn.session.reported_version:
        _give_way(turn)
    session = turn.session
    due = next((it for it in session.waiting_checks if not _is_behind_an_outline(it, session)), None)
    if due and _is_free(session):
        turn.close_prompt("for_check")
        turn.close_confirmation("replaced")
        steps.end_job(turn)
        turn.change(check=due, waiting_checks=[it for it in session.waiting_checks if it is not due])
    if (check := turn.session.check) and not (turn.session.pause or turn.session.job or turn.session.prompt):
        _advance(turn, check)
    return check is not None


def is_offered(session: Session) -> bool:
    return session.prompt.startswith("offer")


def approve(turn: Turn, user: str) -> None:
    if (check := turn.session.check) and steps.may_spend(turn, user):
        turn.close_prompt("approved", user=Person(user))
        turn.change(check=check.model_copy(update={"approved": True}))
        if turn.session.only_checks:
            turn.change(approver=turn.session.approver or user)


def amend(turn: Turn, user: str, web: bool | None, sources: list[Attachment]) -> None:
    """Offers the check again on other terms."""
    check = turn.session.check
    assert check
    if web and not steps.may_spend(turn, user):
        return
    web, sources = bool(check.web if web is None else web), newest([*check.sources, *sources])
    turn.close_prompt("revised", user=Person(user))
    check = check.model_copy(update={"web": web, "sources": sources, "size": None})
    turn.change(check=check, checks_use_web=web, check_sources=sources)


def stop(turn: Turn, user: str) -> None:
    """Work can be resumed. An offer is dropped, as is a paused check that holds up the thread's research."""
    session = turn.session
    if session.working:
        turn.close_prompt("stopped", user=Person(user))
        steps.pause(turn, Pause(reason="stopped"))
    elif session.pause and session.state == "done" and (session.only_checks or is_idle(session)):
        turn.say_to(user, "status.paused")
    else:
        _end(turn, "check_cancelled", user=Person(user))


def on_outcome(turn: Turn, outcome: CheckOutcome) -> None:
    session, check = turn.session, turn.session.check
    assert check
    match outcome:
        case Sized():
            steps.end_job(turn)
            turn.change(
                check=check.model_copy(update={"size": outcome.size, "scope": outcome.scope, "web": outcome.scope.web})
            )
        case NotCheckable():
            _end(turn, "check_failed")
            refuse(turn, outcome, session.language)
        case Checked():
            _end(turn, "finished")
            turn.change(checked=session.checked + 1, checked_after=session.reported_version)
            turn.checks[turn.session.checked], key = outcome.check, f"check-{turn.session.checked}"
            turn.send(CheckAnswer(turn.session, check.user, outcome.check), key)
            if turn.settings.formats:
                turn.send(Files(key, turn.settings.formats, check.user))
        case _:
            assert_never(outcome)


def refuse(turn: Turn, why: NotCheckable, language: str) -> None:
    if why.unread:
        cause, name, then = why.unread.cause, why.unread.name, Words(language).plain("check.not_made")
        turn.say(f"unread.{cause}", language, name=name, megabytes=MAX_BYTES // 2**20, then=then)
    else:
        turn.say(f"check.{why.reason}", language, found=why.words, limit=MAX_WORDS)


def _give_way(turn: Turn) -> None:
    """A request about the report goes ahead of every check that is not running."""
    session, check = turn.session, turn.session.check
    if check and (is_idle(session) or (check.size and not check.approved)):
        _end(turn, "check_set_aside")
        again = check.model_copy(update={"approved": False, "gave_way_at": 0})
        turn.change(waiting_checks=[again, *session.waiting_checks])
    session = turn.session
    if not (session.check or session.working):
        waiting = session.waiting_checks
        turn.change(
            waiting_checks=[it.model_copy(update={"gave_way_at": it.gave_way_at or session.version}) for it in waiting]
        )


def _is_behind_an_outline(check: PendingCheck, session: Session) -> bool:
    """The request that it gave way to has led to an outline, which its offer would hide until somebody settled it."""
    return session.state == "reviewing" and not check.approved and 0 < check.gave_way_at < session.version


def _advance(turn: Turn, check: PendingCheck) -> None:
    session, sources = turn.session, sources_of(turn.session, check)
    if check.size and not check.approved:
        turn.prompt(f"offer-{session.attempt}", CheckOffer(session, check, sources))
        return
    # Links are read through Tavily, so those among the sources wait for the approval.
    files = [it for it in sources if it.kind == "file"]
    job = Job(kind="check", attachments=sources) if check.approved else Job(kind="size_check", attachments=files)
    turn.change(job=job, attempt=session.attempt + 1)
    if check.approved:
        queued = turn.runs >= turn.settings.max_runs
        turn.prompt(f"progress-{turn.session.attempt}", Checking(turn.session, check, queued))


def _end(turn: Turn, wording: str, **values: Person) -> None:
    turn.close_prompt(wording, None, **values)
    steps.end_job(turn)
    turn.change(check=None, pause=None, writing_up=False)


def is_idle(session: Session) -> bool:
    """Whether it has a check that is only on offer, or was stopped. Such a check gives way to other requests."""
    stopped = session.pause is not None and session.pause.reason == "stopped"
    return session.check is not None and (stopped or is_offered(session))


def _is_free(session: Session) -> bool:
    """Whether the thread waits for a person or for nothing. Questions and an outline come back after a check."""
    waits = session.state in ("reviewing", "done") or (session.state == "clarifying" and bool(session.clarification))
    follow_up_due = bool(session.questions and session.reported_version)
    return waits and not (session.check or session.working or session.pause or follow_up_due)


def _uses_web(turn: Turn, notes: list[str]) -> bool:
    """Once a thread does without the web, so does each check in it that is not told otherwise."""
    session = turn.session
    if turn.outlines:
        steering = [*session.past_steering, *session.steering_in_force]
        researches_web = turn.outline.scope.web and not any(_may_rule_out_web(it.text) for it in steering)
    else:
        researches_web = session.only_checks or (session.request.web and not rules_out_web(session.request.question))
    return session.checks_use_web and researches_web and not any(map(rules_out_web, notes))


def _may_rule_out_web(instruction: str) -> bool:
    """What the model made of it is not known here, so a doubt goes against the web. The check says which it is."""
    return rules_out_web(instruction) or (may_limit_sources(instruction) and names_web(instruction))
