"""Cuts that code makes in checked text: what is said twice, and what runs over a stated length."""

import re
from itertools import pairwise
from typing import TypeVar

from pipeline.report.length import TOLERANCE, size_of
from pipeline.report.tree import blocks_in, every_leaf, statements_in, without
from pipeline.values.report import (
    Block,
    Chapter,
    Entry,
    Formula,
    Listing,
    Paragraph,
    Quotation,
    Section,
    Statement,
    Summary,
)
from pipeline.values.source import Passage

Part = TypeVar("Part", Chapter, Summary)

_POINTS_AHEAD = re.compile(r"[:：]$|\b(?:below|following|as follows)\b|如下|以下|下面|下式|下列")


def without_repeats(
    chapters: list[Chapter], repeats: list[tuple[str, str]], passages: dict[str, Passage]
) -> list[Chapter]:
    """Less the `repeats`, which are a topic and a text each, and less any code or formula that was printed before."""
    cuts = [
        cut
        for chapter in chapters
        for each in statements_in(chapter.sections)
        if (chapter.topic, each.text) in repeats
        for cut in _with_its_item(each, chapter.sections)
    ]
    chapters = [_cut(chapter, cuts) for chapter in chapters]
    printed: set[str] = set()
    blocks = list(blocks_in(section for chapter in chapters for section in chapter.sections))
    for before, block in pairwise(blocks):
        if isinstance(block, Quotation | Formula):
            text = "".join((block.latex if isinstance(block, Formula) else passages[block.passage].text).split())
            if text in printed:
                lead_in = _last_entry(before)
                cuts += [block, *([lead_in] if lead_in and _POINTS_AHEAD.search(lead_in.text) else [])]
            printed.add(text)
    return [_cut(chapter, cuts) for chapter in chapters]


def size_of_report(summary: Summary, chapters: list[Chapter]) -> int:
    """Of its statements, cells included."""
    statements = (leaf for leaf in every_leaf(summary, chapters) if isinstance(leaf, Statement))
    return sum(size_of(f"{each.lead} {each.text}") for each in statements)


def within(size: int, summary: Summary, chapters: list[Chapter], keep: set[str]) -> tuple[Summary, list[Chapter]]:
    """Takes the last statement off the longest section until the report is near enough to `size`.

    Sections headed by one of `keep` stay whole, and so do tables and the first statement of every section.
    """
    while size_of_report(summary, chapters) > size * (1 + TOLERANCE / 2):
        sections = [*summary.sections, *(section for chapter in chapters for section in chapter.sections)]
        runs = [_running_text(section) for section in sections if section.heading not in keep]
        longest = max([summary.answer, *runs], key=lambda run: sum(size_of(each.text) for each in run[1:]))
        if len(longest) < 2:
            break
        cuts = _with_its_item(longest[-1], sections)
        answer = [each for each in summary.answer if each is not longest[-1]]
        summary = _cut(summary, cuts).model_copy(update={"answer": answer})
        chapters = [_cut(chapter, cuts) for chapter in chapters]
    return summary, chapters


def _cut(part: Part, cuts: list[Entry | Block]) -> Part:
    ids = set(map(id, cuts))
    return part.model_copy(update={"sections": without(part.sections, lambda each: id(each) in ids)})


def _running_text(section: Section) -> list[Statement]:
    blocks = [block for block in blocks_in([section]) if isinstance(block, Paragraph | Listing)]
    return statements_in([Section(blocks=list(blocks))])


def _with_its_item(statement: Statement, sections: list[Section]) -> list[Entry | Block]:
    pairs = pairwise(blocks_in(sections))
    items = [b for a, b in pairs if isinstance(b, Quotation | Formula) and _last_entry(a) is statement]
    return [statement, *items]


def _last_entry(block: Block) -> Statement | None:
    statements = statements_in([Section(blocks=[block])]) if isinstance(block, Paragraph | Listing) else []
    return statements[-1] if statements else None
