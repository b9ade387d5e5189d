"""The order, numbering and labels of a report, decided once for every format."""

from collections.abc import Iterator, Sequence

from pipeline.report.render.citations import Citations
from pipeline.report.render.document import (
    Answer,
    Change,
    Document,
    Evidence,
    Grid,
    Heading,
    Items,
    Line,
    ListedSource,
    Part,
    Prose,
    Span,
    text_of,
)
from pipeline.report.render.fragment import link_to
from pipeline.report.render.passage import prose, shown
from pipeline.report.render.text import one_line, space_after, spans, web_url
from pipeline.report.wording import WORDING, counts_text, gap_text, place_text, usage_text
from pipeline.report.wording.catalogue import primary
from pipeline.values.report import (
    Block,
    Chapter,
    CitedSource,
    Correction,
    Entry,
    Gap,
    Listing,
    Paragraph,
    Quotation,
    Report,
    Section,
    Table,
)

_DEEPEST = 4
_WIDEST = 3
"""Columns of prose that a page holds with ease. A wider table is turned, if that makes it narrower."""


def lay_out(report: Report, *, with_evidence: bool = True) -> Document:
    """The cited passages take most of the time, and only HTML prints them."""
    return _Layout(report, with_evidence).document()


class _Layout:
    def __init__(self, report: Report, with_evidence: bool) -> None:
        self.report = report
        self.with_evidence = with_evidence
        self.language = report.language
        self.citations = Citations(report)

    def document(self) -> Document:
        report = self.report
        chapters = [part for chapter in report.chapters for part in self.chapter(chapter)]
        byline = [
            self.say(f"kind.{report.kind}"),
            report.written_on.isoformat(),
            self.say("front.sources", count=len(report.sources)),
        ]
        return Document(
            language=one_line(self.language),
            title=spans(report.title) or spans(report.question),
            byline=" · ".join(byline),
            front=list(self.front()),
            has_contents=len(report.chapters) > 1,
            body=[*self.summary(), *chapters, *self.limits()],
            changes=[self.change(correction) for correction in report.corrections],
            sources=[self.source(source) for source in sorted(report.sources, key=lambda source: source.number)],
        )

    def front(self) -> Iterator[Part]:
        """Assumptions stand here, above the summary, because the direct answer may itself be advice."""
        yield Prose(self.labelled("front.question", list(spans(self.report.question))))
        if self.report.assumptions:
            yield Prose([Span(self.say("front.assumptions"), strong=True)], "label")
            yield Items([list(spans(assumption)) for assumption in self.report.assumptions])

    def summary(self) -> Iterator[Part]:
        summary = self.report.summary
        yield self.heading(1, "summary")
        if summary.answer:
            yield Answer([self.citations.line([statement]) for statement in summary.answer])
        else:
            keys = ["summary.unanswered", "summary.see_chapters"] if self.report.chapters else ["summary.unanswered"]
            yield Prose([Span(_sentences([self.say(key) for key in keys]), "gap")])
        if summary.caveat:
            yield Prose(self.labelled("summary.caveat", self.citations.line([summary.caveat])))
        if self.report.cut_short:
            yield Prose([Span(self.say("front.cut_short"), "gap")])
        for section in filter(_has_text, summary.sections):
            yield from self.section(section, 2, ())

    def chapter(self, chapter: Chapter) -> Iterator[Part]:
        yield Heading(1, spans(chapter.topic))
        if gap := _gap_of(chapter):
            yield Prose(self.citations.line([gap]))
        for number, section in enumerate(filter(_has_text, chapter.sections), 1):
            yield from self.section(section, 2, (number,))

    def section(self, section: Section, level: int, path: tuple[int, ...]) -> Iterator[Part]:
        """`path` is the section's number, such as (1, 2). The summary's sections have none."""
        title = spans(section.heading) if section.role == "finding" else []
        label = "detail" if section.role == "finding" and level > 2 else section.role
        number = [Span(_number(path, self.language))] if path else []
        if path or title or section.role != "finding":
            yield Heading(min(level, _DEEPEST), number + (title or [Span(self.say(f"heading.{label}"))]))
        for block in filter(_is_filled, section.blocks):
            yield from self.block(block, numbered=section.role == "insights")
        for index, subsection in enumerate(filter(_has_text, section.subsections), 1):
            yield from self.section(subsection, level + 1, path and (*path, index))

    def block(self, block: Block, *, numbered: bool) -> Iterator[Part]:
        match block:
            case Paragraph():
                yield Prose(self.citations.line(block.entries))
            case Listing():
                yield Items([self.citations.line(item) for item in block.items if item], block.ordered or numbered)
            case Table():
                yield self.table(block)
            case Quotation():
                yield shown(self.report.passages[block.passage])
                yield Prose([self.citations.attribution(block.passage)], "note")

    def table(self, table: Table) -> Grid:
        columns, labels = table.columns, [row.label for row in table.rows]
        cells: list[Sequence[Entry]] = [row.cells for row in table.rows]
        if len(columns) > max(len(labels), _WIDEST):
            columns, labels, cells = labels, columns, list(zip(*cells, strict=True))
        rows: list[list[Line]] = [
            [list(spans(label, strong=True)), *(self.citations.line([cell], in_cell=True) for cell in row)]
            for label, row in zip(labels, cells, strict=True)
        ]
        return Grid.padded([[spans(column) for column in ["", *columns]], *rows])

    def limits(self) -> Iterator[Part]:
        report = self.report
        plain = [gap for gap in report.open_questions if gap.reason == "not_found" and not gap.searched]
        gaps = [*filter(None, map(_gap_of, report.chapters)), *(g for g in report.open_questions if g not in plain)]
        missing = [self.say("front.cut_short")] if report.cut_short else []
        missing += [gap_text(gap, self.language) for gap in gaps]
        missing += [self.say("limits.dropped", title=page.title or page.url) for page in report.dropped]
        yield self.heading(1, "limits")
        if missing or plain:
            yield self.heading(2, "gaps")
            if missing:
                yield Items([list(spans(sentence)) for sentence in dict.fromkeys(missing)])
            if plain:
                yield Prose([Span(self.say("limits.open"))], "label")
                yield Items([list(spans(gap.subject)) for gap in plain])
            yield self.heading(2, "checking")
        yield Prose([Span(_sentences([counts_text(report.counts, self.language), self.say("limits.meaning")]))])
        if marks := [self.say(f"limits.{mark}") for mark in self.citations.marks()]:
            yield Prose([Span(_sentences(marks))])
        models = one_line(self.say("and").join(dict.fromkeys(report.models)))
        yield Items(
            [
                self.labelled("limits.models", [Span(models)]),
                self.labelled("limits.usage", [Span(usage_text(report.usage, self.language))]),
            ]
        )

    def change(self, correction: Correction) -> Change:
        where = text_of(spans(correction.topic)) or self.say("heading.summary")
        return Change(where, spans(correction.original), spans(correction.reason), spans(correction.rewritten or ""))

    def source(self, source: CitedSource) -> ListedSource:
        details = [
            one_line(source.site) if source.url else self.say("source.file"),
            source.published.isoformat() if source.published else "",
            self.say(f"source.{source.standing}") if source.standing != "unknown" else "",
            self.say("source.excerpt_only") if source.excerpt_only else "",
        ]
        evidence = [
            Evidence(
                anchor=self.citations.anchors[key],
                place=one_line(place_text(passage, self.language) or text_of(prose(" › ".join(passage.headings)))),
                body=shown(passage),
                url=link_to(source, passage),
            )
            for key, passage in self.report.passages.items()
            if self.with_evidence and passage.source == source.id
        ]
        title = one_line(source.title) or one_line(source.site)
        return ListedSource(source.number, title, " · ".join(filter(None, details)), web_url(source.url), evidence)

    def heading(self, level: int, key: str) -> Heading:
        return Heading(level, [Span(self.say(f"heading.{key}"))])

    def labelled(self, key: str, line: Line) -> Line:
        return [Span(self.say(key), strong=True), Span(self.say("colon")), *line]

    def say(self, key: str, **values: object) -> str:
        return WORDING.text(key, self.language, **values)


def _is_filled(block: Block) -> bool:
    match block:
        case Paragraph():
            return bool(block.entries)
        case Listing():
            return any(block.items)
        case Table():
            return bool(block.rows)
        case _:
            return True


def _has_text(section: Section) -> bool:
    return any(map(_is_filled, section.blocks)) or any(map(_has_text, section.subsections))


def _gap_of(chapter: Chapter) -> Gap | None:
    if chapter.gap is None and any(map(_has_text, chapter.sections)):
        return None
    gap = chapter.gap or Gap(reason="unconfirmed")
    return gap.model_copy(update={"subject": gap.subject or chapter.topic})


def _number(path: tuple[int, ...], language: str) -> str:
    if len(path) > 1:
        return ".".join(map(str, path)) + " "
    if primary(language) != "zh" or path[0] > 99:
        return f"{path[0]}. "
    digits = ["", *"一二三四五六七八九"]
    tens, units = divmod(path[0], 10)
    return f"{digits[tens] if tens > 1 else ''}{'十' if tens else ''}{digits[units]}、"


def _sentences(sentences: list[str]) -> str:
    return "".join(sentence + space_after(sentence) for sentence in sentences).rstrip()
