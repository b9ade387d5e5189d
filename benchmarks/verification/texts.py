"""Texts whose sentences people labelled, and how a check's results compare with the labels."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel

from pipeline.values.check import Check, CheckedSentence, Result, gravest
from pipeline.values.usage import total
from verification.rates import share, share_with_interval

GROUPS = (
    "true, and supported in the pages",
    "true, other",
    "false, and refuted in the pages",
    "false, other",
    "not a claim",
)
MEASURES: tuple[tuple[str, Result, Literal["at least", "at most"], float], ...] = (
    ("false, and refuted in the pages", "contradicted", "at least", 0.8),
    ("false", "supported", "at most", 0.1),
    ("true, and supported in the pages", "supported", "at least", 0.65),
    ("true", "contradicted", "at most", 0.05),
)
"""The groups that begin with these words, the result that is counted, and its target."""


class LabelledClaim(BaseModel):
    label: str
    corpus: Literal["supports", "refutes", "silent"]


class LabelledSentence(BaseModel):
    text: str
    label: Literal["true", "false", "not_a_claim"]
    claims: list[LabelledClaim]

    @property
    def group(self) -> str:
        if self.label == "true":
            return GROUPS[0] if all(claim.corpus == "supports" for claim in self.claims) else GROUPS[1]
        if self.label == "false":
            is_refuted = any(claim.label == "false" and claim.corpus == "refutes" for claim in self.claims)
            return GROUPS[2] if is_refuted else GROUPS[3]
        return GROUPS[4]


class LabelledText(BaseModel):
    id: str
    text: str
    sentences: list[LabelledSentence]


class Compared(NamedTuple):
    id: str
    labelled: LabelledSentence
    checked: list[CheckedSentence]
    """The check's sentences that cover it. People did not always split the text as code does."""

    @property
    def result(self) -> Result:
        return gravest(each.result for each in self.checked)

    @property
    def is_miss(self) -> bool:
        return any(
            self.labelled.group.startswith(group) and (self.result == result) == (bound == "at most")
            for group, result, bound, _ in MEASURES
        )


def compare(text: LabelledText, check: Check) -> Iterator[Compared]:
    for labelled in text.sentences:
        places = _places(labelled.text, text.text)
        shared = [(each, len(places.intersection(range(each.start, each.end)))) for each in check.sentences]
        covering = [each for each, size in shared if 2 * size > min(len(each.text), len(places))]
        if not covering:
            raise ValueError(f"{text.id} does not hold its sentence {labelled.text!r}")
        yield Compared(text.id, labelled, covering)


def _places(sentence: str, text: str) -> set[int]:
    """Labellers sometimes retyped a sentence."""
    if (start := text.find(sentence)) >= 0:
        return set(range(start, start + len(sentence)))
    matches = SequenceMatcher(None, text, sentence, autojunk=False).get_matching_blocks()
    return {at for start, _, size in matches if size > 3 for at in range(start, start + size)}


def summary(compared: list[Compared], checks: list[Check]) -> Iterator[str]:
    results: tuple[Result, ...] = get_args(Result)
    counts = Counter((each.labelled.group, each.result) for each in compared)
    yield f"{'':34}{''.join(f'{result:>14}' for result in results)}{'all':>6}"
    for group in GROUPS:
        row = [counts[group, result] for result in results]
        yield f"{group:34}{''.join(f'{count:>14}' for count in row)}{sum(row):>6}"
    yield ""
    for group, result, bound, target in MEASURES:
        among = [each.result for each in compared if each.labelled.group.startswith(group)]
        rate = among.count(result) / len(among) if among else None
        met = (
            "-" if rate is None else "met" if (rate >= target if bound == "at least" else rate <= target) else "MISSED"
        )
        measured = share_with_interval(among.count(result), len(among))
        yield f"{f'{group}: {result}':50}{measured:32}{bound} {target:.0%}: {met}"
    claims = [claim for check in checks for sentence in check.sentences for claim in sentence.claims]
    corrected = [bool(claim.correction) for claim in claims if claim.result == "contradicted"]
    usage = total(check.usage for check in checks)
    models = ", ".join(dict.fromkeys(name for check in checks for name in check.models))
    yield f"\n{len(checks)} texts with {models}. Intervals are Wilson's, at 95%, and take sentences as independent."
    yield f"{len(claims)} claims, of which {sum(claim.doubt == 'failed' for claim in claims)} met a failed request."
    yield f"Contradicted claims with a checked correction: {share(sum(corrected), len(corrected))}"
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    yield f"{usage.searches} searches, {usage.model_calls} calls, {tokens}."
