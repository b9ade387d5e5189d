"""A check as the tools return it."""

from bot.mcp import results
from bot.mcp.reports import passage_result
from bot.wording import Words
from pipeline.report.wording import left_out_text
from pipeline.values.check import Check, CheckedClaim, Evidence


def check_result(check: Check, words: Words) -> results.Check:
    claims = [claim for sentence in check.sentences for claim in sentence.claims]
    evidence = [each for claim in claims for each in (*claim.evidence, *_of_correction(claim))]
    limits = [left_out_text(each, check.language) for each in check.left_out]
    return results.Check(
        counts=check.counts,
        sentences=[
            results.Sentence(text=it.text, result=it.result, claims=[_claim(claim, words) for claim in it.claims])
            for it in check.sentences
        ],
        limits=[*limits, words.plain("check.cut_short")] if check.cut_short else limits,
        passages={each.passage.id: passage_result(each.passage, each.source) for each in evidence},
    )


def _claim(claim: CheckedClaim, words: Words) -> results.Claim:
    correction = claim.correction and results.Correction(
        text=claim.correction.text, passages=[each.passage.id for each in claim.correction.evidence]
    )
    doubt = claim.doubt and words.plain(f"check.doubt.{claim.doubt}", claim=words.plain("check.this"))
    return results.Claim(
        text=claim.text,
        result=claim.result,
        reason=doubt or claim.reason,
        passages=[each.passage.id for each in claim.evidence],
        correction=correction,
        miscited=claim.miscited,
    )


def _of_correction(claim: CheckedClaim) -> list[Evidence]:
    return claim.correction.evidence if claim.correction else []
