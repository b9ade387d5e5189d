"""The exact passages behind each line of an answer."""

from bot.slack.blocks.elements import DIVIDER, SECTION_LIMIT, Block, context, plain, section
from bot.slack.blocks.report import citation, statement_text
from bot.wording import Markup, Words, escape
from pipeline.report.render.passage import as_plain_text
from pipeline.values.report import Report, Statement

MODAL_BLOCKS = 100
MODAL_CHARACTERS = 35_000
"""A modal may weigh 250 kB, and a Chinese character is six bytes of JSON."""


def evidence_modal(report: Report, language: str) -> Block:
    words = Words(language)
    blocks = [context(words("evidence.opening"))]
    caveat = [report.summary.caveat] if report.summary.caveat else []
    for number, statement in enumerate([*report.summary.answer, *caveat], 1):
        blocks += _evidence(number, statement, report, words)
    fitting = blocks[: MODAL_BLOCKS - 1]
    while len(str(fitting)) > MODAL_CHARACTERS:
        fitting.pop()
    return {
        "type": "modal",
        "title": plain(words.plain("evidence.title"), 24),
        "close": plain(words.plain("button.close"), 24),
        "blocks": blocks if fitting == blocks else [*fitting, context(words("evidence.more"))],
    }


def _evidence(number: int, statement: Statement, report: Report, words: Words) -> list[Block]:
    sources = {source.id: source for source in report.sources}
    blocks = [DIVIDER, section(words("evidence.statement", number=number, text=statement_text(statement, words)))]
    for passage in (report.passages[id] for id in statement.passages):
        source = sources[passage.source]
        about = [
            citation(source, passage, words.language),
            escape(source.title, 150) if source.url else "",
            str(source.published or ""),
            words("evidence.excerpt_only") if source.excerpt_only else "",
        ]
        blocks.append(context(words("evidence.source", text=Markup(" · ".join(filter(None, about))))))
        # Plain text, since mrkdwn would take the passage's own asterisks and underscores for emphasis.
        text = words.plain("evidence.passage", text=as_plain_text(passage))
        step = SECTION_LIMIT // 2
        blocks += [
            {"type": "section", "text": plain(text[at : at + step], SECTION_LIMIT)} for at in range(0, len(text), step)
        ]
    return blocks
