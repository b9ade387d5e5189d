"""The exact passages behind each line of an answer, and behind the summary's tables and formulas."""

from collections.abc import Iterator
from typing import assert_never

from bot.slack.blocks.elements import DIVIDER, SECTION_LIMIT, Block, context, plain, plain_section, section
from bot.slack.blocks.statements import citation, statement_text
from bot.wording import Markup, Words, escape
from pipeline.report.remarks import computation_lines
from pipeline.report.render.passage import as_plain_text
from pipeline.report.tree import blocks_in
from pipeline.values import report as tree
from pipeline.values.report import CitedSource, Report
from pipeline.values.source import Passage

MODAL_BLOCKS = 100
MODAL_CHARACTERS = 35_000
"""A modal may weigh 250 kB, and a Chinese character is six bytes of JSON."""


def evidence_modal(report: Report, language: str) -> Block:
    words = Words(language)
    blocks = [context(words("evidence.opening"))]
    caveat = [report.summary.caveat] if report.summary.caveat else []
    for number, statement in enumerate([*report.summary.answer, *caveat], 1):
        title = words("evidence.statement", number=number, text=statement_text(statement, words))
        blocks += [DIVIDER, section(title), *_passages(statement.passages, report, words)]
    for block in blocks_in(report.summary.sections):
        blocks += _evidence_of(block, report, words)
    return evidence_view(blocks, words)


def evidence_view(blocks: list[Block], words: Words) -> Block:
    fitting = blocks[: MODAL_BLOCKS - 1]
    while len(str(fitting)) > MODAL_CHARACTERS:
        fitting.pop()
    return {
        "type": "modal",
        "title": plain(words.plain("evidence.title"), 24),
        "close": plain(words.plain("button.close"), 24),
        "blocks": blocks if fitting == blocks else [*fitting, context(words("evidence.more"))],
    }


def _evidence_of(block: tree.Block, report: Report, words: Words) -> Iterator[Block]:
    match block:
        case tree.Table():
            yield DIVIDER
            for row in block.rows:
                for column, cell in zip(block.columns, row.cells, strict=False):
                    if isinstance(cell, tree.Statement):
                        place = {"row": escape(row.label, 200), "column": escape(column, 200)}
                        yield section(words("evidence.cell", **place, text=statement_text(cell, words)))
                        yield from _passages(cell.passages, report, words)
        case tree.Formula():
            yield from (DIVIDER, section(words("evidence.formula")), *_as_written(block.latex))
            yield from _passages([block.passage], report, words)
        case tree.Chart():
            pass  # Its points are the cells of the table before it.
        case tree.Paragraph() | tree.Listing() | tree.Quotation():
            pass  # They are only in the report, whose HTML file has their evidence.
        case _:
            assert_never(block)


def _passages(ids: list[str], report: Report, words: Words) -> list[Block]:
    sources = {source.id: source for source in report.sources}
    passages = (report.passages[id] for id in ids)
    return [block for it in passages for block in passage_blocks(sources[it.source], it, words)]


def passage_blocks(source: CitedSource, passage: Passage, words: Words) -> list[Block]:
    about = [
        citation(source, passage, words.language),
        escape(source.title, 150) if source.url or source.connection else "",
        str(source.published or ""),
        words("evidence.excerpt_only") if source.excerpt_only else "",
    ]
    heading = context(words("evidence.source", text=Markup(" · ".join(filter(None, about)))))
    blocks = [heading, *_as_written(words.plain("evidence.passage", text=as_plain_text(passage)))]
    if passage.computation:
        blocks += _as_written("\n".join([passage.computation.query, *computation_lines(passage, words.language)]))
    return blocks


def _as_written(text: str) -> list[Block]:
    step = SECTION_LIMIT // 2
    return [plain_section(text[at : at + step]) for at in range(0, len(text), step)]
