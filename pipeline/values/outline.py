"""The plan that a person approves."""

from datetime import date
from typing import Literal

from pipeline.values.shape import Shape
from pipeline.values.value import Value, digest

Priority = Literal["high", "medium", "low"]


class Scope(Value):
    """Where and when sources may come from."""

    include_domains: list[str] = []
    exclude_domains: list[str] = []
    start_date: date | None = None
    end_date: date | None = None


class Subtopic(Value):
    topic: str
    explain: str
    priority: Priority

    @property
    def id(self) -> str:
        """The same in every outline version that leaves the subtopic unchanged, so its research is reused."""
        return digest(self.topic, self.explain, self.priority)


class Outline(Value):
    version: int
    main_topic: str
    research_questions: list[str]
    sub_topics: list[Subtopic]
    options: list[str] = []
    criteria: list[str] = []
    scope: Scope = Scope()
    feedback: list[str] = []
    """What people asked to change in the version before."""
    changes: str = ""
    """What differs from the version before, in a sentence or two."""
    earlier_feedback: list[str] = []
    """What people asked to change in the versions before that."""
    shape: Shape = Shape()
    format: Literal[1, 2] = 1
    """The format of the release that planned it, which decides where the ledger keeps its research."""


class Steer(Value):
    """An instruction given while research was running."""

    id: str
    text: str
