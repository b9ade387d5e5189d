"""What the end of a job does."""

from bot.conversation import steps
from bot.conversation.events import Answered, Asked, Drafted, Finished, FoundNothing, Halted, Reported, Unread
from bot.conversation.outgoing import Post, Upload
from bot.conversation.turn import Turn
from bot.slack.blocks.outline import nothing_found_message, outline_message
from bot.slack.blocks.questions import questions_message
from bot.slack.blocks.report import follow_up_message, report_message
from pipeline.sources.documents import MAX_BYTES
from pipeline.values.outline import Steer
from storage.session import Job


def on_unread(turn: Turn, unread: Unread) -> None:
    turn.say(f"unread.{unread.cause}", name=unread.name, megabytes=MAX_BYTES // 2**20)


def on_finished(turn: Turn, finished: Finished) -> None:
    job, outcome = turn.session.job, finished.outcome
    if job is None or finished.attempt != turn.session.attempt:
        return  # It was stopped or overtaken. Whatever it paid for is in the ledger.
    if isinstance(outcome, Halted):
        steps.pause(turn, outcome.pause)
        return
    steps.end_job(turn)
    steps.attach(turn, finished.found)
    turn.change(
        notes=[note for note in turn.session.notes if note not in job.notes],
        questions=[note for note in turn.session.questions if note not in job.notes],
    )
    match outcome:
        case Asked():
            _on_asked(turn, outcome)
        case Drafted():
            _on_drafted(turn, outcome, job)
        case Reported():
            _on_reported(turn, outcome)
        case Answered():
            _on_answered(turn, outcome, job)
        case FoundNothing():
            turn.close_prompt("found_nothing")
            turn.change(state="reviewing", writing_up=False)
            key = f"nothing-{turn.session.attempt}"
            turn.prompt(key, nothing_found_message(turn.session, outcome.gap, key))


def _on_asked(turn: Turn, asked: Asked) -> None:
    turn.change(request=asked.request, clarification=asked.clarification)
    if asked.clarification.questions:
        turn.prompt("questions", questions_message(turn.session, "questions"))
    else:
        turn.change(state="outlining")


def _on_drafted(turn: Turn, drafted: Drafted, job: Job) -> None:
    # A proposal that was dropped has used up its number.
    outline = drafted.outline.model_copy(update={"version": turn.session.version + 1})
    turn.outlines.append(outline)
    turn.change(
        request=drafted.brief.request,
        brief=drafted.brief,
        version=outline.version,
        estimate=drafted.estimate,
        minutes=drafted.minutes,
    )
    if job.kind == "plan_quickly":
        steering = [Steer(id=note.id, text=note.text) for note in turn.session.notes]
        turn.change(state="researching", steering=steering, notes=[])
    elif turn.session.notes:
        key = f"outline-{turn.session.attempt}"
        turn.prompt(key, outline_message(turn.session, outline, key, overtaken=True))
        turn.close_prompt("overtaken")
    else:
        turn.change(state="reviewing")


def _on_reported(turn: Turn, reported: Reported) -> None:
    turn.close_prompt("finished")
    turn.change(state="done", reported_version=turn.session.version, writing_up=False)
    session, key = turn.session, f"report-{turn.session.version}"
    turn.reports[session.version] = reported.report
    formats = () if session.quick and session.version == 1 else turn.settings.formats
    message = report_message(session, reported.report, key, with_files=bool(formats))
    turn.send(Post(message=message, or_to=session.requester), key)
    if formats:
        turn.send(Upload(result=key, formats=formats, or_to=session.requester))


def _on_answered(turn: Turn, answered: Answered, job: Job) -> None:
    turn.change(follow_ups=turn.session.follow_ups + 1)
    turn.follow_ups[turn.session.follow_ups] = answered.follow_up
    asker, key = job.notes[0].user, f"follow_up-{turn.session.follow_ups}"
    turn.send(Post(message=follow_up_message(turn.session, asker, answered.follow_up, key), or_to=asker), key)
