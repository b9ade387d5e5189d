"""Code's ruling on each claim and sentence of a checked text, from the judge's verdicts."""

from dataclasses import dataclass, field
from typing import Literal

from pipeline.checking.rules import broken_rules
from pipeline.report.citations import cited_source
from pipeline.sources.index import PassageIndex
from pipeline.stages.check.claims import TextClaim
from pipeline.stages.check.evidence import Pages, in_own_words, queries_of
from pipeline.stages.check.rulings import Rulings, contradicts, lacks_rating
from pipeline.values.check import (
    CheckedClaim,
    CheckedCorrection,
    CheckedSentence,
    Doubt,
    Evidence,
    OwnSource,
    Sentence,
    gravest,
)
from pipeline.values.research import Gathered
from pipeline.values.verdict import Judged

_NOT_THERE = {"figures", "quotation", "url"}
"""The evidence rules by which a page lacks something, and not those by which a claim is badly put."""


def deciding(own: Judged | None, wider: Judged | None) -> Judged | None:
    """The verdict by all the pages, unless that by the claim's own source says more."""
    if own and wider and contradicts(own.verdict) and not contradicts(wider.verdict):
        return own
    if own and wider and wider.verdict.ruling == "unjudged":
        return own if own.verdict.ruling == "partial" else wider
    return wider or own


@dataclass
class Results:
    own: Rulings
    wider: Rulings
    corrections: Rulings
    cited: Pages
    web: Pages
    index: PassageIndex
    rated: Gathered
    _numbers: dict[str, int] = field(default_factory=dict)

    def sentence(self, sentence: Sentence, claims: list[TextClaim] | None) -> CheckedSentence:
        """Sources are numbered as they come, so give the sentences in order."""
        unlisted = CheckedClaim(text=sentence.plain, result="unconfirmed", doubt="failed")
        checked = [unlisted] if claims is None else [self._claim(claim) for claim in claims]
        result = gravest(claim.result for claim in checked)
        return CheckedSentence(**dict(sentence), result=result, claims=checked)

    def _claim(self, claim: TextClaim) -> CheckedClaim:
        own, wider = self.own.get(claim.id), self.wider.get(claim.id)
        judged = deciding(own, wider)
        if judged is None:
            return CheckedClaim(
                text=claim.text, result="unconfirmed", doubt=self._why_none(claim), own_source=self._own(claim)
            )
        verdict, mended = judged.verdict, self.corrections.get(claim.id)
        result: Literal["supported", "contradicted", "unconfirmed"] = "unconfirmed"
        doubt: Doubt | None = None
        evidence = verdict.passages
        if verdict.passed and lacks_rating(judged, self.index, self.rated):
            doubt = "cut_short" if self.rated.cut_short else "failed"
        elif verdict.passed:
            result = "supported"
        elif contradicts(verdict) and wider and wider.verdict.passed:
            doubt, evidence = "disputed", [*verdict.passages, *wider.verdict.passages]
        elif contradicts(verdict):
            result = "contradicted"
        elif verdict.ruling in ("supported", "partial"):
            doubt = "partial"
        else:
            doubt, evidence = "failed" if verdict.ruling == "unjudged" else self._why_none(claim), []
        return CheckedClaim(
            text=claim.text,
            result=result,
            doubt=doubt,
            reason=_reason(judged) if evidence else "",
            evidence=self._evidence(evidence),
            correction=CheckedCorrection(text=mended.claim.text, evidence=self._evidence(mended.verdict.passages))
            if mended and result == "contradicted" and not lacks_rating(mended, self.index, self.rated)
            else None,
            own_source=self._own(claim),
        )

    def _why_none(self, claim: TextClaim) -> Doubt:
        queries = {*queries_of(claim), *queries_of(in_own_words(claim))}
        if not queries.isdisjoint(self.web.unsent):
            return "cut_short" if self.web.cut_short else "failed"
        if queries.isdisjoint(self.web.found) and not queries.isdisjoint(self.web.past_limit):
            return "unsearched"
        return "not_found"

    def _own(self, claim: TextClaim) -> OwnSource | None:
        if not claim.links:
            return None
        judged = self.own.get(claim.id)
        if judged and judged.verdict.ruling == "supported" and not self._lacks_something(judged):
            return OwnSource(urls=claim.links, finding="says_it")
        are_read = all(any(not each.excerpt_only for each in self.cited.of([link])) for link in claim.links)
        if judged and judged.verdict.ruling != "unjudged" and are_read:
            return OwnSource(urls=claim.links, finding="does_not_say_it", reason=_reason(judged))
        return OwnSource(urls=claim.links, finding="unread")

    def _lacks_something(self, judged: Judged) -> bool:
        passages = [self.index.cited(name) for name in judged.verdict.passages]
        return any(rule in _NOT_THERE for rule, _ in broken_rules(judged.claim, passages, self.index, ""))

    def _evidence(self, names: list[str]) -> list[Evidence]:
        passages = [self.index.cited(name) for name in dict.fromkeys(names)]
        return [
            Evidence(
                source=cited_source(
                    self.index.source_of(passage), self._numbers.setdefault(passage.source, len(self._numbers) + 1)
                ),
                passage=passage,
            )
            for passage in passages
        ]


def _reason(judged: Judged) -> str:
    """The judge's, unless it was code that objected."""
    return judged.verdict.objection if judged.verdict.ruling == "supported" else judged.verdict.reason
