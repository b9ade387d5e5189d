"""A report as the tools return it."""

from collections.abc import Iterator

from bot.mcp import results
from bot.wording import Words
from bot.wording.notices import shortfalls
from pipeline.report.tree import every_leaf, statements_in
from pipeline.report.wording import WORDING, gap_text, left_out_text
from pipeline.values.report import CitedSource, Formula, Gap, Quotation, Report, Section, Statement, Table
from pipeline.values.source import Passage


def report_result(report: Report, words: Words) -> results.Report:
    summary, sources = report.summary, {source.id: source for source in report.sources}
    chapters = [(WORDING.text("heading.summary", report.language), summary.sections)]
    chapters += [(chapter.topic, chapter.sections) for chapter in report.chapters]
    return results.Report(
        title=report.title,
        answer=[_statement(statement) for statement in summary.answer],
        caveat=_statement(summary.caveat) if summary.caveat else None,
        sections=[each for topic, sections in chapters for each in _sections(sections, [topic], report.language)],
        limits=_limits(report, words),
        passages={id: passage_result(passage, sources[passage.source]) for id, passage in report.passages.items()},
    )


def passage_result(passage: Passage, source: CitedSource) -> results.Passage:
    context = "\n".join(filter(None, [" > ".join(passage.headings), passage.lead_in, passage.header]))
    return results.Passage(
        text=passage.text, context=context, url=source.url, title=source.title, published=source.published
    )


def _sections(sections: list[Section], above: list[str], language: str) -> Iterator[results.Section]:
    for section in sections:
        headings = [*above, section.heading or WORDING.text(f"heading.{section.role}", language)]
        statements, quoted = [], []
        for block in section.blocks:
            if isinstance(block, Table):
                statements += _cells(block)
            elif isinstance(block, Quotation | Formula):
                quoted.append(block.passage)
            else:
                statements += map(_statement, statements_in([Section(blocks=[block])]))
        if statements or quoted:
            yield results.Section(headings=headings, statements=statements, quoted=quoted)
        yield from _sections(section.subsections, headings, language)


def _cells(table: Table) -> list[results.Statement]:
    return [
        _statement(cell, [row.label, column])
        for row in table.rows
        for column, cell in zip(table.columns, row.cells, strict=True)
        if isinstance(cell, Statement)
    ]


def _statement(statement: Statement, cell: list[str] | None = None) -> results.Statement:
    marks = {"analysis": statement.inference, "disputed": statement.disputed, "example": statement.example}
    return results.Statement.model_validate(
        {
            "text": f"{statement.lead}: {statement.text}" if statement.lead else statement.text,
            "passages": statement.passages,
            "marks": [mark for mark, applies in marks.items() if applies],
            "cell": cell,
        }
    )


def _limits(report: Report, words: Words) -> list[str]:
    language = report.language
    gaps = [leaf for leaf in every_leaf(report.summary, report.chapters) if isinstance(leaf, Gap) and leaf.subject]
    gaps += [*report.unanswered, *report.open_questions]
    limits = [
        *shortfalls(report.model_copy(update={"unanswered": [], "left_out": []}), words),
        *(gap_text(gap.model_copy(update={"searched": []}), language) for gap in gaps),
        *(left_out_text(each, language) for each in report.left_out),
        *(WORDING.text("limits.dropped", language, title=page.title or page.url) for page in report.dropped),
        *(words.plain("mcp.assumed", text=assumption) for assumption in report.assumptions),
    ]
    return list(dict.fromkeys(limits))
