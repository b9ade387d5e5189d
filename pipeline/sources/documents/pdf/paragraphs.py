"""Rejoins a PDF's lines into paragraphs, headings and tables."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise

from pipeline.sources.documents.parts import Block, Heading
from pipeline.sources.documents.pdf.columns import table_at
from pipeline.sources.documents.pdf.grids import Grid
from pipeline.sources.documents.pdf.lines import MARKER, Line
from pipeline.sources.documents.tables import table_blocks

UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
"""Chinese and Japanese, which put no space between words."""
SYMBOL_BULLET = re.compile("^[\ue000-\uf8ff] ?")
"""Word takes its bullets from a symbol font, whose characters show nothing in any other."""
WORD = re.compile(r"[^\W\d_]+")
BROKEN_WORD = re.compile(r"\b\w+-\n\w+")
SENTENCE_ENDS = tuple(".!?:。！？：")
LONGEST_HEADING = 120


class Reflow:
    """Knows the whole document's usual type size and its words, by which each page is judged."""

    def __init__(self, lines: list[Line]) -> None:
        sizes: Counter[int] = Counter()
        for line in lines:
            sizes[round(line.type_size)] += len(line.text)
        self._body_size = max(sizes, key=sizes.__getitem__, default=0)
        text = "\n".join(line.text for line in lines).lower()
        self._words = set(WORD.findall(BROKEN_WORD.sub(" ", text)))

    def blocks(self, content: Grid | list[Line]) -> Iterable[Block]:
        if isinstance(content, Grid):
            return self._table([[line.text for line in cell] for cell in row] for row in content.rows)
        return self._blocks(content)

    def _blocks(self, lines: list[Line]) -> Iterator[Block]:
        at = 0
        while at < len(lines):
            if table := table_at(lines, at):
                rows, at = table
                yield from self._table(rows)
                continue
            first, text = lines[at], lines[at].text
            at += 1
            while at < len(lines) and _continues(lines, at) and not table_at(lines, at):
                text = self._joined(text, lines[at].text)
                at += 1
            text = SYMBOL_BULLET.sub("• ", text)
            large = first.type_size > 1.15 * self._body_size
            is_heading = large and len(text) <= LONGEST_HEADING and text[:1] != "•" and not text.endswith((".", "。"))
            yield Heading(text, 2) if is_heading else text

    def _table(self, rows: Iterable[list[list[str]]]) -> Iterable[Block]:
        return table_blocks([[reduce(self._joined, cell) if cell else "" for cell in row] for row in rows])

    def _joined(self, text: str, line: str) -> str:
        if UNSPACED.match(text[-1:]) or UNSPACED.match(line):
            return text + line
        if not re.fullmatch(r"\w[-–/]", text[-2:]):
            return f"{text} {line}"
        before, after = re.search(r"([^\W\d_]+)-$", text[-50:]), WORD.match(line)
        if before and after and after[0].islower() and self._is_one_word(before[1].lower(), after[0]):
            return text[:-1] + line
        return text + line

    def _is_one_word(self, before: str, after: str) -> bool:
        """A syllable occurs only at its break, while a half of a compound is apt to occur elsewhere too."""
        return before + after in self._words or not {before, after} <= self._words


def _continues(lines: list[Line], at: int) -> bool:
    """Whether this line goes on with the one before, which then ended only for lack of room."""
    before, line = lines[at - 1], lines[at]
    height, drop = before.height, before.bottom - line.bottom
    resized = abs(line.type_size - before.type_size) > 0.15 * before.type_size
    if MARKER.match(line.text) or resized or before.right - before.left < 8 * height:
        return False
    if drop < 0:
        return line.left > before.right and not before.text.endswith(SENTENCE_ENDS)
    near = lines[max(at - 4, 0) : at + 3]
    margin = max(other.right for other in near if abs(other.left - before.left) <= 4 * height)
    first_word = 2 if UNSPACED.match(line.text) else len(line.text.partition(" ")[0]) + 2
    needed = first_word * (line.right - line.left) / max(len(line.text), 1)
    if before.right + needed + height < margin:
        return False
    if not before.text.endswith(SENTENCE_ENDS):
        return drop < 2.5 * height
    drops = [upper.bottom - lower.bottom for upper, lower in pairwise(near)]
    closest = min((each for each in drops if each > height / 2), default=0)
    return drop < min(1.15 * closest, 2.5 * height) and line.left < before.left + height
