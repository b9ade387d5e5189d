"""Joins glyphs into lines. Positions are in points, and count to the right and upwards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.sources.documents.parts import RAISED

MARKER = re.compile(
    r"[•◦▪●■‣·\ue000-\uf8ff] ?|[-–*] |\(?(\d{1,2}|[a-z])[.)] |\d{1,2}、|[一二三四五六七八九十]+、|（.{1,2}）"
)
"""What opens an item of a list."""
COLUMN_GAP = 0.7
"""In heights of a line. Spaces between words are narrower."""


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2


@dataclass(slots=True)
class Glyph:
    text: str
    box: Box
    type_size: float
    gap: str
    """The space or line break before it, if any."""


@dataclass
class Stretch:
    """Text with no wide gap in it: a whole line of prose, or one cell of a table."""

    text: str
    left: float
    right: float


@dataclass
class Line:
    stretches: list[Stretch]
    bottom: float
    height: float
    """That of its font's box, which says little about the size of another font."""
    type_size: float

    @property
    def text(self) -> str:
        return " ".join(stretch.text for stretch in self.stretches)

    @property
    def left(self) -> float:
        return self.stretches[0].left

    @property
    def right(self) -> float:
        return self.stretches[-1].right

    @property
    def is_one_glyph(self) -> bool:
        """The first glyph may be a bullet or a drop capital, so the line takes its size from the second."""
        return len(self.stretches) == len(self.stretches[0].text) == 1

    def goes_on_with(self, glyph: Glyph) -> bool:
        """PDFium breaks a line at raised and lowered text, and does not always break one between two cells."""
        box, distance = glyph.box, glyph.box.left - self.right
        if distance > COLUMN_GAP * self.height:
            return abs(box.centre[1] - self.bottom - self.height / 2) < self.height / 3
        is_level = self.bottom < box.centre[1] < self.bottom + self.height
        if glyph.gap == "\n":
            return is_level and distance > -self.height / 4
        return is_level or abs(distance) < self.height


def upright(box: Box, quarter_turns: int) -> Box:
    for _ in range(quarter_turns):
        box = Box(box.bottom, -box.right, box.top, -box.left)
    return box


def lines_of(glyphs: Iterable[Glyph]) -> list[Line]:
    lines: list[Line] = []
    for glyph in glyphs:
        if lines and (not glyph.gap or lines[-1].goes_on_with(glyph)):
            _extend(lines[-1], glyph)
        else:
            left, bottom, right, top = glyph.box
            lines.append(Line([Stretch(glyph.text, left, right)], bottom, top - bottom, glyph.type_size))
    return lines


def _extend(line: Line, glyph: Glyph) -> None:
    text, box, last = glyph.text, glyph.box, line.stretches[-1]
    distance, height = box.left - last.right, box.top - box.bottom
    if is_second := line.is_one_glyph:
        line.type_size = glyph.type_size
    if height < 0.85 * line.height and box.bottom > line.bottom + 0.2 * line.height:
        text = text.translate(RAISED)
    elif is_second:
        line.bottom, line.height = box.bottom, height
    if glyph.gap and distance > COLUMN_GAP * line.height:
        line.stretches.append(Stretch(text, box.left, box.right))
    else:
        spaced = glyph.gap == " " or (glyph.gap and distance > line.height / 10)
        last.text += f" {text}" if spaced else text
        last.right = max(last.right, box.right)
