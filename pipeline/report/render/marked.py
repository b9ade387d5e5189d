"""A checked text, with a mark after each sentence. A mark has a sign and a word besides its colour."""

from collections.abc import Iterator
from itertools import groupby

from pipeline.report.check_wording import CHECK_WORDING
from pipeline.report.render.document import BodyPart, Code, Grid, Heading, Items, Line, Prose, Span
from pipeline.report.render.statements import Statements
from pipeline.report.render.text import one_line, printable, spans
from pipeline.sources.blocks import marker_of
from pipeline.sources.sentences import cells_of
from pipeline.values.check import Check, CheckedSentence, Result

_DEEPEST = 4
_NO_BREAK = "\xa0"
"""A mark at the start of a line would seem to be the next sentence's."""
_BULLETS = tuple("-*+–•◦▪·●")


class MarkedText:
    def __init__(self, check: Check, statements: Statements) -> None:
        self._check = check
        self._statements = statements
        claiming = (sentence for sentence in check.sentences if sentence.claims)
        self.numbers = {sentence.start: number for number, sentence in enumerate(claiming, 1)}
        """By where each starts. A sentence with no claim has no evidence to lead to, and so no number."""

    def parts(self) -> Iterator[BodyPart]:
        blocks = [list(block) for _, block in groupby(self._check.sentences, lambda sentence: sentence.block)]
        for kind, run in groupby(blocks, _kind):
            if kind == "table":
                yield from self._tables([block[0] for block in run])
            elif kind == "bullets":
                yield Items([self._line(block) for block in run])
            else:
                yield from (part for block in run for part in self._block(block))

    def marks(self, sentence: CheckedSentence) -> list[Span]:
        own = self.mark(sentence.result, self.numbers.get(sentence.start))
        return [own, Span(_NO_BREAK), Span(self._say("mark.miscited"), "contradicted")] if sentence.miscited else [own]

    def mark(self, result: Result, number: int | None = None) -> Span:
        return Span(self._say(f"mark.{result}") + (f" #{number}" if number else ""), result)

    def _block(self, block: list[CheckedSentence]) -> Iterator[BodyPart]:
        first = block[0]
        marker = marker_of(first.text, first.form)
        if first.form == "heading":
            level = min(max(marker.count("#"), 1) + 1, _DEEPEST)
            yield Heading(level, [*spans(first.plain), Span(" "), *self.marks(first)])
        elif first.form == "code":
            yield Code(printable(first.plain), "")
            yield Prose([self.mark(first.result), Span(f" {self._say('code')}")], "note")
        elif first.form == "item":
            # It keeps its own number, which the text may refer to.
            yield Prose([Span(f"{one_line(marker)} "), *self._line(block)])
        else:
            yield Prose(self._line(block), "quote" if first.form == "quotation" else "body")

    def _tables(self, lines: list[CheckedSentence]) -> Iterator[Grid]:
        """The marks stand in a first column of their own. A row above a rule is a header, and so begins a table."""
        tables: list[list[list[Line]]] = []
        for row, below in zip(lines, [*lines[1:], None], strict=True):
            if row.form == "row":
                if not tables or (below and below.form == "rule" and "|" in below.text):
                    tables.append([])
                cells: list[Line] = [list(spans(cell)) for cell in cells_of(row.text)]
                tables[-1].append([self._cited(self.marks(row), row), *cells])
        yield from map(Grid.padded, tables)

    def _line(self, block: list[CheckedSentence]) -> Line:
        marked = (self._cited([*spans(each.plain), Span(_NO_BREAK), *self.marks(each)], each) for each in block)
        return [piece for line in marked for piece in (Span(" "), *line)][1:]

    def _cited(self, words: list[Span], sentence: CheckedSentence) -> Line:
        keys = [each.passage.id for each in sentence.evidence]
        return [self._statements.with_numbers(words, keys)] if keys else list(words)

    def _say(self, key: str) -> str:
        return CHECK_WORDING.text(key, self._check.language)


def _kind(block: list[CheckedSentence]) -> str:
    first = block[0]
    if first.form in ("row", "rule"):
        return "table"
    return "bullets" if first.form == "item" and first.text.startswith(_BULLETS) else "other"
