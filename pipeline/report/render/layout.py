"""The order, numbering and labels of a report, decided once for every format."""

from collections.abc import Iterator

from pipeline.report.remarks import computation_lines, doubts
from pipeline.report.render.blocks import Blocks, is_filled
from pipeline.report.render.document import (
    BodyPart,
    Change,
    DirectAnswer,
    Document,
    Evidence,
    Heading,
    Line,
    ListedSource,
    Prose,
    Span,
    TableOfContents,
    text_of,
)
from pipeline.report.render.fragment import link_to
from pipeline.report.render.limits import limits
from pipeline.report.render.passage import shown, wording
from pipeline.report.render.statements import Statements, Surroundings, is_analysis
from pipeline.report.render.text import one_line, printable, readable_url, sentences, spans, web_url
from pipeline.report.wording import WORDING, counts_text, place_text
from pipeline.report.wording.catalogue import primary
from pipeline.values.report import Chapter, CitedSource, Correction, Gap, Report, Section

_DEEPEST = 4
_ADVICE = ("insights", "outlook", "recommendation")
"""The roles whose headings already say that what follows is analysis."""


def lay_out(report: Report, *, with_evidence: bool = True) -> Document:
    """The cited passages take most of the time, and only HTML prints them and the corrections."""
    return Layout(report, with_evidence).document()


