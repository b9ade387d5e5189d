"""The blocks of a section, laid out: paragraphs, lists, tables, charts, formulas and quotations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from pipeline.report.render.document import BodyPart, Code, Equation, Grid, Items, Line, Picture, Prose, Span, text_of
from pipeline.report.render.drawing import draw, number_text
from pipeline.report.render.formulas import extent, parse
from pipeline.report.render.passage import shown
from pipeline.report.render.statements import Statements, Surroundings, is_analysis, is_example
from pipeline.report.render.text import one_line, printable, sentences, spans
from pipeline.report.wording import WORDING
from pipeline.values.report import (
    Block,
    Chart,
    Entry,
    Formula,
    Listing,
    Paragraph,
    Quotation,
    Report,
    Row,
    Section,
    Table,
)

_MOST_MARKED_COLUMNS = 2
_WIDEST = 3
"""Columns of prose that a page holds with ease."""
_LONG_FORMULA, _WIDEST_FORMULA = 65, 170
"""In letters. A longer formula must shrink to fit a page, and a wider one would be too small to read."""


class Blocks:
    def __init__(self, report: Report, statements: Statements) -> None:
        self._report = report
        self._statements = statements

    def of(self, section: Section, *, is_advice: bool) -> Iterator[BodyPart]:
        around = Surroundings(analysis_known=is_advice)
        blocks = list(filter(is_filled, section.blocks))
        for at, block in enumerate(blocks):
            match block:
                case Paragraph():
                    yield Prose(self._statements.line(block.entries, around))
                case Listing():
                    yield from self._listing(block, around, numbered=section.role == "insights")
                case Table():
                    is_charted = any(isinstance(following, Chart) for following in blocks[at + 1 : at + 2])
                    table = block.model_copy(update={"caption": ""}) if block.caption == section.heading else block
                    yield from self._table(table if table.corner or is_charted else _narrower(table), around)
                case Chart():
                    yield from self._chart(block)
                case Formula():
                    yield _formula(block.latex)
                    yield self._attribution(block.passage)
                case Quotation():
                    yield shown(self._report.passages[block.passage])
                    yield self._attribution(block.passage)
                case _:
                    assert_never(block)
            around = replace(around, example_known=isinstance(block, Paragraph) and is_example(block.entries[-1]))

    def _listing(self, listing: Listing, around: Surroundings, *, numbered: bool) -> Iterator[BodyPart]:
        items = [item for item in listing.items if item]
        entries = [entry for item in items for entry in item]
        if len(items) > 1 and all(map(is_example, entries)) and not around.example_known:
            yield Prose([Span(self._say("mark.example"), strong=True)], "label")
            around = replace(around, example_known=True)
        is_noted = len(items) > 2 and all(map(is_analysis, entries)) and not around.analysis_known
        lines = []
        for item in items:
            lines.append(self._statements.line(item, replace(around, analysis_known=around.analysis_known or is_noted)))
            around = replace(around, example_known=is_example(item[-1]))
        yield Items(lines, listing.ordered or numbered)
        if is_noted:
            yield Prose([Span(self._say("meaning.list"))], "note")

    def _table(self, table: Table, around: Surroundings) -> Iterator[BodyPart]:
        written = [cell for row in table.rows for cell in row.cells if cell.type == "statement"]
        all_examples = bool(written) and all(map(is_example, written))
        columns = enumerate(zip(*(row.cells for row in table.rows), strict=False))
        reasoned = [at for at, cells in columns if any(map(is_analysis, cells)) and not around.analysis_known]
        noted = [self._say("meaning.table")] if len(reasoned) > _MOST_MARKED_COLUMNS else []
        caption = one_line(table.caption)
        if all_examples and not around.example_known:
            caption = self._say("mark.example_of", lead=caption) if caption else self._say("mark.example")
        around = Surroundings(in_cell=True, analysis_known=True, example_known=all_examples)
        if caption:
            yield Prose(list(spans(caption, strong=True)), "caption")
        header: list[Line] = [list(spans(column)) for column in table.columns]
        for at in [] if noted else reasoned:
            header[at].append(self._statements.analysis_mark())
        rows: list[list[Line]] = [
            [list(spans(row.label, strong=True)), *(self._statements.line([c], around) for c in row.cells)]
            for row in table.rows
        ]
        grid = Grid.padded([[list(spans(table.corner)), *header], *rows])
        yield replace(grid, has_row_labels=True)
        if notes := [*noted, *self._statements.explain("missing")]:
            yield Prose([Span(sentences(notes))], "note")

    def _chart(self, chart: Chart) -> Iterator[Picture]:
        if (svg := draw(chart)) is None:
            return
        title, unit = one_line(chart.title), one_line(chart.unit)
        caption = spans(
            self._say("chart.title", title=title, unit=unit) if title and unit else title or unit, strong=True
        )
        described = []
        for series in chart.series:
            pairs = zip(chart.labels, series.values, strict=False)
            points = [f"{label} {number_text(value)}" for label, value in pairs if value is not None]
            described.append(self._say("chart.series", name=series.name, points=self._say("comma").join(points)))
        description = self._say(
            "chart.description",
            kind=self._say(f"chart.{chart.kind}"),
            title=text_of(caption),
            points=self._say("citation.between").join(described),
        )
        citation: Line = [self._statements.attribution(chart.passages)] if chart.passages else []
        yield Picture(caption, svg, one_line(description), citation)

    def _attribution(self, key: str) -> Prose:
        return Prose([self._statements.attribution([key])], "note")

    def _say(self, key: str, **values: object) -> str:
        return WORDING.text(key, self._report.language, **values)


def is_filled(block: Block) -> bool:
    match block:
        case Paragraph():
            return bool(block.entries)
        case Listing():
            return any(block.items)
        case Table():
            return bool(block.rows)
        case Chart():
            return any(value is not None for series in block.series for value in series.values)
        case Formula():
            return bool(one_line(block.latex))
        case Quotation():
            return True
        case _:
            assert_never(block)


def _narrower(table: Table) -> Table:
    """Turned, if it is wide and has fewer rows than columns."""
    if len(table.columns) <= max(len(table.rows), _WIDEST):
        return table
    turned: Sequence[Sequence[Entry]] = list(zip(*(row.cells for row in table.rows), strict=True))
    rows = [Row(label=label, cells=list(cells)) for label, cells in zip(table.columns, turned, strict=True)]
    return Table(columns=[row.label for row in table.rows], rows=rows, caption=table.caption)


def _formula(latex: str) -> Equation | Code:
    math = parse(one_line(latex), display=True)
    if math is None or extent(math) > _WIDEST_FORMULA:
        return Code(printable(latex).strip(), "latex")
    return Equation(one_line(latex), math, is_long=extent(math) > _LONG_FORMULA)
