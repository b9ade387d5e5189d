"""Where research stands, for whoever is watching."""

from typing import Literal

from pipeline.values.usage import Stage
from pipeline.values.value import Value

SUMMARY = "summary"


class Progress(Value):
    part: str
    """A subtopic's id, or `SUMMARY`."""
    stage: Stage | Literal["done", "gap"]
    sources: int = 0
