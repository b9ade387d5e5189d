"""The order in which a person reads a slide. The file has its shapes in the order in which they were drawn."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from pptx.shapes.base import BaseShape


class Extent(NamedTuple):
    start: int
    end: int


class Cut(NamedTuple):
    gap: int
    before: list[int]
    after: list[int]


def in_reading_order(shapes: Sequence[BaseShape]) -> Iterator[int]:
    """The shapes' indexes. Cutting at the widest gap, again and again, keeps a figure with the label nearest to it."""
    down = [Extent(it.top or 0, (it.top or 0) + (it.height or 0)) for it in shapes]
    across = [Extent(it.left or 0, (it.left or 0) + (it.width or 0)) for it in shapes]
    pending = [list(range(len(shapes)))]
    while pending:
        if len(group := pending.pop()) < 2:
            yield from group
        else:
            cut = max(_widest(group, down), _widest(group, across), key=lambda cut: cut.gap)
            pending += [cut.after, cut.before]


def _widest(group: list[int], extents: list[Extent]) -> Cut:
    """Where all the shapes overlap, the widest gap is the least overlap."""
    ordered = sorted(group, key=lambda at: extents[at].start)
    reached = accumulate((extents[at].end for at in ordered), max)
    gaps = [extents[at].start - end for at, end in zip(ordered[1:], reached, strict=False)]
    first = gaps.index(max(gaps)) + 1
    return Cut(max(gaps), ordered[:first], ordered[first:])
