"""Code's ruling on each claim and sentence of a checked text, from the judge's verdicts."""

from dataclasses import dataclass, field
from typing import Literal

from pipeline.report.citations import cited_source
from pipeline.sources.index import PassageIndex
from pipeline.stages.check.claims import TextClaim
from pipeline.stages.check.evidence import Pages, in_own_words, queries_of
from pipeline.stages.check.own_source import own_source
from pipeline.stages.check.rulings import Rulings, contradicts, lacks_rating, reason_of
from pipeline.values.check import (
    CheckedClaim,
    CheckedCorrection,
    CheckedSentence,
    Doubt,
    Evidence,
    Sentence,
    gravest,
)
from pipeline.values.research import Gathered
from pipeline.values.verdict import Judged


def deciding(own: Judged | None, wider: Judged | None) -> Judged | None:
    """The verdict by all the pages, unless that by the claim's own source says more."""
    if own is None or wider is None:
        return wider or own
    if contradicts(wider.verdict):
        return wider
    if contradicts(own.verdict) or (own.verdict.passed and not wider.verdict.passed):
        return own
    return own if (own.verdict.ruling, wider.verdict.ruling) == ("partial", "unjudged") else wider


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
        checked = [unlisted] if claims is None else [self._claim(claim, sentence) for claim in claims]
        result = gravest(claim.result for claim in checked)
        return CheckedSentence(**dict(sentence), result=result, claims=checked)

    def _claim(self, claim: TextClaim, sentence: Sentence) -> CheckedClaim:
        own, wider = self.own.get(claim.id), self.wider.get(claim.id)
        judged, by_link = deciding(own, wider), own_source(claim, sentence, own, self.cited, self.index)
        if judged is None:
            return CheckedClaim(text=claim.text, result="unconfirmed", doubt=self._why_none(claim), own_source=by_link)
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
            reason=reason_of(judged) if evidence else "",
            evidence=self._evidence(evidence),
            correction=CheckedCorrection(text=mended.claim.text, evidence=self._evidence(mended.verdict.passages))
            if mended and result == "contradicted" and not lacks_rating(mended, self.index, self.rated)
            else None,
            own_source=by_link,
        )

    def _why_none(self, claim: TextClaim) -> Doubt:
        queries = {*queries_of(claim), *queries_of(in_own_words(claim))}
        if not queries.isdisjoint(self.web.unsent):
            return "cut_short" if self.web.cut_short else "failed"
        if queries.isdisjoint(self.web.found) and not queries.isdisjoint(self.web.past_limit):
            return "unsearched"
        return "not_found"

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
