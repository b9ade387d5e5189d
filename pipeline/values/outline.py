"""The plan that a person approves."""

from datetime import date
from typing import Literal

from pipeline.values.brief import Brief
from pipeline.values.shape import Shape
from pipeline.values.source import Via
from pipeline.values.value import Value, digest

Priority = Literal["high", "medium", "low"]


class Scope(Value):
    """Where and when sources may come from."""

    include_domains: list[str] = []
    exclude_domains: list[str] = []
    start_date: date | None = None
    end_date: date | None = None
    web: bool = True
    """False keeps every search and link from Tavily."""
    without: list[str] = []
    """The names of the attached files and connected sources that are not to be used."""

    def uses(self, via: Via, name: str) -> bool:
        """A link that was read while the web was allowed stays in use."""
        if via == "query":
            # The result of a join is named after all its files.
            return not any(f" + {file} + " in f" + {name} + " for file in self.without)
        return self.web if via == "web" else name not in self.without

    def with_sources_of(self, other: "Scope") -> "Scope":
        return self.model_copy(update={"web": other.web, "without": other.without})


class Subtopic(Value):
    topic: str
    explain: str
    priority: Priority

    @property
    def id(self) -> str:
        """The same in every outline version that leaves the subtopic unchanged, so its research is reused."""
        return digest(self.topic, self.explain, self.priority)


class Translation(Value):
    """What a report in another language than the brief's takes in place of the brief's own."""

    language: str
    assumptions: list[str] = []


class Outline(Value):
    version: int
    main_topic: str
    research_questions: list[str]
    sub_topics: list[Subtopic]
    options: list[str] = []
    criteria: list[str] = []
    case: str = ""
    """A made-up task that the worked examples of all chapters share. Only writers see it."""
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
    edition_of: int | None = None
    """The version whose report this one gives anew, from the same findings and with no search."""
    translation: Translation | None = None
    visits: list[int] = []
    """For an edition that is an update: the visits of a watch whose changes it takes in."""
    connected: list[str] = []
    """The connected sources that were on offer when it was planned. `scope` may leave some out."""

    def connections(self, scope: Scope) -> list[str]:
        return [name for name in self.connected if scope.uses("connected", name)]

    def applied_to(self, brief: Brief) -> Brief:
        """The brief in the language of this version's report."""
        return brief.model_copy(update=self.translation.model_dump()) if self.translation else brief


class Steer(Value):
    """An instruction given while research was running."""

    id: str
    text: str
