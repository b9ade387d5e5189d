"""The first message of a session."""

import uuid
from datetime import UTC, datetime

from bot.conversation.events import Said
from bot.conversation.limits import refuse_if_too_much
from bot.conversation.phrases import language_of, phrase_of, without_quick
from bot.conversation.turn import Turn
from pipeline.values.brief import Request
from storage.session import Session


def open_session(turn: Turn, said: Said) -> None:
    language = language_of(said.text)
    if not said.addressed or refuse_if_too_much(turn, said, language):
        return
    question, quick = without_quick(said.text)
    phrase = phrase_of(question)
    if phrase in ("help", "chatter"):
        turn.say("help", language)
    elif phrase:
        turn.say("no_session", language)
    elif turn.started_this_hour.get(said.user, 0) >= turn.settings.sessions_per_hour:
        turn.say("limit.sessions", language, limit=turn.settings.sessions_per_hour)
    else:
        turn.begin(
            Session(
                id=uuid.uuid4().hex[:10],
                thread=turn.thread,
                origin=turn.origin,
                asked_at=said.ts,
                requester=said.user,
                from_app=said.from_app,
                language=language,
                request=Request(question=question, asked_on=datetime.now(UTC).date(), length=said.length),
                quick=quick,
                state="outlining" if quick else "clarifying",
                attachments=said.attachments,
            )
        )
