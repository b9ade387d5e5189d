"""The rows of the outbox, and how a turn's values are drawn as those rows.

Rows are stored as JSON, so an upgrade must still read the old ones.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, assert_never

from pydantic import Field, TypeAdapter
from sqlalchemy import Executable

from bot.conversation.outgoing import (
    ChangesFound,
    CheckAnswer,
    Checking,
    CheckOffer,
    Confirmation,
    Files,
    FollowUpAnswer,
    NoReport,
    NoteList,
    Notice,
    Outgoing,
    Paused,
    Person,
    Proposal,
    Questions,
    ReportAnswer,
    Researching,
    WatchCard,
    WatchNotice,
    WatchOffer,
)
from bot.conversation.turn import Turn
from bot.settings import Settings
from bot.slack.blocks.changes import changes_message
from bot.slack.blocks.check import check_message, check_offer_message, checking_message
from bot.slack.blocks.confirmation import confirmation_message
from bot.slack.blocks.elements import Message, notice
from bot.slack.blocks.notes import notes_message
from bot.slack.blocks.outline import nothing_found_message, outline_message
from bot.slack.blocks.pause import pause_message
from bot.slack.blocks.progress import progress_message
from bot.slack.blocks.questions import answered_message, questions_message
from bot.slack.blocks.report import follow_up_message, report_message
from bot.slack.blocks.watch import card_message, offer_message, watch_notice
from bot.wording import Words, person
from pipeline.values.value import Value
from storage.outbox import Deleted, Outbox


class Post(Value):
    type: Literal["post"] = "post"
    message: Message
    or_to: str = ""
    """Who gets it in a DM if the thread will not take it."""


class Ephemeral(Value):
    """A message that only one person sees."""

    type: Literal["whisper"] = "whisper"
    user: str
    message: Message
    answers_click: bool = False
    """The thread then has replies, even if its session is gone."""


class Upload(Value):
    type: Literal["upload"] = "upload"
    result: str
    """The key of the message that announced the report."""
    formats: tuple[str, ...]
    or_to: str


Drawn = Post | Ephemeral | Upload | Deleted
DRAWN: TypeAdapter[Drawn] = TypeAdapter(Annotated[Drawn, Field(discriminator="type")])


def outbox_rows(outbox: Outbox, turn: Turn) -> Iterator[Executable]:
    for key, outgoing in turn.outgoing.items():
        yield outbox.adding(turn.thread, key, draw(outgoing, key, turn.settings).model_dump_json())
    for key, edit in turn.edits.items():
        yield outbox.redrawing(turn.thread, key, draw(edit, key, turn.settings).model_dump_json())
    for key, closing in turn.closings.items():
        data = Post(message=answered_message(closing.answered.session)).model_dump_json() if closing.answered else None
        yield outbox.closing(turn.thread, key, _text(closing.note), data)


def draw(it: Outgoing, key: str, settings: Settings) -> Drawn:
    match it:
        case Notice():
            message = notice(_text(it))
            if it.only_for:
                return Ephemeral(user=it.only_for, message=message, answers_click=it.wording.startswith("click."))
            return Post(message=message)
        case Questions():
            return Post(message=questions_message(it.session, key))
        case Proposal():
            return Post(message=outline_message(it.session, it.outline, key, overtaken=it.overtaken))
        case NoReport():
            return Post(message=nothing_found_message(it.session, it.gap, key))
        case Researching():
            return Post(message=progress_message(it.session, it.outline, key, queued=it.queued))
        case Paused():
            return Post(message=pause_message(it, key, settings), or_to=it.session.owner)
        case Confirmation():
            return Post(message=confirmation_message(it))
        case ReportAnswer():
            message = report_message(it.session, it.report, key, with_files=it.with_files)
            return Post(message=message, or_to=it.session.owner)
        case FollowUpAnswer():
            return Post(message=follow_up_message(it.session, it.asker, it.follow_up, key), or_to=it.asker)
        case CheckOffer():
            return Post(message=check_offer_message(it, key))
        case Checking():
            return Post(message=checking_message(it, key))
        case CheckAnswer():
            return Post(message=check_message(it, key), or_to=it.asker)
        case NoteList():
            return Post(message=notes_message(it))
        case WatchOffer():
            return Post(message=offer_message(it, key, settings.budget().visit))
        case WatchCard():
            return Post(message=card_message(it, settings.budget().visit))
        case WatchNotice():
            return Post(message=watch_notice(it), or_to=it.user)
        case ChangesFound():
            return Post(message=changes_message(it, key), or_to=it.user)
        case Files():
            return Upload(result=it.result, formats=it.formats, or_to=it.recipient)
        case _:
            assert_never(it)


def _text(it: Notice) -> str:
    values = {name: person(value.id) if isinstance(value, Person) else value for name, value in it.values.items()}
    return Words(it.language)(it.wording, **values)
