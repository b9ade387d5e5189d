"""Cuts that code makes in checked text: what is said twice, and what runs over a stated length."""

from collections import Counter
from itertools import pairwise
from typing import TypeVar

from pipeline.report.length import TOLERANCE, size_of
from pipeline.report.references import announces, may_point_ahead
from pipeline.report.tree import blocks_in, every_leaf, running_text, without
from pipeline.values.report import (
    Block,
    Chapter,
    Entry,
    Formula,
    Quotation,
    Section,
    Statement,
    Summary,
)
from pipeline.values.source import Passage

Part = TypeVar("Part", Chapter, Summary)


def without_repeats(
    chapters: list[Chapter], repeats: list[tuple[str, str]], passages: dict[str, Passage]
) -> list[Chapter]:
    """Less the `repeats`, which are a topic and a text each, and less any code or formula that was printed before."""
    cuts = [
        cut
        for chapter in chapters
        for each in _repeated(chapter, [text for topic, text in repeats if topic == chapter.topic])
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
                cuts += [block, *([lead_in] if lead_in and may_point_ahead(lead_in.text) else [])]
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
        runs = [running_text([section]) for section in sections if section.heading not in keep]
        longest = max([summary.answer, *runs], key=lambda run: sum(size_of(each.text) for each in run[1:]))
        if len(longest) < 2:
            break
        cuts = _with_its_item(longest[-1], sections)
        if len(longest) > 2 and announces(longest[-2].text):
            cuts += _with_its_item(longest[-2], sections)
        answer = [each for each in summary.answer if not any(each is cut for cut in cuts)]
        summary = _cut(summary, cuts).model_copy(update={"answer": answer})
        chapters = [_cut(chapter, cuts) for chapter in chapters]
    return summary, chapters


def _repeated(chapter: Chapter, texts: list[str]) -> list[Statement]:
    """One statement for each text. Of two that read alike, it is the one in the longer section, or else the later."""
    runs = sorted((running_text([section]) for section in reversed(chapter.sections)), key=len, reverse=True)
    statements = [each for run in runs for each in run]
    return [each for text, n in Counter(texts).items() for each in [it for it in statements if it.text == text][:n]]


def _cut(part: Part, cuts: list[Entry | Block]) -> Part:
    ids = set(map(id, cuts))
    return part.model_copy(update={"sections": without(part.sections, lambda each: id(each) in ids)})


def _with_its_item(statement: Statement, sections: list[Section]) -> list[Entry | Block]:
    pairs = pairwise(blocks_in(sections))
    items = [b for a, b in pairs if isinstance(b, Quotation | Formula) and _last_entry(a) is statement]
    return [statement, *items]


def _last_entry(block: Block) -> Statement | None:
    statements = running_text([Section(blocks=[block])])
    return statements[-1] if statements else None
