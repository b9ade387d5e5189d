"""What a message can ask for, and what is known when that is worked out."""

from typing import Literal

from pipeline.values.value import Value

Intent = Literal[
    "research", "answer", "skip", "revise", "reject", "approve", "steer", "lift", "stop", "resume",
    "status", "help", "chatter", "follow_up", "deepen", "reshape", "export", "delete",
    "remember", "forget", "list_notes", "check", "watch", "unwatch", "update", "other",
]  # fmt: skip
FileFormat = Literal["pdf", "html", "docx", "md", "json"]


class Situation(Value):
    """A session's state and people's words. It holds nothing that came from a page, or was written from one."""

    state: Literal["none", "clarifying", "outlining", "reviewing", "researching", "done", "checking", "checked"] = (
        "none"
    )
    """It is `checked` in a thread that holds checks and no research."""
    paused: bool = False
    has_report: bool = False
    watched: bool = False
    """Its report is being watched, or has been."""
    outside_thread: bool = False
    """The message begins a new thread of the DM in which this session is open."""
    question: str = ""
    steering: dict[str, str] = {}
    """The instructions in force, by id."""


class Reading(Value):
    """What a model took a message to ask for."""

    intent: Intent
    formats: list[FileFormat] = []
    lifts: list[str] = []
    """The ids of the instructions that it takes back."""
