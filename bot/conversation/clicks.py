"""What buttons, menus and the Revise modal do."""

from bot.conversation import checks, requests, steps, watching
from bot.conversation.events import Clicked, Revised
from bot.conversation.outgoing import Files
from bot.conversation.turn import Turn
from pipeline.values.brief import Answer
from storage.feedback import Vote
from storage.session import Note


def on_click(turn: Turn, click: Clicked) -> None:
    match click.action:
        case "download":
            turn.send(Files(click.message, (click.choice,), click.user))
        case "evidence":
            turn.say_to(click.user, "click.no_modal")
        case "lift":
            requests.lift(turn, click.user, [click.choice])
        case "feedback":
            turn.votes.append(Vote(click.message, click.user, positive=click.choice == "positive"))
            turn.say_to(click.user, "feedback_kept")
        case action if action in watching.ACTIONS:
            watching.on_click(turn, click)
        case _ if click.message not in (turn.session.prompt, turn.session.confirmation):
            _on_outdated(turn, click)
        case "pick":
            _pick(turn, click.picks)
        case "answer":
            _pick(turn, click.picks)
            steps.finish_questions(turn, click.user, "answered")
        case "skip":
            turn.change(picks=[])
            steps.finish_questions(turn, click.user, "skipped")
        case "approve":
            steps.approve(turn, click.user)
        case "revise":
            # Intake opens the modal. The click comes this far only if Slack would not.
            turn.say("what_should_change")
        case "check":
            checks.approve(turn, click.user)
        case "stop" if turn.session.check:
            checks.stop(turn, click.user)
        case "stop":
            steps.stop(turn, click.user)
        case "delete" | "keep":
            requests.settle_deletion(turn, click.user, delete=click.action == "delete")
        case "resume" | "write_up":
            steps.resume(turn, click.user, write_up=click.action == "write_up")


def on_revision(turn: Turn, revision: Revised) -> None:
    if turn.session.check:
        turn.say_to(revision.user, "check.comes_first")
        return
    if turn.session.state not in ("outlining", "reviewing"):
        turn.say_to(revision.user, "click.too_late_to_revise", text=revision.text)
        return
    if turn.session.state == "outlining":
        turn.say_to(revision.user, "noted_for_next_version")
    steps.ask_for_changes(turn, Note(id=revision.id, user=revision.user, text=revision.text), "revised_with")


def _on_outdated(turn: Turn, click: Clicked) -> None:
    session = turn.session
    if click.message.startswith("outline") and session.status in ("outlining", "reviewing"):
        turn.say_to(click.user, "click.old_outline", version=session.version + (session.state == "outlining"))
    elif session.only_checks and session.status == "done":
        turn.say_to(click.user, "check.none_running")
    elif click.action != "pick":
        turn.say_to(click.user, f"status.{session.status}")


def _pick(turn: Turn, picks: dict[int, int]) -> None:
    assert turn.session.clarification
    questions = turn.session.clarification.questions
    answers = {pick.question: pick.answer for pick in turn.session.picks}
    answers |= {questions[at].text: questions[at].suggestions[choice] for at, choice in picks.items()}
    turn.change(picks=[Answer(question=question, answer=answer) for question, answer in answers.items()])
