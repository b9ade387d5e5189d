"""What people ask of a session besides research: its status, its files, lifting an instruction, and deletion."""

from collections.abc import Sequence
from typing import Literal

from bot.conversation import checks, steps
from bot.conversation.events import Said
from bot.conversation.outgoing import Files, Person
from bot.conversation.phrases import phrase_of
from bot.conversation.turn import Turn
from pipeline.report.wording import usage_text


def tell_status(turn: Turn) -> None:
    session = turn.session
    state: str = session.status
    if state == "done" and session.questions:
        state = "following_up"
    elif state == "clarifying" and session.working:
        state = "reading"
    elif session.found_nothing:
        state = "found_nothing"
    elif checks.is_offered(session):
        state = "check_offered"
    elif state == "done" and session.only_checks:
        state = "checked"
    turn.say(f"now.{state}", minutes=max(session.minutes, 1), spent=usage_text(turn.spent, session.language))


def export(turn: Turn, user: str, formats: Sequence[str]) -> None:
    if result := turn.session.latest_result:
        turn.send(Files(result, tuple(dict.fromkeys(formats)) or turn.settings.formats or ("md",), user))
    else:
        turn.say("no_report_yet")


def lift(turn: Turn, user: str, ids: Sequence[str]) -> None:
    lifted = [steer for steer in turn.session.steering_in_force if steer.id in ids]
    turn.change(lifted=[*turn.session.lifted, *(steer.id for steer in lifted)])
    for steer in lifted:
        turn.say("lifted", user=Person(user), text=steer.text)
    if not lifted:
        turn.say_to(user, "nothing_lifted")


def ask_to_confirm(turn: Turn, user: str, action: Literal["approve", "resume", "check"]) -> None:
    """Shows a button of the open prompt again, for a message that may mean it."""
    if steps.may_spend(turn, user):
        turn.confirm(action, of_prompt=True)


def ask_to_delete(turn: Turn, user: str) -> None:
    if _may_delete(turn, user):
        turn.confirm("delete")


def settle_deletion(turn: Turn, user: str, *, delete: bool) -> None:
    if not _may_delete(turn, user):
        return
    if delete:
        turn.delete()
    else:
        turn.close_confirmation("kept")


def answers_deletion(turn: Turn, said: Said) -> bool:
    """Whether the message is a yes or no to "Delete?". That "yes" must not approve an outline that is also open."""
    if not turn.session.confirmation.startswith("delete") or said.user != turn.session.owner:
        return False
    phrase = phrase_of(said.text)
    if phrase in ("approval", "yes", "praise", "unclear"):
        turn.say_to(said.user, "confirm.delete_by_button")
        return True
    turn.close_confirmation("kept")
    return phrase == "rejection"


def _may_delete(turn: Turn, user: str) -> bool:
    owner = turn.session.owner
    if not owner:
        turn.say_to(user, "delete.no_owner")
    elif user != owner:
        turn.say_to(user, "delete.not_yours", owner=Person(owner))
    return user == owner