class Layout:
    def __init__(self, report: Report, with_evidence: bool) -> None:
        self.report = report
        self.with_evidence = with_evidence
        self.language = report.language
        self.statements = Statements(report)
        self.blocks = Blocks(report, self.statements)
        self.chapters = [chapter for chapter in report.chapters if any(map(_has_text, chapter.sections))]

    def document(self) -> Document:
        report = self.report
        byline = [
            self.say(f"kind.{report.kind}"),
            report.written_on.isoformat(),
            self.say("front.sources", count=len(report.sources)),
        ]
        return Document(
            language=one_line(self.language),
            title=spans(report.title) or spans(report.question),
            byline=" · ".join(byline),
            body=list(self.body()),
            changes=[self.change(correction) for correction in report.corrections if self.with_evidence],
            sources=[self.source(source) for source in sorted(report.sources, key=lambda source: source.number)],
            closing=list(self.closing()),
        )

    def body(self) -> Iterator[BodyPart]:
        if self.chapters:
            yield self.heading(1, "summary")
        yield from self.answer()
        yield from self.sections(self.report.summary.sections, 2 if self.chapters else 1, None)
        if len(self.chapters) > 1:
            yield TableOfContents()
        for chapter in self.chapters:
            yield Heading(1, spans(chapter.topic))
            yield from self.sections(chapter.sections, 2, ())
        failed = [gap for chapter in self.report.chapters if (gap := _gap_of(chapter))]
        if parts := list(limits(self.report, failed, self.statements.explain("analysis", "excerpt_only"))):
            yield self.heading(1, "limits")
            yield from parts

    def answer(self) -> Iterator[BodyPart]:
        """With what a reader must know before acting on it."""
        report, summary = self.report, self.report.summary
        reasoned = [each for each in summary.answer if is_analysis(each)]
        is_noted = len(reasoned) > 1 and 2 * len(reasoned) > len(summary.answer)
        around = Surroundings(analysis_known=is_noted)
        if summary.answer:
            yield DirectAnswer([self.statements.line([statement], around) for statement in summary.answer])
        else:
            keys = ["summary.unanswered", "summary.see_chapters"] if self.chapters else ["summary.unanswered"]
            yield Prose([Span(sentences([self.say(key) for key in keys]), "gap")])
        if summary.caveat:
            label = self.say("summary.reasoned_caveat" if is_analysis(summary.caveat) else "summary.caveat")
            caveat = self.statements.line([summary.caveat], Surroundings(analysis_known=True))
            yield Prose([Span(label, strong=True), Span(self.say("colon")), *caveat])
        warnings = [self.say("summary.cut_short")] if report.cut_short else []
        if report.all_internal:
            warnings.append(self.say("summary.internal"))
        if publisher := one_line(report.main_publisher):
            warnings.append(self.say("summary.one_publisher", publisher=publisher))
        if doubts(report, self.language):
            warnings.append(self.say("summary.doubts"))
        if warnings:
            yield Prose([Span(sentences(warnings))])
        if meaning := [self.say("meaning.answer")] if is_noted else self.statements.explain("analysis"):
            yield Prose([Span(sentences(meaning))], "note")

    def sections(
        self, sections: list[Section], level: int, path: tuple[int, ...] | None, is_advice: bool = False
    ) -> Iterator[BodyPart]:
        """`path` is the number of the section that holds them, such as (1, 2). The summary has no numbers."""
        follows_heading = False
        for index, section in enumerate(filter(_has_text, sections), 1):
            own = None if path is None else (*path, index)
            title = spans(section.heading) if section.role == "finding" else []
            # Only the summary may go on without a heading, and only where that would not put it under another's.
            if own or title or section.role != "finding" or follows_heading:
                label = "detail" if section.role == "finding" and (level > 2 or not own) else section.role
                number = [Span(_number(own, self.language))] if own else []
                yield Heading(min(level, _DEEPEST), number + (title or [Span(self.say(f"heading.{label}"))]))
                follows_heading = True
            advises = is_advice or section.role in _ADVICE
            yield from self.blocks.of(section, is_advice=advises)
            yield from self.sections(section.subsections, level + 1, own, advises)

    def closing(self) -> Iterator[Prose]:
        question = spans(self.report.question)
        if spans(self.report.title) not in ([], question):
            yield self.note("closing.question", list(question))
        if self.report.counts.checked:
            check = [counts_text(self.report.counts, self.language), self.say("closing.check")]
            yield Prose([Span(sentences(check))], "note")
        if models := one_line(self.say("and").join(dict.fromkeys(self.report.models))):
            yield self.note("closing.models", [Span(models)])

    def change(self, correction: Correction) -> Change:
        where = text_of(spans(correction.topic)) or self.say("heading.summary")
        return Change(where, spans(correction.original), spans(correction.reason), spans(correction.rewritten or ""))

    def source(self, source: CitedSource) -> ListedSource:
        details = [
            one_line(source.site) if source.url or source.connection else self.say("source.file"),
            self.say("source.internal") if source.connection else "",
            source.published.isoformat() if source.published else "",
            self.say(f"source.{source.standing}") if source.standing != "unknown" else "",
            self.say("source.excerpt_only") if source.excerpt_only else "",
        ]
        evidence = [
            Evidence(
                anchor=self.statements.anchors[key],
                place=one_line(
                    place_text(passage, self.language) or text_of(wording(" › ".join(passage.headings), passage))
                ),
                lead_in=wording(passage.lead_in, passage),
                body=shown(passage),
                url=link_to(source, passage),
                query=printable(passage.computation.query) if passage.computation else "",
                remarks=list(map(one_line, computation_lines(passage, self.language))),
                cited_at=self.statements.cited_at[key],
            )
            for key, passage in self.report.passages.items()
            if self.with_evidence and passage.source == source.id
        ]
        title = one_line(source.title) or one_line(source.site)
        url = web_url(source.url)
        return ListedSource(source.number, title, " · ".join(filter(None, details)), url, readable_url(url), evidence)

    def heading(self, level: int, key: str) -> Heading:
        return Heading(level, [Span(self.say(f"heading.{key}"))])

    def note(self, label: str, line: Line) -> Prose:
        return Prose([Span(self.say(label) + self.say("colon")), *line], "note")

    def say(self, key: str, **values: object) -> str:
        return WORDING.text(key, self.language, **values)


def _has_text(section: Section) -> bool:
    return any(map(is_filled, section.blocks)) or any(map(_has_text, section.subsections))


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
