"""A line of a PDF. Positions are in points, from the page's lower left corner."""

from dataclasses import dataclass


@dataclass
class Stretch:
    """Text with no wide gap in it: a whole line of prose, or one cell of a table."""

    text: str
    left: float
    right: float

    def overlaps(self, other: "Stretch") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass
class Line:
    stretches: list[Stretch]
    bottom: float
    height: float
    """That of its font's box, which says little about the size of another font."""
    type_size: float

    @property
    def text(self) -> str:
        # PDFium gives a character beyond U+FFFF as two halves.
        halves = " ".join(stretch.text for stretch in self.stretches)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")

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

    def goes_on_at(self, left: float, bottom: float, top: float) -> bool:
        level = self.bottom < (bottom + top) / 2 < self.bottom + self.height
        return level and left > self.right - self.height / 4
