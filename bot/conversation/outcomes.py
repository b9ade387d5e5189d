"""What the end of a job does."""

from typing import assert_never

from bot.conversation import checks, steps
from bot.conversation.events import (
    Answered,
    Asked,
    CheckOutcome,
    Drafted,
    Finished,
    FoundNothing,
    Halted,
    NotReshaped,
    Reported,
    Unread,
)
from bot.conversation.outgoing import Files, FollowUpAnswer, NoReport, Proposal, Questions, ReportAnswer
from bot.conversation.turn import Turn
from bot.wording import Words
from pipeline.report.wording.catalogue import primary
from pipeline.sources.documents import MAX_BYTES
from pipeline.values.outline import Steer
from pipeline.values.report import LeftOut, Report
from storage.session import Job, Session


def on_unread(turn: Turn, unread: Unread) -> None:
    then = Words(turn.language).plain("going_on")
    turn.say(f"unread.{unread.cause}", name=unread.name, megabytes=MAX_BYTES // 2**20, then=then)
    if id := unread.ahead_of_job:
        left_out = turn.session.left_out | {id: LeftOut(name=unread.name, cause=unread.cause)}
        turn.change(unread=[*turn.session.unread, id], left_out=left_out)


def on_finished(turn: Turn, finished: Finished) -> None:
    job, outcome = turn.session.job, finished.outcome
    if job is None or finished.attempt != turn.session.attempt:
        return  # It was stopped or overtaken. Whatever it paid for is in the ledger.
    if isinstance(outcome, Halted):
        steps.pause(turn, outcome.pause)
        return
    if isinstance(outcome, CheckOutcome):
        checks.on_outcome(turn, outcome)
        return
    steps.end_job(turn)
    if finished.withheld:
        turn.say("discussion_withheld", count=finished.withheld)
    known = {attachment.id for attachment in turn.session.attachments}
    steps.attach(turn, [attachment for attachment in finished.found if attachment.id not in known])
    turn.change(
        unread=[*finished.unread, *_unreadable_since(job, turn.session)],
        notes=[note for note in turn.session.notes if note not in job.notes],
        questions=[note for note in turn.session.questions if note not in job.notes],
    )
    match outcome:
        case Asked():
            _on_asked(turn, outcome)
        case Drafted():
            _on_drafted(turn, outcome, job)
        case Reported():
            _on_reported(turn, outcome, job)
        case Answered():
            _on_answered(turn, outcome, job)
        case NotReshaped():
            turn.say(f"edition.{outcome.reason}")
        case FoundNothing():
            turn.close_prompt("found_nothing")
            turn.change(state="reviewing", writing_up=False)
            turn.prompt(f"nothing-{turn.session.attempt}", NoReport(turn.session, outcome.gap))
        case _:
            assert_never(outcome)


def _unreadable_since(job: Job, session: Session) -> dict[str, LeftOut]:
    """By id, the files that came after the job had begun and could not be read."""
    known = {attachment.id for attachment in job.attachments}
    return {id: file for id, file in session.left_out.items() if id not in known}


def _with_late_files(report: Report, job: Job, session: Session) -> Report:
    """A file that is sent again has a new id, so it is known by its name that a second copy was read."""
    read = {attachment.name for attachment in session.attachments if attachment.id not in session.unread}
    late = [file for file in _unreadable_since(job, session).values() if file.name not in read]
    return report.model_copy(update={"left_out": list({it.name: it for it in [*report.left_out, *late]}.values())})


def _speak(turn: Turn, report_language: str) -> None:
    turn.change(language="zh" if primary(report_language) == "zh" else "en")


def _on_asked(turn: Turn, asked: Asked) -> None:
    turn.change(request=asked.request, clarification=asked.clarification)
    _speak(turn, asked.clarification.language)
    if asked.clarification.questions:
        turn.prompt("questions", Questions(turn.session))
    else:
        turn.change(state="outlining")


def _on_drafted(turn: Turn, drafted: Drafted, job: Job) -> None:
    # The pipeline counts on from the reported version, but a later one that was stopped is stored under that number.
    outline = drafted.outline.model_copy(update={"version": turn.session.version + 1})
    turn.outlines.append(outline)
    turn.close_prompt("overtaken")
    _speak(turn, drafted.brief.language)
    turn.change(
        request=drafted.brief.request,
        brief=drafted.brief,
        version=outline.version,
        estimate=drafted.estimate,
        minutes=drafted.minutes,
        baseline=drafted.baseline,
    )
    if job.kind == "plan_quickly":
        steering = [Steer(id=note.id, text=note.text) for note in turn.session.notes]
        turn.change(state="researching", steering=steering, notes=[])
    elif turn.session.notes:
        turn.prompt(f"outline-{turn.session.attempt}", Proposal(turn.session, outline, overtaken=True))
        turn.close_prompt("overtaken")
    else:
        turn.change(state="reviewing")


def _on_reported(turn: Turn, reported: Reported, job: Job) -> None:
    turn.close_prompt("finished")
    turn.change(state="done", reported_version=turn.session.version, writing_up=False)
    session, key = turn.session, f"report-{turn.session.version}"
    report = turn.reports[session.version] = _with_late_files(reported.report, job, session)
    if reported.ratios:
        turn.ratios[session.version] = reported.ratios
    formats = () if session.quick and session.version == 1 else turn.settings.formats
    turn.send(ReportAnswer(session, report, with_files=bool(formats)), key)
    if formats:
        turn.send(Files(key, formats, session.owner))


def _on_answered(turn: Turn, answered: Answered, job: Job) -> None:
    turn.change(follow_ups=turn.session.follow_ups + 1)
    if not answered.follow_up.web:
        turn.change(checks_use_web=False)
    turn.follow_ups[turn.session.follow_ups] = answered.follow_up
    asker, key = job.notes[0].user, f"follow_up-{turn.session.follow_ups}"
    turn.send(FollowUpAnswer(turn.session, asker, answered.follow_up), key)
