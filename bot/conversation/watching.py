"""A session's watch: asking for it, its card's buttons, and the end of each visit.

It runs beside the session's states, and touches neither its job nor its open prompt.
"""

import uuid

from bot.conversation import steps
from bot.conversation.events import Clicked, Said, Visited
from bot.conversation.outgoing import ChangesFound, Person, WatchCard, WatchNotice, WatchOffer
from bot.conversation.phrases import folded, phrase_of
from bot.conversation.schedules import read_schedule
from bot.conversation.turn import Turn
from bot.conversation.watch_phrases import LOOK_NOW, RENEW
from storage.session import Note
from storage.watch import RUNS, LastRun, Terms, Watch

ACTIONS = ("watch", "not_now", "unwatch", "renew", "look_now", "update")
CHANGES_A_MESSAGE = 3
_OFFER = "watch-offer"


def on_request(turn: Turn, said: Said) -> None:
    plain, prospect = folded(said.text), said.prospect
    if turn.origin != "slack":
        turn.say("watch.slack_only")
    elif prospect is None:
        turn.say("watch.no_report")
    elif turn.session.watch and RENEW.fullmatch(plain):
        _renew(turn, said.user, turn.session.watch)
    elif turn.session.watch and LOOK_NOW.fullmatch(plain):
        _look_now(turn, said.user, turn.session.watch)
    elif not prospect.has_sources:
        turn.say("watch.no_sources")
    elif (schedule := read_schedule(said.text, prospect.zone, turn.now)) is None:
        turn.say("watch.which_schedule")
    else:
        turn.close_confirmation("replaced")
        key = f"{_OFFER}-{uuid.uuid4().hex[:8]}"
        terms = Terms(user=said.user, schedule=schedule, web=prospect.web, cost=prospect.cost)
        turn.change(confirmation=key, watch_offer=terms)
        turn.send(WatchOffer(turn.session, terms, schedule.next_after(turn.now)), key)


def answers_offer(turn: Turn, said: Said) -> bool:
    """Whether the message is a yes or no to "Watch it?". That "yes" must not approve an outline that is also open."""
    terms = _offered(turn)
    if terms is None or said.user not in (terms.user, turn.session.owner):
        return False
    phrase = phrase_of(said.text)
    if phrase in ("approval", "yes") and turn.session.status == "done":
        _start(turn, said.user, terms)
    elif phrase in ("approval", "yes", "praise", "unclear"):
        turn.say_to(said.user, "watch.by_button")
    elif phrase == "rejection":
        turn.close_confirmation("not_watched")
    return phrase in ("approval", "yes", "praise", "unclear", "rejection")


def on_click(turn: Turn, click: Clicked) -> None:
    watch, terms = turn.session.watch, _offered(turn)
    if click.action == "update":
        ask_for_update(turn, click.user)
    elif terms and click.message == turn.session.confirmation:
        if click.action == "watch":
            _start(turn, click.user, terms)
        else:
            turn.close_confirmation("not_watched")
    elif not watch or click.message != watch.card:
        turn.say_to(click.user, "click.old_watch")
    elif click.action == "renew":
        _renew(turn, click.user, watch)
    elif click.action == "look_now":
        _look_now(turn, click.user, watch)
    else:
        end(turn, click.user)


def end(turn: Turn, user: str) -> None:
    """Anyone may, as anyone may stop a session."""
    if turn.session.watch is None:
        turn.say("watch.none")
        return
    _close(turn, turn.session.watch, "unwatched", user=Person(user))
    turn.say("watch.ended", user=Person(user))


def ask_for_update(turn: Turn, user: str) -> None:
    """It waits for its turn like any request for an edition, and is approved like one."""
    session = turn.session
    if session.quick and session.reported_version == 1:
        turn.say("edition.quick")
    elif session.state != "done":
        turn.say_to(user, "watch.update_later")
    elif not any(each.updates for each in session.questions):
        note = Note(id=uuid.uuid4().hex, user=user, text="", reshapes=True, updates=True)
        turn.change(questions=[*session.questions, note])
        if session.check and session.working:
            turn.say("check.question_waits")


def on_visited(turn: Turn, visited: Visited) -> None:
    session, visit = turn.session, visited.visit
    if (watch := session.watch) is None or visited.number != session.next_visit:
        return  # The watch was ended or replaced meanwhile.
    user = watch.terms.user
    if visited.failure == "closed":
        _close(turn, watch, "watch_shut_out")
        turn.send(WatchNotice(session, user, "watch.shut_out"))
        return
    last = LastRun(at=turn.now, failure=visited.failure)
    if visit:
        turn.visits.append(visit)
        last = LastRun(at=turn.now, changes=len(visit.changes), pages=visit.pages, unreachable=len(visit.unreachable))
        for first in range(0, len(visit.changes), CHANGES_A_MESSAGE):
            part = range(first, min(first + CHANGES_A_MESSAGE, len(visit.changes)))
            turn.send(ChangesFound(session, user, visit, part), changes_key(visit.number, first))
    elif not (watch.last and watch.last.failure):
        turn.send(WatchNotice(session, user, "watch.failed", visited.failure))
    # Counting from now makes up no more than the one run that has just ended, however many were missed.
    due = watch.terms.schedule.next_after(turn.now) if watch.runs + 1 < RUNS else None
    turn.change(next_visit=session.next_visit + 1)
    terms = watch.terms.model_copy(update={"web": watch.terms.web and visited.web})
    _show(turn, watch.model_copy(update={"due": due, "runs": watch.runs + 1, "last": last, "terms": terms}))
    if due is None:
        turn.send(WatchNotice(turn.session, user, "watch.ran_out", renews=True))


def changes_key(visit: int, first: int = 0) -> str:
    return f"changes-{visit}-{first}"


def _offered(turn: Turn) -> Terms | None:
    return turn.session.watch_offer if turn.session.confirmation.startswith(_OFFER) else None


def _start(turn: Turn, user: str, terms: Terms) -> None:
    if not steps.may_spend(turn, user):
        return
    turn.close_confirmation("watched", user=Person(user))
    if earlier := turn.session.watch:
        _close(turn, earlier, "replaced")
    card = f"watch-{uuid.uuid4().hex[:8]}"
    watch = Watch(terms=terms, card=card, due=terms.schedule.next_after(turn.now), last=earlier and earlier.last)
    turn.change(watch=watch, watch_offer=None, watched=True)
    turn.send(WatchCard(turn.session, watch, turn.now), card)


def _renew(turn: Turn, user: str, watch: Watch) -> None:
    if steps.may_spend(turn, user):
        due = watch.due or watch.terms.schedule.next_after(turn.now)
        _show(turn, watch.model_copy(update={"due": due, "runs": 0}))
        turn.say_to(user, "watch.renewed", runs=RUNS)


def _look_now(turn: Turn, user: str, watch: Watch) -> None:
    if watch.due is None:
        turn.say_to(user, "watch.renew_first")
    elif steps.may_spend(turn, user):
        _show(turn, watch.model_copy(update={"due": min(watch.due, turn.now)}))


def _show(turn: Turn, watch: Watch) -> None:
    turn.change(watch=watch)
    turn.edits[watch.card] = WatchCard(turn.session, watch, turn.now)


def _close(turn: Turn, watch: Watch, wording: str, **values: Person) -> None:
    """The next number takes from a visit that is under way its right to spend and to report."""
    turn.edits[watch.card] = WatchCard(turn.session, watch, turn.now, ended=True)
    turn.close(watch.card, wording, **values)
    turn.change(watch=None, next_visit=turn.session.next_visit + 1)
