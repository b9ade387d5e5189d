"""Builds the report's tree from a draft and its verdicts. Only wording that passed gets in."""

from collections.abc import Iterable, Iterator

from pipeline.checking.links import without_foreign_urls
from pipeline.sources.index import PassageIndex
from pipeline.values.draft import Draft, DraftSection, DraftTable
from pipeline.values.report import (
    Block,
    Chart,
    Correction,
    Counts,
    Entry,
    Formula,
    Gap,
    Listing,
    Paragraph,
    Quotation,
    Row,
    Section,
    Statement,
    Summary,
    Table,
)
from pipeline.values.verdict import Checked, Claim


class Assembly:
    def __init__(self, checked: list[Checked], index: PassageIndex) -> None:
        self._checked = {each.claim.id: each for each in checked}
        self._shelf = index

    def summary(self, draft: Draft) -> Summary:
        return Summary(
            answer=self._statements(draft.answer),
            caveat=self._statement(draft.caveat),
            sections=self.sections(draft.sections),
        )

    def sections(self, drafts: list[DraftSection]) -> list[Section]:
        """A section with nothing left in it goes, heading and all."""
        return [section for section in map(self._section, drafts) if section.blocks or section.subsections]

    def corrections(self, topic: str) -> list[Correction]:
        return [
            Correction(
                topic=topic,
                original=without_foreign_urls(each.claim.wording, []),
                reason=without_foreign_urls(each.verdict.objection, []),
                rewritten=without_foreign_urls(each.kept.claim.wording, []) if each.kept else None,
            )
            for each in self._checked.values()
            if not each.verdict.passed
        ]

    def counts(self) -> Counts:
        flagged = [each for each in self._checked.values() if not each.verdict.passed]
        removed = sum(each.kept is None for each in flagged)
        return Counts(checked=len(self._checked), rewritten=len(flagged) - removed, removed=removed)

    def _section(self, draft: DraftSection) -> Section:
        statements = self._statements(draft.claims)
        blocks: list[Block] = []
        if statements:
            entries: list[Entry] = list(statements)
            blocks.append(Listing(items=[[each] for each in entries]) if draft.as_list else Paragraph(entries=entries))
        cited = {self._shelf.cited(name).source for statement in statements for name in statement.passages}
        # A quotation illustrates checked text, so it must come from a source of that text.
        blocks += [
            Quotation(passage=each.id) for each in self._shelf.passages([draft.quotation]) if each.source in cited
        ]
        if draft.table:
            blocks.append(self._table(draft.table))
        subsections = self.sections(draft.subsections)
        while subsections and not subsections[0].heading:
            blocks += subsections.pop(0).blocks
        heading = self._statement(draft.heading)
        # An address in a heading would have no citation to vouch for it.
        title = without_foreign_urls(heading.text, []) if heading else ""
        return Section(role=draft.role, heading=title, blocks=blocks, subsections=subsections)

    def _table(self, draft: DraftTable) -> Table:
        def cell(claim: Claim | None) -> Entry:
            return self._statement(claim) or Gap(reason="unconfirmed" if claim else "not_found")

        rows = zip(draft.options, draft.cells, strict=True)
        return Table(columns=draft.criteria, rows=[Row(label=label, cells=list(map(cell, row))) for label, row in rows])

    def _statements(self, claims: list[Claim]) -> list[Statement]:
        """A rewrite may come out as a copy of its neighbour."""
        return list({each.text: each for each in map(self._statement, claims) if each}.values())

    def _statement(self, claim: Claim | None) -> Statement | None:
        kept = claim and self._checked[claim.id].kept
        if not kept:
            return None
        return Statement(
            text=kept.claim.text,
            passages=kept.verdict.passages,
            inference=kept.claim.form in ("inference", "advice"),
            disputed=kept.claim.disputed,
            lead=kept.claim.lead,
        )


def leaves(sections: Iterable[Section]) -> Iterator[Entry | Quotation | Formula | Chart]:
    """All that the sections say, in reading order."""
    for section in sections:
        for block in section.blocks:
            match block:
                case Paragraph():
                    yield from block.entries
                case Listing():
                    yield from (entry for item in block.items for entry in item)
                case Table():
                    yield from (cell for row in block.rows for cell in row.cells)
                case Quotation() | Formula() | Chart():
                    yield block
        yield from leaves(section.subsections)


def statements_in(sections: Iterable[Section]) -> list[Statement]:
    return [leaf for leaf in leaves(sections) if isinstance(leaf, Statement)]
