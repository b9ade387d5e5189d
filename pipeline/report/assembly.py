"""Builds the report's tree from a draft and its verdicts. Only wording that passed gets in."""

from collections.abc import Iterator

from pipeline.checking.links import without_foreign_urls
from pipeline.report.charts import chart_of
from pipeline.report.references import announces
from pipeline.sources.index import PassageIndex
from pipeline.values.draft import Draft, DraftSection, DraftTable
from pipeline.values.report import (
    Block,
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
from pipeline.values.verdict import Checked, Claim, Judged


class Assembly:
    def __init__(self, checked: list[Checked], index: PassageIndex) -> None:
        self._checked = {each.claim.id: each for each in checked}
        self._statements = [each for each in self._checked.values() if each.claim.form != "question"]
        self._index = index
        self._gone: set[str] = set()
        for each in self._statements:
            # A statement that opens with "this" or "so" makes no sense without the one before it.
            if not each.kept or each.claim.follows in self._gone:
                self._gone.add(each.claim.text)

    def summary(self, draft: Draft) -> Summary:
        return Summary(
            answer=[_statement(each) for each in self._kept(draft.answer)],
            caveat=next(map(_statement, self._kept([draft.caveat])), None),
            sections=self.sections(draft.sections),
        )

    def sections(self, drafts: list[DraftSection]) -> list[Section]:
        """A section with nothing left in it goes, heading and all."""
        return [section for section in map(self._section, drafts) if section.blocks or section.subsections]

    def open_questions(self, draft: Draft) -> list[str]:
        return [each.claim.text for each in self._kept(list(draft.open_questions))]

    def corrections(self, topic: str) -> list[Correction]:
        sites = [source.site for source in self._index.sources]
        return [
            Correction(
                topic=topic,
                original=without_foreign_urls(each.claim.wording, []),
                reason=without_foreign_urls(each.verdict.objection, sites),
                rewritten=without_foreign_urls(each.kept.claim.wording, []) if each.kept else None,
            )
            for each in self._statements
            if not each.verdict.passed
        ]

    def counts(self) -> Counts:
        flagged = [each for each in self._statements if not each.verdict.passed]
        removed = sum(each.kept is None for each in flagged)
        return Counts(checked=len(self._statements), rewritten=len(flagged) - removed, removed=removed)

    def _section(self, draft: DraftSection, next_is_printed: bool = False) -> Section:
        parts: list[Section] = []
        for each in reversed(draft.subsections):
            parts.insert(0, self._section(each, bool(parts and parts[0].blocks)))
        is_continued = next_is_printed or bool(draft.quotation or draft.table or draft.subsections)
        kept = self._kept(list(self._without_empty_lead_ins(draft.claims, is_continued)))
        blocks = list(_text(kept, draft))
        cited = {self._index.cited(name).source for each in kept for name in each.verdict.passages}
        # A quotation illustrates checked text, so it must come from a source of that text.
        blocks += [Quotation(passage=p.id) for p in self._index.passages([draft.quotation]) if p.source in cited]
        if draft.table:
            blocks += self._table(draft.table)
        subsections: list[Section] = []
        for part in parts:
            if part.heading:
                subsections.append(part)
            elif subsections:
                subsections[-1] = subsections[-1].model_copy(update={"blocks": subsections[-1].blocks + part.blocks})
            else:
                blocks += part.blocks
        return Section(
            role=draft.role,
            heading=draft.deliverable or self._heading(draft.heading),
            blocks=blocks,
            subsections=[each for each in subsections if each.blocks],
        )

    def _without_empty_lead_ins(self, claims: list[Claim], is_continued: bool) -> list[Claim]:
        """A statement that ends in a colon is printed only if its item, or the text after it, is."""
        printed: list[Claim] = []
        for claim in reversed(claims):
            kept = self._kept([claim])
            is_continued = any(is_continued or claim.shows or not announces(each.claim.text) for each in kept)
            if is_continued:
                printed.insert(0, claim)
        return printed

    def _table(self, draft: DraftTable) -> list[Block]:
        """A label that a model chose is checked with its cells, so it is printed only beside one that passed."""

        def cell(claim: Claim | None) -> Entry:
            gap = Gap(reason="unconfirmed" if claim else draft.missing)
            return next(map(_statement, self._kept([claim])), gap)

        def is_filled(cells: list[Entry]) -> bool:
            return any(isinstance(each, Statement) for each in cells)

        grid = [(label, list(map(cell, row))) for label, row in zip(draft.options, draft.cells, strict=True)]
        columns = [at for at in range(len(draft.criteria)) if is_filled([cells[at] for _, cells in grid])]
        if not columns and draft.missing == "not_found":
            return []
        if draft.fixed_rows:
            columns = [at for at, name in enumerate(draft.criteria) if at in columns or name in draft.fixed_columns]
        caption = next(iter(self._kept([draft.caption])), None)
        table = Table(
            columns=[without_foreign_urls(draft.criteria[at], []) for at in columns] or [""],
            rows=[
                Row(label=label, cells=[cells[at] for at in columns] or [cell(None)])
                for label, cells in grid
                if draft.fixed_rows or is_filled(cells)
            ],
            caption=self._heading(draft.caption),
            corner="".join(caption.claim.headers) if caption else "",
        )
        chart = chart_of(table, draft.chart) if draft.chart else None
        return [table, chart] if chart else [table]

    def _heading(self, claim: Claim | None) -> str:
        """An address in a heading would have no citation to vouch for it."""
        return "".join(without_foreign_urls(each.claim.text, []) for each in self._kept([claim]))

    def _kept(self, claims: list[Claim | None] | list[Claim]) -> list[Judged]:
        """A rewrite may come out as a copy of its neighbour."""
        kept = (self._checked[claim.id].kept for claim in claims if claim and claim.follows not in self._gone)
        return list({each.claim.text: each for each in kept if each}.values())


def _text(kept: list[Judged], draft: DraftSection) -> Iterator[Block]:
    """Code or a formula follows the statement that leads in to it, or its list. An example is its own paragraph."""
    entries: list[Entry] = []
    items: list[Block] = []
    for at, each in enumerate(kept, 1):
        claim = each.claim
        entries.append(_statement(each))
        if claim.shows:
            formula = Formula(latex=claim.formula, passage=claim.shows)
            items.append(formula if claim.formula else Quotation(passage=claim.shows))
        example_edge = at < len(kept) and (claim.form == "example") != (kept[at].claim.form == "example")
        if at == len(kept) or ((items or example_edge) and not draft.as_list):
            listing = Listing(items=[[entry] for entry in entries], ordered=draft.ordered)
            yield from [listing if draft.as_list else Paragraph(entries=entries), *items]
            entries, items = [], []


def _statement(kept: Judged) -> Statement:
    return Statement(
        text=kept.claim.text,
        passages=kept.verdict.passages,
        inference=kept.claim.form in ("inference", "advice"),
        disputed=kept.claim.disputed,
        lead=kept.claim.lead,
        example=kept.claim.form == "example",
    )
