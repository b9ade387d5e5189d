"""A text that was checked, sentence by sentence. As JSON, this is `check.json`."""

from collections.abc import Iterable
from datetime import date
from typing import Literal, get_args

from pydantic import computed_field

from pipeline.values.report import CitedSource, LeftOut
from pipeline.values.source import Passage
from pipeline.values.usage import Usage
from pipeline.values.value import Value

Result = Literal["supported", "contradicted", "unconfirmed", "not_a_claim"]
Doubt = Literal["not_found", "partial", "disputed", "failed", "cut_short", "unsearched"]
Form = Literal["prose", "heading", "item", "quotation", "row", "code", "reference", "rule"]

CHECK = "check"
"""What a check is called in progress reports."""


class Evidence(Value):
    source: CitedSource
    passage: Passage


class CheckedCorrection(Value):
    """What the sources say instead. It passed the check that a report's statements pass."""

    text: str
    evidence: list[Evidence]


class OwnSource(Value):
    """What came of reading the links that the text gives for a claim."""

    urls: list[str]
    finding: Literal["says_it", "does_not_say_it", "unread"]
    """It is `unread` if one of them could not be read or judged, and the others do not say it."""
    reason: str = ""


class CheckedClaim(Value):
    text: str
    """Worded by a model, so that it stands alone."""
    result: Literal["supported", "contradicted", "unconfirmed"]
    doubt: Doubt | None = None
    """Why it is unconfirmed."""
    reason: str = ""
    evidence: list[Evidence] = []
    """What supports or contradicts it. For one that is unconfirmed, what bears out a part of it."""
    correction: CheckedCorrection | None = None
    own_source: OwnSource | None = None

    @property
    def miscited(self) -> bool:
        return self.own_source is not None and self.own_source.finding == "does_not_say_it"


class Sentence(Value):
    text: str
    """As written, with its markup. Only white space lies between one sentence and the next."""
    start: int
    """Where it starts in the text, in characters."""
    form: Form = "prose"
    block: int = 0
    """The sentences of one paragraph, list item or table row have the same number."""
    plain: str = ""
    """As a reader sees it: without markup, list markers and the targets of links."""
    links: list[str] = []
    """The addresses that it cites, directly or through a numbered reference or footnote."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class CheckedSentence(Sentence):
    result: Result
    claims: list[CheckedClaim] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def evidence(self) -> list[Evidence]:
        """That of the claims which decided its result."""
        deciding = (each for claim in self.claims if claim.result == self.result for each in claim.evidence)
        return list({each.passage.id: each for each in deciding}.values())

    @property
    def miscited(self) -> bool:
        return any(claim.miscited for claim in self.claims)


class Problem(Value):
    """A claim that the text's author should look at."""

    kind: Literal["contradicted", "miscited", "unconfirmed"]
    sentence: CheckedSentence
    claim: CheckedClaim


class Check(Value):
    format: Literal[1] = 1
    title: str
    """The name of the file or page, or else the text's first words."""
    url: str = ""
    language: str
    """Of the findings and the files."""
    checked_on: date
    models: list[str]
    web: bool = True
    sentences: list[CheckedSentence]
    searched: list[str] = []
    copies: list[str] = []
    """Pages and files that repeat the text, and so were no evidence."""
    left_out: list[LeftOut] = []
    """The attached files and the cited links that could not be read."""
    cut_short: bool = False
    """The budget ran out before all the evidence was gathered and rated."""
    usage: Usage

    @computed_field  # type: ignore[prop-decorator]
    @property
    def counts(self) -> dict[Result, int]:
        """Of sentences. A rule, such as the line below a table's header, is not counted as one."""
        results = [each.result for each in self.sentences if each.form != "rule"]
        return {result: results.count(result) for result in get_args(Result)}

    @property
    def miscited(self) -> int:
        """How many sentences cite a page that does not say what they do."""
        return sum(each.miscited for each in self.sentences)

    @property
    def worst(self) -> list[Problem]:
        """One for each sentence that has any, the gravest first."""
        found = [min(problems, key=_gravity) for each in self.sentences if (problems := _problems(each))]
        return sorted(found, key=_gravity)


def gravest(results: Iterable[Result]) -> Result:
    """The result of a whole, from those of its parts."""
    order: list[Result] = ["contradicted", "unconfirmed", "supported", "not_a_claim"]
    return min(results, key=order.index, default=order[-1])


def _problems(sentence: CheckedSentence) -> list[Problem]:
    return [
        Problem(
            kind="contradicted" if claim.result == "contradicted" else "miscited" if claim.miscited else "unconfirmed",
            sentence=sentence,
            claim=claim,
        )
        for claim in sentence.claims
        if claim.result != "supported" or claim.miscited
    ]


def _gravity(problem: Problem) -> tuple[int, bool]:
    return ("contradicted", "miscited", "unconfirmed").index(problem.kind), not problem.claim.evidence
