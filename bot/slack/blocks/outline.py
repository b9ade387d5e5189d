"""The outline under review, and the ways to change it."""

from bot.slack.blocks.elements import (
    DIVIDER,
    Block,
    Message,
    Target,
    actions,
    button,
    context,
    header,
    plain,
    section,
    sections,
)
from bot.wording import Words, escape
from bot.wording.notices import estimate_text, outline_terms
from pipeline.report.wording import gap_text
from pipeline.values.outline import Outline
from pipeline.values.report import Gap
from storage.session import Session

_ROOM = {"outline.deliverables": 2_000, "outline.notes": 2_800}


def outline_message(session: Session, outline: Outline, key: str, *, overtaken: bool = False) -> Message:
    """An `overtaken` version is already being revised, so its opening mentions nobody."""
    words, target = Words(session.language), Target(thread=session.thread, message=key)
    purpose = "edition" if outline.edition_of else "reissue" if session.reported_version else "opening"
    purpose = "update" if outline.visits else purpose
    opening = words.to(session.owner, f"outline.{'overtaken' if overtaken else purpose}", version=outline.version)
    changes = [section(words("outline.changes", text=outline.changes))] if outline.changes else []
    subtopics = [
        words(
            "outline.subtopic",
            number=number,
            topic=escape(subtopic.topic, 200),
            priority=words(f"priority.{subtopic.priority}"),
            explain=escape(subtopic.explain, 600),
        )
        for number, subtopic in enumerate(outline.sub_topics, 1)
    ]
    questions = [f"• {escape(question, 250)}" for question in outline.research_questions[:10]]
    research = [
        *sections([words("outline.questions"), *questions] if questions else []),
        DIVIDER,
        section(words("outline.subtopics")),
        *map(section, subtopics),
        DIVIDER,
    ]
    blocks = [
        section(opening),
        *changes,
        header(outline.main_topic),
        *([] if outline.edition_of else research),
        *sections(
            words(label, text=escape(text, _ROOM.get(label, 600)))
            for label, text in outline_terms(session, outline).items()
        ),
        section(escape(estimate_text(session))),
        actions(
            button("approve", words.plain("button.approve"), target, "primary"),
            button("revise", words.plain("button.revise"), target),
            button("stop", words.plain("button.stop"), target),
        ),
        context(words("outline.hint")),
    ]
    return Message(text=opening, blocks=blocks)


def nothing_found_message(session: Session, gap: Gap | None, key: str) -> Message:
    words, target = Words(session.language), Target(thread=session.thread, message=key)
    opening = words.to(session.owner, "nothing.opening")
    blocks = [
        section(opening),
        *sections([escape(gap_text(gap, session.language), 2_500)] if gap else []),
        actions(
            button("revise", words.plain("button.revise"), target, "primary"),
            button("stop", words.plain("button.stop"), target),
        ),
        context(words("nothing.hint")),
    ]
    return Message(text=opening, blocks=blocks)


def revise_modal(session: Session, target: Target) -> Block:
    words = Words(session.language)
    box = {
        "type": "plain_text_input",
        "action_id": "feedback",
        "multiline": True,
        "max_length": 3_000,
        "placeholder": plain(words.plain("revise.example"), 150),
    }
    label = plain(words.plain("revise.label"), 2_000)
    return {
        "type": "modal",
        "callback_id": "revise",
        "private_metadata": str(target),
        "title": plain(words.plain("revise.title"), 24),
        "submit": plain(words.plain("button.revise"), 24),
        "close": plain(words.plain("button.cancel"), 24),
        "blocks": [{"type": "input", "block_id": "feedback", "label": label, "element": box}],
    }
