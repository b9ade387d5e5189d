"""The answer in the thread. All that it says of the subject is checked statements."""

from collections.abc import Iterator

from bot.slack.blocks.elements import (
    SECTION_LIMIT,
    Block,
    Message,
    Target,
    actions,
    button,
    context,
    header,
    option,
    plain,
    section,
    sections,
)
from bot.slack.blocks.feedback import feedback_block
from bot.slack.blocks.statements import citation, statement_text
from bot.slack.blocks.table import table_blocks
from bot.wording import Markup, Words, escape, person, width
from bot.wording.notices import follow_up_opening, follow_up_shortfalls, shortfalls
from pipeline.report.wording import counts_text, usage_text
from pipeline.values.follow_up import FollowUp
from pipeline.values.report import Report, Statement
from storage.session import Session

ANSWER_LIMIT = 6_000
ANSWER_LINES = 20
DOWNLOADS = ("pdf", "html", "docx", "md", "json")


def report_message(session: Session, report: Report, key: str, *, with_files: bool) -> Message:
    words = Words(session.language)
    opening = words.to(session.owner, "report.ready" if with_files else "report.answer")
    title = [header(report.title)] if with_files else []
    return Message(text=opening, blocks=[section(opening), *title, *_body(session, report, key)])


def follow_up_message(session: Session, asker: str, follow_up: FollowUp, key: str) -> Message:
    words = Words(session.language)
    opening = words(follow_up_opening(follow_up), user=person(asker))
    blocks = [section(opening)]
    if follow_up.searched:
        blocks.append(context(words("follow_up.queries", text=" · ".join(follow_up.searched))))
    blocks += sections(escape(text, 300) for text in follow_up_shortfalls(follow_up, words))
    if follow_up.report:
        blocks += _body(session, follow_up.report, key)
    return Message(text=opening, blocks=blocks)


def _body(session: Session, report: Report, key: str) -> list[Block]:
    words, target = Words(session.language), Target(thread=session.thread, message=key)
    blocks = [section(line) for line in _answer(report, words)]
    if report.summary.caveat:
        blocks.append(section(words("report.caveat", text=_cited(report.summary.caveat, report, words))))
    blocks += table_blocks(report, words)
    blocks += sections(escape(text, 300) for text in shortfalls(report, words))
    accounts = [counts_text(report.counts, session.language), usage_text(report.usage, session.language)]
    return [
        *blocks,
        context("\n".join(map(escape, accounts))),
        *answer_controls(target, words),
        context(words("report.hint", session=session.id)),
    ]


def answer_controls(target: Target, words: Words, record: str = "format.json") -> list[Block]:
    """`record` is the key of the JSON file's label."""
    labels = {it: words.plain(record if it == "json" else f"format.{it}") for it in DOWNLOADS}
    options = [option(labels[it], target.model_copy(update={"choice": it})) for it in DOWNLOADS]
    menu = {
        "type": "static_select",
        "action_id": "download",
        "placeholder": plain(words.plain("button.download"), 150),
        "options": options,
    }
    return [actions(button("evidence", words.plain("button.evidence"), target), menu), feedback_block(target, words)]


def _answer(report: Report, words: Words) -> Iterator[str]:
    if not report.summary.answer:
        yield words("report.no_short_answer")
    room = ANSWER_LIMIT
    for at, statement in enumerate(report.summary.answer):
        line = _cited(statement, report, words)
        if (room := room - width(line)) < 0 or at == ANSWER_LINES:
            yield words("report.more")
            return
        yield line


def _cited(statement: Statement, report: Report, words: Words) -> Markup:
    line: str = statement_text(statement, words)
    passages = {passage.source: passage for id in reversed(statement.passages) for passage in [report.passages[id]]}
    for source in report.sources:
        if source.id in passages:
            cited = f"{line} {citation(source, passages[source.id], words.language)}"
            line = cited if width(cited) < SECTION_LIMIT - 200 else f"{line} [{source.number}]"
    return Markup(line)
