"""A question asked after the report, and its answer."""

from pipeline.values.report import LeftOut, Report
from pipeline.values.research import Source
from pipeline.values.value import Value
from pipeline.values.verdict import Checked


class FollowUp(Value):
    question: str
    report: Report | None
    """None if no statement in answer passed the check."""
    searched: list[str]
    """The queries that were sent because the session's sources did not suffice."""
    sources: list[Source] = []
    """What those queries found. Later follow-ups draw on it."""
    statements: list[Checked] = []
    left_out: list[LeftOut] = []
    """What could not be had from the connected sources and the tables."""
    web: bool = True
    """False if it was answered without the web."""
