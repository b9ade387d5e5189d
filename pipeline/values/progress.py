"""Where research stands, for whoever is watching."""

from typing import Literal

from pipeline.values.value import Value

SUMMARY = "summary"
ShownStage = Literal[
    "links", "claims", "search", "rate", "reflect", "dig", "integrate",
    "write", "verify", "rewrite", "summarise", "follow_up",
]  # fmt: skip


class ChiefFinding(Value):
    """The statement that opens a chapter, once it has passed the check."""

    text: str
    site: str
    url: str
    """Empty for an attached file."""


class Progress(Value):
    part: str
    """A subtopic's id, or `SUMMARY`."""
    stage: ShownStage | Literal["done", "gap"]
    sources: int = 0
    finding: ChiefFinding | None = None
