"""The research record, `research.json`: all that a session did, for people and programs to audit."""

from os import PathLike
from pathlib import Path
from typing import Literal

from pipeline.values.brief import Brief, Request
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline, Steer, Subtopic
from pipeline.values.report import Gap, Report
from pipeline.values.research import Finding, Reflection, Source
from pipeline.values.source import Passage
from pipeline.values.usage import Stage, Usage
from pipeline.values.value import Value
from pipeline.values.verdict import Checked
from pipeline.values.watch import Visit


class SubtopicRecord(Value):
    id: str
    subtopic: Subtopic
    versions: list[int]
    """The outline versions that this research serves."""
    status: Literal["not_started", "in_progress", "done", "gap"]
    queries: list[str]
    second_queries: list[str]
    sources: list[Source]
    """Each is followed by what the second search found on its account."""
    dropped: list[str]
    """The ids of the sources that the model's provider refused to read."""
    reflection: Reflection | None
    findings: list[Finding]
    open_questions: list[str]
    statements: list[Checked]
    steering: dict[Stage, list[str]]
    """For each stage that was steered, the ids of the instructions in force."""
    gap: Gap | None
    error: str
    essentials: list[str] = []


class SummaryRecord(Value):
    version: int
    statements: list[Checked]
    steering: dict[Stage, list[str]]


class Record(Value):
    format: Literal[1, 2] = 1
    request: Request
    brief: Brief | None
    outlines: list[Outline]
    steering: list[Steer]
    subtopics: list[SubtopicRecord]
    summaries: list[SummaryRecord]
    follow_ups: list[FollowUp]
    passages: dict[str, Passage]
    """Every passage that a reflection, finding, statement or verdict names."""
    usage: dict[Stage, Usage]
    report: Report | None
    visits: list[Visit] = []


def read_record(path: str | PathLike[str]) -> Record:
    """Raises `OSError` if the file cannot be read, and `ValueError` if it is no record of format 1 or 2."""
    return Record.model_validate_json(Path(path).read_text(encoding="utf-8-sig"))
