"""The report as a tree. All text in it is plain text: numbering, labels and markup are the renderers' work."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from pipeline.values.brief import Kind
from pipeline.values.shape import Shape
from pipeline.values.source import Passage, Sourced
from pipeline.values.usage import Usage
from pipeline.values.value import Value

Standing = Literal["first_party", "competitor", "independent", "forum", "unknown"]
GapReason = Literal["not_found", "unconfirmed", "failed", "cut_short", "no_sources"]


class Statement(Value):
    """A sentence or two that passed the check."""

    type: Literal["statement"] = "statement"
    text: str
    passages: list[str]
    """Keys of `Report.passages`: the passages that it was found to rest on. Never empty."""
    inference: bool = False
    disputed: bool = False
    lead: str = ""
    """A few words that open it in bold, checked together with the text."""
    example: bool = False
    """A worked example: its inputs are made up, and its figures are no facts."""


class LeftOut(Value):
    """A file or link that could not be read, or something that the research could not get from a source."""

    name: str
    cause: str
    """A key in the report's wording: under `unread` for a file or link, and under `missed` for the rest."""


class Gap(Value):
    """Something that the report cannot say. Code words it, from the reason and what was searched."""

    type: Literal["gap"] = "gap"
    reason: GapReason
    """Search found nothing; the text failed the check; a provider refused; the budget ran out; no source is on."""
    subject: str = ""
    """What was looked for. Empty where the place says it, as in a table cell."""
    searched: list[str] = []
    left_out: list[LeftOut] = []
    """What could not be had from the sources, and so may be why."""


Entry = Annotated[Statement | Gap, Field(discriminator="type")]


class Paragraph(Value):
    type: Literal["paragraph"] = "paragraph"
    entries: list[Entry]


class Listing(Value):
    type: Literal["list"] = "list"
    items: list[list[Entry]]
    ordered: bool = False


class Row(Value):
    label: str
    cells: list[Entry]


class Table(Value):
    type: Literal["table"] = "table"
    columns: list[str]
    """One heading for each cell of a row."""
    rows: list[Row]
    caption: str = ""
    corner: str = ""
    """The heading of the column of row labels."""


class Series(Value):
    name: str
    values: list[float | None]
    """One for each label. None where the table has no checked figure."""


class Chart(Value):
    """The like figures of the table before it. Code reads them from its checked cells."""

    type: Literal["chart"] = "chart"
    kind: Literal["bar", "line"]
    title: str
    unit: str
    labels: list[str]
    series: list[Series]
    passages: list[str]


class Formula(Value):
    type: Literal["formula"] = "formula"
    latex: str
    """As the passage has it, less the delimiters."""
    passage: str


class Quotation(Value):
    """A passage shown word for word: as code, a table or a quotation, according to its form."""

    type: Literal["quotation"] = "quotation"
    passage: str


Block = Annotated[Paragraph | Listing | Table | Chart | Formula | Quotation, Field(discriminator="type")]


class Section(Value):
    role: Literal["finding", "insights", "outlook", "comparison", "options", "risks", "recommendation"] = "finding"
    heading: str = ""
    """Only a finding has a heading of its own, and loses it if it fails the check. The others have fixed labels."""
    blocks: list[Block] = []
    subsections: list["Section"] = []


class Chapter(Value):
    """One subtopic's report, or the gap that stands in its place."""

    topic: str
    sections: list[Section] = []
    gap: Gap | None = None


class Summary(Value):
    answer: list[Statement]
    """The direct answer, in a few lines. It opens the report and is the message in Slack."""
    caveat: Statement | None = None
    sections: list[Section] = []


class CitedSource(Sourced):
    id: str
    number: int
    """Its place in the list of sources: from 1, in the order of first citation."""
    title: str
    site: str
    """The host without `www.`, the file's name, or the connected source's."""
    published: date | None = None
    standing: Standing = "unknown"
    excerpt_only: bool = False


class Correction(Value):
    """A statement or heading that failed the check as first written."""

    topic: str
    """Empty for the summary."""
    original: str
    """With any URL that no cited passage holds taken out."""
    reason: str
    rewritten: str | None
    """None if it was removed."""


class Counts(Value):
    checked: int = 0
    rewritten: int = 0
    removed: int = 0


class DroppedSource(Value):
    """A page that the model's provider refused to read."""

    url: str
    title: str


class Report(Value):
    title: str
    question: str
    kind: Kind
    language: str
    written_on: date
    models: list[str]
    """The names of the models that wrote and checked it."""
    assumptions: list[str] = []
    summary: Summary
    chapters: list[Chapter] = []
    """Empty where the summary stands alone: in a brief report, a quick answer and the answer to a follow-up."""
    shape: Shape = Shape()
    unanswered: list[Gap] = []
    """The deliverables and research questions that the report does not answer, and why."""
    open_questions: list[Gap] = []
    main_publisher: str = ""
    """Set if most statements rest on this one publisher alone."""
    short_of_length: bool = False
    """The evidence ran out before the length that was asked for."""
    left_out: list[LeftOut] = []
    dropped: list[DroppedSource] = []
    cut_short: bool = False
    """It was written up from what had been gathered when the budget ran out."""
    corrections: list[Correction] = []
    counts: Counts
    usage: Usage
    sources: list[CitedSource]
    passages: dict[str, Passage]

    @property
    def all_internal(self) -> bool:
        """Then that is said once, and not at each citation."""
        return bool(self.sources) and all(source.internal for source in self.sources)
