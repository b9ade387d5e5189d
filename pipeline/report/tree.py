"""Walks the report's tree, and takes parts out of it."""

from collections.abc import Callable, Iterable, Iterator
from typing import assert_never

from pipeline.values.report import (
    Block,
    Chapter,
    Chart,
    Entry,
    Formula,
    Listing,
    Paragraph,
    Quotation,
    Section,
    Statement,
    Summary,
    Table,
)

Leaf = Entry | Quotation | Formula | Chart


def blocks_in(sections: Iterable[Section]) -> Iterator[Block]:
    for section in sections:
        yield from section.blocks
        yield from blocks_in(section.subsections)


def leaves(sections: Iterable[Section]) -> Iterator[Leaf]:
    """All that the sections say, in reading order."""
    for block in blocks_in(sections):
        match block:
            case Paragraph():
                yield from block.entries
            case Listing():
                yield from (entry for item in block.items for entry in item)
            case Table():
                yield from (cell for row in block.rows for cell in row.cells)
            case Quotation() | Formula() | Chart():
                yield block
            case _:
                assert_never(block)


def statements_in(sections: Iterable[Section]) -> list[Statement]:
    return [leaf for leaf in leaves(sections) if isinstance(leaf, Statement)]


def running_text(sections: Iterable[Section]) -> list[Statement]:
    """The statements of paragraphs and lists, and not of tables."""
    blocks: list[Block] = [block for block in blocks_in(sections) if isinstance(block, Paragraph | Listing)]
    return statements_in([Section(blocks=blocks)])


def every_leaf(summary: Summary, chapters: list[Chapter]) -> list[Leaf]:
    sections = [*summary.sections, *(section for chapter in chapters for section in chapter.sections)]
    return [*summary.answer, *filter(None, [summary.caveat]), *leaves(sections)]


def without(sections: list[Section], unwanted: Callable[[Entry | Block], bool]) -> list[Section]:
    """Less some blocks, and some entries of paragraphs and lists. A section that is left empty goes too."""

    def kept(block: Block) -> Block | None:
        if isinstance(block, Paragraph):
            entries = [entry for entry in block.entries if not unwanted(entry)]
            return Paragraph(entries=entries) if entries else None
        if isinstance(block, Listing):
            items = [item for item in block.items if not any(map(unwanted, item))]
            return Listing(items=items, ordered=block.ordered) if items else None
        return block

    edited = (
        section.model_copy(
            update={
                "blocks": list(filter(None, (kept(block) for block in section.blocks if not unwanted(block)))),
                "subsections": without(section.subsections, unwanted),
            }
        )
        for section in sections
    )
    return [section for section in edited if section.blocks or section.subsections]
