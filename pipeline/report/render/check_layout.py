"""A check laid out for the report's writers: the counts, what is wrong, the marked text, and the other evidence."""

from collections.abc import Iterator

from pipeline.report.check_wording import CHECK_WORDING
from pipeline.report.render.document import (
    BodyPart,
    DirectAnswer,
    Document,
    Heading,
    Items,
    Line,
    Prose,
    Span,
    TableOfContents,
)
from pipeline.report.render.layout import Layout
from pipeline.report.render.marked import MarkedText
from pipeline.report.render.passage import shown, wording
from pipeline.report.render.text import one_line, sentences, spans
from pipeline.report.wording import WORDING, left_out_text
from pipeline.sources.markup import without_citations
from pipeline.values.check import Check, CheckedClaim, CheckedSentence, Evidence
from pipeline.values.report import Counts, Report, Summary

_SENTENCES_WITHOUT_CONTENTS = 30


def lay_out_check(check: Check, *, with_evidence: bool = True) -> Document:
    return _CheckLayout(check, with_evidence).document()


class _CheckLayout:
    def __init__(self, check: Check, with_evidence: bool) -> None:
        self.check = check
        self.cited = Layout(_as_report(check), with_evidence)
        self.statements = self.cited.statements
        self.text = MarkedText(check, self.statements)
        self.quoted: dict[str, int] = {}
        """For each passage that has been printed, the number of the sentence that it stands under."""

    def document(self) -> Document:
        check, sources = self.check, self.cited.report.sources
        byline = [
            check.checked_on.isoformat(),
            self.say("sentences", count=sum(check.counts.values())),
            self.cited.say("front.sources", count=len(sources)),
        ]
        notes = {"closing.text": check.url, "closing.models": self.cited.say("and").join(dict.fromkeys(check.models))}
        closing = [self.say(key) + self.cited.say("colon") + one_line(note) for key, note in notes.items() if note]
        return Document(
            language=one_line(check.language),
            title=spans(self.say("title", title=check.title)),
            byline=" · ".join(byline),
            body=list(self.body()),
            changes=[],
            sources=[self.cited.source(source) for source in sources],
            closing=[Prose([Span(note)], "note") for note in [self.cited.say("closing.check"), *closing]],
        )

    def body(self) -> Iterator[BodyPart]:
        check = self.check
        lines = [self.say("counts", **{str(result): count for result, count in check.counts.items()})]
        lines += [self.say("miscited", count=check.miscited)] if check.miscited else []
        lines += [self.say(key) for key, holds in (("no_web", not check.web), ("cut_short", check.cut_short)) if holds]
        yield DirectAnswer([[Span(line)] for line in lines])
        yield Prose([Span(self.say("legend"))], "note")
        if len(check.sentences) > _SENTENCES_WITHOUT_CONTENTS:
            yield TableOfContents()
        yield from self.section("contradicted")
        yield from self.section("miscited")
        yield Heading(1, [Span(self.say("heading.text"))])
        yield from self.text.parts()
        yield from self.section("unconfirmed")
        yield from self.section("supported")
        if limits := self.limits():
            yield self.cited.heading(1, "limits")
            yield Items([list(spans(limit)) for limit in limits])

    def section(self, name: str) -> Iterator[BodyPart]:
        if listed := [sentence for sentence in self.check.sentences if _section_of(sentence) == name]:
            yield Heading(1, [Span(self.say(f"heading.{name}"))])
        for sentence in listed:
            yield Prose([*self.text.marks(sentence), Span(" "), *spans(sentence.plain)], "caption")
            for claim in sentence.claims:
                yield from self.claim(claim, sentence)

    def claim(self, claim: CheckedClaim, sentence: CheckedSentence) -> Iterator[BodyPart]:
        number = self.text.numbers[sentence.start]
        if len(sentence.claims) > 1 or claim.text not in (sentence.plain, without_citations(sentence.text)):
            mark = [Span(" "), self.text.mark(claim.result)] if len(sentence.claims) > 1 else []
            yield Prose([*self.label("claim.label"), *spans(claim.text), *mark])
        remarks = [self.say(f"doubt.{claim.doubt}") if claim.doubt else "", claim.reason]
        paragraphs = [remarks]
        if (own := claim.own_source) and own.finding != "says_it" and self.check.web:
            finding = self.say(f"claim.{own.finding}", urls=" ".join(own.urls))
            paragraphs = [[finding], [own.reason if own.reason != claim.reason else "", *remarks]]
        for texts in paragraphs:
            if said := sentences(list(filter(None, map(one_line, texts)))):
                yield Prose(list(spans(said)))
        yield from self.evidence(claim.evidence, number)
        if correction := claim.correction:
            keys = [each.passage.id for each in correction.evidence]
            yield Prose([*self.label("claim.correction"), self.statements.with_numbers(spans(correction.text), keys)])
            yield from self.evidence([each for each in correction.evidence if each not in claim.evidence], number)
        elif claim.result == "contradicted":
            yield Prose([Span(self.say("claim.no_correction"), "gap")])

    def evidence(self, evidence: list[Evidence], number: int) -> Iterator[BodyPart]:
        """A passage is printed once, however many claims rest on it."""
        for passage in (each.passage for each in evidence):
            line: Line = [self.statements.attribution([passage.id])]
            if passage.id in self.quoted:
                line.insert(0, Span(self.say("claim.seen", number=self.quoted[passage.id]) + " "))
            else:
                self.quoted[passage.id] = number
                yield from [Prose(list(wording(passage.lead_in, passage)), "quote")] if passage.lead_in else []
                yield shown(passage)
            yield Prose(line, "note")

    def limits(self) -> list[str]:
        check = self.check
        unread = [each for each in check.left_out if each.cause != "too_many_links"]
        further = len(check.left_out) - len(unread)
        return [
            *(left_out_text(each, check.language) for each in unread),
            *([self.say("limits.too_many_links", count=further)] if further else []),
            *(self.say("limits.copy", name=name) for name in check.copies),
            *self.statements.explain("excerpt_only"),
        ]

    def label(self, key: str) -> list[Span]:
        return [Span(self.say(key), strong=True), Span(WORDING.text("colon", self.check.language))]

    def say(self, key: str, **values: object) -> str:
        return CHECK_WORDING.text(key, self.check.language, **values)


def _section_of(sentence: CheckedSentence) -> str:
    return "miscited" if sentence.miscited and sentence.result != "contradicted" else sentence.result


def _as_report(check: Check) -> Report:
    """One that holds the check's sources and passages and says nothing, so that they are cited and listed alike."""
    evidence = [
        each
        for sentence in check.sentences
        for claim in sentence.claims
        for each in [*claim.evidence, *(claim.correction.evidence if claim.correction else [])]
    ]
    sources = {each.source.id: each.source for each in evidence}
    return Report(
        title=check.title,
        question="",
        kind="fact",
        language=check.language,
        written_on=check.checked_on,
        models=check.models,
        summary=Summary(answer=[]),
        counts=Counts(),
        usage=check.usage,
        sources=sorted(sources.values(), key=lambda source: source.number),
        passages={each.passage.id: each.passage for each in evidence},
    )
