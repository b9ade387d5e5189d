"""The App Home tab: a short how-to, and the viewer's own watches and sessions."""

from collections.abc import Callable, Sequence

from bot.conversation.checks import is_offered
from bot.slack.blocks.elements import DIVIDER, Block, context, header, section
from bot.wording import Markup, Words, escape, link
from bot.wording.watches import moment_text, schedule_text
from pipeline.report.wording import usage_text
from storage.session import Session, Thread
from storage.sessions import Listed

LISTED = 30


def home_view(sessions: list[Listed], address_of: Callable[[Thread], str], watched: Sequence[Session] = ()) -> Block:
    """It is in the language of the viewer's latest session."""
    words = Words(sessions[0].session.language if sessions else "en")
    blocks = [header("Footnote"), section(words("help")), DIVIDER]
    if watched:
        blocks.append(header(words.plain("home.watches")))
        blocks += [_watch(session, address_of(session.thread), words) for session in watched[:LISTED]]
    if watched[LISTED:]:
        blocks.append(context(words("home.more_watches", number=len(watched) - LISTED)))
    blocks.append(header(words.plain("home.title")))
    for listed in sessions:
        session = listed.session
        about = [
            words(f"state.{_state(session)}"),
            str(listed.started.date()),
            escape(usage_text(listed.usage, words.language)),
            link(address_of(session.thread), words.plain("home.open")),
        ]
        question = escape(session.request.question, 200)
        blocks.append(section(words("home.session", question=question, about=Markup(" · ".join(about)))))
    if not sessions:
        blocks.append(context(words("home.empty")))
    return {"type": "home", "blocks": blocks}


def _watch(session: Session, address: str, words: Words) -> Block:
    assert session.watch and session.watch.due
    schedule = session.watch.terms.schedule
    about = [
        escape(schedule_text(schedule, words)),
        words("home.next_run", text=moment_text(session.watch.due, schedule, words)),
        link(address, words.plain("home.open")),
    ]
    question = escape(session.request.question, 200)
    return section(words("home.session", question=question, about=Markup(" · ".join(about))))


def _state(session: Session) -> str:
    if session.found_nothing:
        return "found_nothing"
    if is_offered(session):
        return "reviewing"
    return "not_checked" if session.status == "done" and not session.latest_result else session.status
