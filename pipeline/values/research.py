"""What each stage of a subtopic's research leaves in the ledger."""

from datetime import date
from typing import Literal

from pipeline.values.report import Chapter, Correction, Counts, Gap, LeftOut, Standing
from pipeline.values.source import Sourced
from pipeline.values.value import Value
from pipeline.values.verdict import Checked

Level = Literal["high", "medium", "low"]
Need = Literal["detail", "essential", "primary_source", "second_publisher"]


class Rating(Value):
    overall: Level
    topic_match: Level
    question_coverage: Level
    novelty: Level
    publisher: str
    standing: Standing
    published: date | None = None
    """A date that the rater gave and the page bears out."""


class Source(Sourced):
    """A page without its text, which the ledger holds once, under `key`."""

    key: str
    id: str
    title: str
    site: str
    published: date | None = None
    excerpt_only: bool = False
    rating: Rating | None = None
    important: bool = False
    """The second search found it, looking for `detail`, which the source `prompted_by` left open."""
    detail: str = ""
    prompted_by: str = ""

    @property
    def dated(self) -> date | None:
        return self.published or (self.rating.published if self.rating else None)

    @property
    def standing(self) -> Standing:
        return self.rating.standing if self.rating else "unknown"


class StageResult(Value):
    steering: list[str] = []
    """The ids of the instructions that were in force when the stage began."""
    cut_short: bool = False
    failed: bool = False
    """Some of its requests failed, and it made do without them."""


class Gathered(StageResult):
    """The sources after searching, rating or digging, and the queries that the stage sent."""

    queries: list[str] = []
    sources: list[Source] = []
    essentials: list[str] = []
    """What an expert would expect any answer to cover. They are from a model's memory, and never evidence."""
    left_out: list[LeftOut] = []
    """What could not be had from the connected sources and the tables."""

    def then(self, later: "Gathered") -> "Gathered":
        """All that has been gathered, once a later stage has added to it."""
        queries = list(dict.fromkeys(self.queries + later.queries))
        left_out = list(dict.fromkeys(self.left_out + later.left_out))
        update = {"queries": queries, "sources": later.sources, "left_out": left_out}
        return self.after(later).model_copy(update=update)

    def after(self, stage: StageResult) -> "Gathered":
        marks = {"cut_short": self.cut_short or stage.cut_short, "failed": self.failed or stage.failed}
        return self.model_copy(update=marks)


class Takeaway(Value):
    source: str
    establishes: str
    passages: list[str]


class KeyPoint(Value):
    point: str
    why: str


class Lead(Value):
    source: str
    """Empty if no source raises it."""
    detail: str
    need: Need = "detail"
    connection: str = ""
    """The connected source whose pages raise it. It is then looked for there, and is sent nowhere else."""


class Reflection(StageResult):
    takeaways: list[Takeaway] = []
    key_points: list[KeyPoint] = []
    leads: list[Lead] = []

    def then(self, later: "Reflection") -> "Reflection":
        """The notes of all rounds so far."""
        takeaways = {each.source: each for each in [*self.takeaways, *later.takeaways]}
        notes = {"takeaways": list(takeaways.values()), "key_points": later.key_points or self.key_points}
        return later.model_copy(update={**notes, "leads": self.leads + later.leads})


class Finding(Value):
    point: str
    importance: Level
    passages: list[str]
    opposing: list[str] = []
    """The passages on the other side of a dispute."""
    agreement: Literal["one_source", "corroborated", "disputed"]
    dated: date | None = None
    """The date of its newest source."""


class SectionPlan(Value):
    subject: str
    findings: list[int]
    """Positions in the chapter's findings."""


class Findings(StageResult):
    findings: list[Finding] = []
    open_questions: list[str] = []
    plan: list[SectionPlan] = []
    ratings: dict[str, Rating] = {}
    """Of the sources that digging found, by id."""


class Checks(StageResult):
    statements: list[Checked] = []


class ChapterResult(Value):
    """How one try at a subtopic ended."""

    version: int
    """The outline version that it was researched for."""
    chapter: Chapter
    sources: list[Source] = []
    drawn_on: list[str] = []
    """The keys of the sources that its writer and judge could see."""
    searched: list[str] = []
    open_questions: list[Gap] = []
    corrections: list[Correction] = []
    counts: Counts = Counts()
    cut_short: bool = False
    error: str = ""
    """What the provider said, if the subtopic failed."""
    failed: bool = False
    left_out: list[LeftOut] = []

    @property
    def complete(self) -> bool:
        """Whether a later run may take it over. Any other is tried again."""
        return not (self.chapter.gap or self.cut_short or self.failed)
