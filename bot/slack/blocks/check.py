"""A check in the thread: its offer, its progress, what it found, and the passages behind that."""

from collections.abc import Iterator

from bot.conversation.outgoing import CheckAnswer, Checking, CheckOffer
from bot.slack.blocks.elements import (
    DIVIDER,
    Block,
    Message,
    Target,
    actions,
    button,
    context,
    plain_section,
    section,
    sections,
)
from bot.slack.blocks.evidence import evidence_view, passage_blocks
from bot.slack.blocks.progress import spent_blocks, stage_line
from bot.slack.blocks.report import answer_controls
from bot.slack.blocks.statements import citation
from bot.wording import Markup, Words, escape
from bot.wording.checks import (
    SHOWN,
    counts_line,
    deciding_evidence,
    offer_lines,
    opening_of,
    reason_of,
    remarks,
    title_of,
)
from bot.work.progress import JobProgress
from pipeline.report.wording import usage_text
from pipeline.values.check import CHECK, Check, Problem

_QUOTED = 400


def check_offer_message(offer: CheckOffer, key: str) -> Message:
    words, target = Words(offer.session.language), Target(thread=offer.session.thread, message=key)
    opening = words.to(offer.check.user, "check.offer")
    blocks = [
        section(opening),
        plain_section(words.plain("check.quoted", text=opening_of(offer.check, 200)), 1_000),
        *sections(escape(line, 1_500) for line in offer_lines(offer.check, offer.sources, words)),
        actions(
            button("check", words.plain("button.check"), target, "primary"),
            button("stop", words.plain("button.cancel"), target),
        ),
        context(words("check.offer_hint" if offer.check.web else "check.offer_hint_no_web")),
    ]
    return Message(text=opening, blocks=blocks)


def checking_message(checking: Checking, key: str, job: JobProgress | None = None) -> Message:
    session, job = checking.session, job or JobProgress()
    words, target = Words(session.language), Target(thread=session.thread, message=key)
    hint = "check.progress_hint" if checking.check.web else "check.progress_hint_no_web"
    blocks = [
        section(stage_line(title_of(checking.check, words), job.parts.get(CHECK), words)),
        *spent_blocks(job, words),
        actions(button("stop", words.plain("button.stop"), target, "danger")),
        context(words("progress.queued_hint" if checking.queued else hint)),
    ]
    return Message(text=words("check.notification"), blocks=blocks)


def check_message(answer: CheckAnswer, key: str) -> Message:
    session, check = answer.session, answer.check
    words, target = Words(session.language), Target(thread=session.thread, message=key)
    opening = words.to(answer.asker, "check.ready", count=sum(check.counts.values()))
    blocks = [
        section(f"{opening}\n{escape(counts_line(check, words))}"),
        *(section("\n".join(_problem_lines(problem, words))) for problem in check.worst[:SHOWN]),
        *sections(escape(remark, 300) for remark in remarks(check, words)),
        context(escape(usage_text(check.usage, session.language))),
        *answer_controls(target, words, record="format.check_json"),
        context(words("check.hint", session=session.id)),
    ]
    return Message(text=opening, blocks=blocks)


def check_evidence_modal(check: Check, language: str) -> Block:
    """The sentences with a problem come first, since the modal may not hold them all."""
    words = Words(language)
    blocks = [context(words("check.evidence_opening"))]
    shown = [(it.kind, it.sentence, deciding_evidence(it)) for it in check.worst]
    supported = [
        ("supported", it, it.evidence) for it in check.sentences if it.result == "supported" and not it.miscited
    ]
    for kind, sentence, evidence in [*shown, *supported]:
        blocks += [DIVIDER, section(_sentence_line(kind, sentence.plain, words))]
        blocks += (block for it in evidence for block in passage_blocks(it.source, it.passage, words))
    return evidence_view(blocks, words)


def _sentence_line(kind: str, text: str, words: Words) -> Markup:
    return words("check.sentence", result=words(f"check.kind.{kind}"), text=escape(text, _QUOTED))


def _problem_lines(problem: Problem, words: Words) -> Iterator[str]:
    yield _sentence_line(problem.kind, problem.sentence.plain, words)
    cited = (citation(it.source, it.passage, words.language) for it in deciding_evidence(problem)[:1])
    yield " ".join(["↳", escape(reason_of(problem, words), 600), *cited])
