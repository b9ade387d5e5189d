"""A checked statement, and its citation, as mrkdwn."""

from bot.wording import Markup, Words, clip, escape, link
from bot.wording.notices import marks
from pipeline.report.render.fragment import link_to
from pipeline.report.wording import place_text
from pipeline.values.report import CitedSource, Statement
from pipeline.values.source import Passage


def statement_text(statement: Statement, words: Words) -> Markup:
    text: str = escape(statement.text, 2_000)
    if statement.lead:
        text = words("report.lead", lead=escape(statement.lead, 200), text=text)
    return Markup(" ".join([text, *map(words, marks(statement))]))


def citation(source: CitedSource, passage: Passage, language: str) -> Markup:
    internal = Words(language).plain("report.internal") if source.internal else ""
    label = " ".join(
        filter(None, [f"[{source.number}]", clip(source.site, 60), place_text(passage, language), internal])
    )
    exact = link(link_to(source, passage), label)
    return exact if exact.startswith("<") else link(source.url, label)
