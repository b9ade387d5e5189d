"""The shape that people want a report in: how long, for whom, and what it must contain."""

from typing import Literal

from pipeline.values.value import Value

Length = Literal["brief", "standard", "thorough"]


class Deliverable(Value):
    """Something that people asked the report to contain, such as a table of price by vendor."""

    name: str
    form: Literal["table", "chart", "verdicts", "list", "prose"]
    rows: list[str] = []
    """What people named one by one: the claims to rule on, or the things that a table must cover."""


class Shape(Value):
    length: Length | Literal["quick"] = "standard"
    size: int = 0
    """A stated length, which outranks `length`: in words or, for a report in Chinese, in characters."""
    audience: str = ""
    deliverables: list[Deliverable] = []
