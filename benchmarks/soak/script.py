"""What one person in a soak sets out to do."""

import random
from dataclasses import dataclass
from typing import Literal, Self

QUICK = "quick: How many jobs per second can a SQLite job queue handle?"
_DRAFT = "A SQLite job queue handled 9,000 jobs per second on a machine. PostgreSQL suits a job queue."
QUESTIONS = {
    QUICK: 9,
    "快速：SQLite 任务队列每秒能处理多少任务？": 3,
    "How many jobs per second can a SQLite job queue handle?": 3,
    "Compare PostgreSQL and SQLite for a job queue in 2 subtopics": 2,
}
CHECKS = {f"check: {_DRAFT}": 1, f"check this: {_DRAFT}": 1, "核查：SQLite 任务队列每秒能处理 9 万个任务。": 1}
"""Both with their weights. The second check is offered first, and the others start at once."""
Sequel = Literal["check", "watch"] | None
SEQUELS: dict[Sequel, int] = {None: 13, "check": 2, "watch": 5}
DELETED_SHARE = 0.15
STRAY_CLICKS = 3
"""The most for one request."""


@dataclass(frozen=True)
class Script:
    opening: str
    sequel: Sequel
    """What they ask for in the thread once they have the answer."""
    check: str
    deletes_after: float | None
    """Seconds from the opening or, if they watch, from the start of the watch's run."""

    @classmethod
    def drawn(cls, chance: random.Random) -> Self:
        openings = QUESTIONS | CHECKS
        (opening,) = chance.choices(list(openings), list(openings.values()))
        (sequel,) = chance.choices(list(SEQUELS), list(SEQUELS.values()))
        deletes_after = chance.uniform(0, 6) if chance.random() < DELETED_SHARE else None
        return cls(opening, None if opening in CHECKS else sequel, chance.choice(list(CHECKS)), deletes_after)


def brings_a_file(request: str) -> bool:
    return not request.startswith(("quick", "快速"))
