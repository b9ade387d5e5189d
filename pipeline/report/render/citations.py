"""Statements as running text, each followed by its marks and its citation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Literal

from pipeline.report.render.document import Claim, Line, Reference, Span
from pipeline.report.render.text import one_line, space_after, spans, web_url
from pipeline.report.wording import WORDING, gap_text, place_text
from pipeline.values.report import CitedSource, Entry, Gap, Report, Statement


class Citations:
    def __init__(self, report: Report) -> None:
        self._language = report.language
        self._passages = report.passages
        self._sources = {source.id: source for source in report.sources}
        self._marks: set[str] = set()
        self.anchors = {key: f"passage-{index}" for index, key in enumerate(report.passages, 1)}

    def line(self, entries: Sequence[Entry], *, in_cell: bool = False) -> Line:
        line: Line = []
        for _, neighbours in groupby(entries, self._standing):
            group = list(neighbours)
            statements = [entry for entry in group if isinstance(entry, Statement)]
            for piece in [self._claim(statements, in_cell)] if statements else self._gaps(group, in_cell):
                line += [*_space(line), piece]
        return line

    def attribution(self, key: str) -> Claim:
        """The citation that stands under a quoted passage."""
        claim = self._cite([], [key], in_cell=False)
        return replace(claim, opening=claim.opening.lstrip())

    def marks(self) -> list[str]:
        """The marks that the lines so far have used, which are the ones to explain."""
        return sorted(self._marks)

    def _mark(self, mark: Literal["analysis", "disputed"]) -> Span:
        self._marks.add(mark)
        return Span(self._say(f"mark.{mark}"), mark)

    def _standing(self, entry: Entry) -> object:
        """Neighbours share a citation only if each would have had the very same one, and the same marks."""
        if isinstance(entry, Gap):
            return None
        places = {(self._passages[key].source, self._passages[key].locator) for key in entry.passages}
        return places, entry.inference, entry.disputed

    def _gaps(self, entries: list[Entry], in_cell: bool) -> list[Span]:
        gaps = [Gap(reason=entry.reason) if in_cell else entry for entry in entries if isinstance(entry, Gap)]
        return [Span(one_line(gap_text(gap, self._language)), "gap") for gap in gaps]

    def _claim(self, statements: list[Statement], in_cell: bool) -> Claim:
        words: list[Span] = []
        for statement in statements:
            words += _space(words)
            if lead := spans(one_line(statement.lead).rstrip(":：。 "), strong=True):
                words += [*lead, Span(self._say("colon"))]
            words += spans(statement.text)
        if statements[0].inference:
            words += [*_space(words), self._mark("analysis")]
        if statements[0].disputed:
            words += [*_space(words), self._mark("disputed")]
        return self._cite(words, [key for statement in statements for key in statement.passages], in_cell)

    def _cite(self, words: list[Span], keys: list[str], in_cell: bool) -> Claim:
        by_source: dict[str, list[str]] = {}
        for key in dict.fromkeys(keys):
            by_source.setdefault(self._passages[key].source, []).append(key)
        references = [self._reference(self._sources[source], cited, in_cell) for source, cited in by_source.items()]
        references.sort(key=lambda reference: reference.number)
        references = list(_by_site(references, " " if in_cell else self._say("citation.between")))
        if in_cell:
            return Claim(words, " ", references, "")
        opening = self._say("citation.open", count=len(references))
        space = " " if opening.isascii() else ""
        return Claim(words, space + opening, references, self._say("citation.close"))

    def _reference(self, source: CitedSource, keys: list[str], in_cell: bool) -> Reference:
        details = [place_text(self._passages[key], self._language) for key in keys]
        if source.excerpt_only:
            self._marks.add("excerpt_only")
            details.append(self._say("source.excerpt_only"))
        comma = self._say("comma")
        detail = one_line(comma.join(dict.fromkeys(filter(None, details))))
        return Reference(
            number=source.number,
            name="" if in_cell and source.url else one_line(source.site),
            detail=detail and (" " if in_cell and source.url else comma) + detail,
            url=web_url(source.url),
            passages=[self.anchors[key] for key in keys],
        )

    def _say(self, key: str, **values: object) -> str:
        return WORDING.text(key, self._language, **values)


def _by_site(references: list[Reference], between: str) -> Iterator[Reference]:
    """A site is named once, and its further pages follow as numbers. Each file keeps its name."""
    sites: dict[object, list[Reference]] = {}
    for reference in references:
        sites.setdefault(reference.name if reference.url else reference.number, []).append(reference)
    for at, (first, *further) in enumerate(sites.values()):
        yield replace(first, before=between if at else "")
        yield from (replace(each, before=" ", name="") for each in further)


def _space(before: Sequence[Span | Claim]) -> list[Span]:
    if not before:
        return []
    last = before[-1]
    return [Span(" ")] if space_after(last.text if isinstance(last, Span) else last.closing or "]") else []
