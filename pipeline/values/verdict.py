"""A statement on its way through the check: as written, as judged, and as rewritten."""

from typing import Literal

from pipeline.values.value import Value, digest

Ruling = Literal["supported", "partial", "unsupported", "contradicted"]


class Claim(Value):
    """A statement or heading as a model wrote it. It has no place in a report until it has a passing verdict."""

    text: str
    passages: list[str]
    """The ids that it cites. One that its writer was never shown opens with a question mark."""
    form: Literal["fact", "inference", "advice", "heading", "example", "question"] = "fact"
    lead: str = ""
    about: str = ""
    """What the reader will take it to be about, such as a table cell's row and column."""
    arithmetic: list[str] = []
    disputed: bool = False
    headers: list[str] = []
    """The labels of a table that a model chose. They are checked together with the cell or caption."""
    follows: str = ""
    """The statement before it, if it opens with a word such as "this" or "so"."""
    setting: str = ""
    """What the reader has been told above it: a cell's caption, and all that went before in a worked example."""
    shows: str = ""
    """The id of the passage to print below it."""
    formula: str = ""
    """Which of that passage's formulas to print, in place of all of it."""

    @property
    def id(self) -> str:
        return digest(self.model_dump_json())

    @property
    def wording(self) -> str:
        return f"{self.lead}: {self.text}" if self.lead else self.text


class Verdict(Value):
    ruling: Ruling | Literal["unjudged"]
    reason: str = ""
    passages: list[str] = []
    """Those that the ruling rests on."""
    shown: list[str] = []
    """All that the judge saw for it, cited or not."""
    faults: list[str] = []
    """The evidence rules that it breaks, whatever the judge said."""

    @property
    def passed(self) -> bool:
        return self.ruling == "supported" and bool(self.passages) and not self.faults

    @property
    def objection(self) -> str:
        return " ".join([*self.faults, self.reason if self.ruling != "supported" else ""]).strip()


class Judged(Value):
    claim: Claim
    verdict: Verdict


class Checked(Judged):
    rewrite: Judged | None = None

    @property
    def kept(self) -> Judged | None:
        """The wording that passed. None if the statement was removed."""
        return next((each for each in (self, self.rewrite) if each and each.verdict.passed), None)
