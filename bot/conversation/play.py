"""Plays the events of one turn."""

from collections.abc import Iterable
from typing import assert_never

from bot.conversation import checks
from bot.conversation.clicks import on_click, on_revision
from bot.conversation.events import Clicked, Event, Finished, Refused, Revised, Said, Unread, Visited
from bot.conversation.messages import on_message
from bot.conversation.opening import on_opening
from bot.conversation.outcomes import on_finished, on_unread
from bot.conversation.steps import move_on
from bot.conversation.turn import Turn
from bot.conversation.watching import on_visited


def play(turn: Turn, events: Iterable[Event]) -> None:
    """Work starts only after the last event, so replies that came together go into one draft."""
    for event in events:
        if turn.deleted:
            return
        match event:
            case Refused():
                turn.say_to(event.user, f"refused.{event.reason}", language=event.language)
            case Said() if not turn.has_session:
                on_opening(turn, event)
            case Clicked() if not (turn.has_session and turn.session.posted(event.posted_at)):
                turn.say_to(event.user, "click.gone", event.language)
            case Revised() if not turn.has_session:
                turn.say_to(event.user, "click.gone")
            case Said(from_app=True):
                pass  # An app only starts sessions, so that two bots cannot keep each other talking.
            case Said():
                on_message(turn, event)
            case Clicked():
                on_click(turn, event)
            case Revised():
                on_revision(turn, event)
            case Unread() | Finished() | Visited() if not turn.has_session:
                pass  # The session was deleted while its job ran.
            case Unread():
                on_unread(turn, event)
            case Finished():
                on_finished(turn, event)
            case Visited():
                on_visited(turn, event)
            case _:
                assert_never(event)
    if turn.has_session and not checks.move_on(turn):
        move_on(turn)
