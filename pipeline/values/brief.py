"""What was asked: the question, the bot's questions about it, and the brief that they make together."""

from datetime import date
from typing import Literal

from pipeline.values.shape import Length, Shape
from pipeline.values.value import Value

Kind = Literal["fact", "comparison", "exploration", "decision"]


class Request(Value):
    question: str
    asked_on: date
    discussion: str = ""
    """What people wrote in the thread before the question. Background, never evidence."""
    length: Length | None = None
    """Given apart from the question, as by `ask --length`."""
    notes: list[str] = []
    """The standing notes of its channel when it was asked. They are people's words, like the question."""
    web: bool = True
    """False if the web was ruled out apart from the question, as by `ask --no-web`."""


class Question(Value):
    text: str
    suggestions: list[str]
    assumption: str
    """What the research takes for granted if nobody answers."""


class Clarification(Value):
    kind: Kind
    language: str
    """The report's language as a BCP 47 tag, such as `en`, `zh` or `de`."""
    questions: list[Question]
    shape: Shape = Shape()


class Answer(Value):
    question: str
    answer: str


class Brief(Value):
    request: Request
    kind: Kind
    language: str
    answers: list[Answer] = []
    """Suggestions that were picked."""
    replies: list[str] = []
    """What people typed in answer to the questions."""
    assumptions: list[str] = []
    """One for each question that neither a pick nor a reply answered."""
    asked: list[str] = []
    """The questions that the replies answer, in the order shown."""
    shape: Shape = Shape()
    """As the question gave it. The outline has it as the answers and revisions left it."""
