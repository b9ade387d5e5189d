"""Rejoins a PDF's lines into paragraphs, headings and tables. A PDF records only where each glyph stands."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from pipeline.sources.documents.lines import Line, Stretch
from pipeline.sources.documents.tables import table_markdown

UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
"""Chinese and Japanese, which put no space between words."""
BULLET = re.compile("[•◦▪●■‣·–\ue000-\uf8ff] ?")
MARKER = re.compile(
    rf"{BULLET.pattern}|[-*] |\(?(\d{{1,2}}|[a-z])[.)] |\d{{1,2}}、|[一二三四五六七八九十]+、|（.{{1,2}}）"
)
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

    def markdown(self, lines: list[Line]) -> str:
        return "\n\n".join(self._blocks(lines))

    def _blocks(self, lines: list[Line]) -> Iterator[str]:
        at = 0
        while at < len(lines):
            if rows := _table_at(lines, at):
                yield table_markdown(rows)
                at += len(rows)
                continue
            first, text = lines[at], lines[at].text
            at += 1
            while at < len(lines) and _continues(lines, at) and not _table_at(lines, at):
                text = self._joined(text, lines[at].text)
                at += 1
            large = first.type_size > 1.15 * self._body_size
            if bullet := BULLET.match(text):
                yield f"- {text[bullet.end() :]}"
            elif large and len(text) <= LONGEST_HEADING and not text.endswith((".", "。")):
                yield f"## {text}"
            else:
                yield text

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


def _table_at(lines: list[Line], at: int) -> list[list[str]]:
    """The rows from here on whose cells stand under those of the first, if there are two or more."""
    columns = list(lines[at].stretches)
    if len(columns) < 2 or MARKER.fullmatch(f"{columns[0].text} "):
        return []
    # A header may leave the corner above the rows' labels empty.
    if at + 1 < len(lines) and (label := lines[at + 1].stretches[0]).right < columns[0].left:
        columns.insert(0, label)
    rows: list[list[str]] = []
    for line in lines[at:]:
        places = _places(line, columns)
        if not places or (rows and not 0 < lines[at + len(rows) - 1].bottom - line.bottom < 3 * line.height):
            break
        cells = {place: stretch.text for place, stretch in zip(places, line.stretches, strict=True)}
        rows.append([cells.get(column, "") for column in range(len(columns))])
    return rows if len(rows) > 1 else []


def _places(line: Line, columns: list[Stretch]) -> list[int]:
    """The column of each cell, or nothing if that is in doubt: a figure in the wrong column is worse than none."""
    under = [[at for at, column in enumerate(columns) if cell.overlaps(column)] for cell in line.stretches]
    # Numbers set to the right need not touch a heading set to the left.
    if len(under) == len(columns) and all(found in ([], [at]) for at, found in enumerate(under)) and any(under):
        return list(range(len(columns)))
    places = [found[0] for found in under if len(found) == 1]
    return places if len(set(places)) == len(under) > 1 else []
