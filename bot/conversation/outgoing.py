"""What the state machine has to show. Slack and the terminal each draw these values in their own way.

Those that hold a session hold it as it was at that moment, since a later event of the same turn may change it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pipeline.values.check import Check
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline
from pipeline.values.report import Gap, Report
from pipeline.values.watch import Visit
from storage.notes import StandingNote
from storage.session import Attachment, Pause, PendingCheck, Session
from storage.watch import Terms, Watch


@dataclass(frozen=True)
class Person:
    """Somebody whom a notice names."""

    id: str


@dataclass(frozen=True)
class Notice:
    """A line of fixed wording."""

    wording: str
    language: str
    values: Mapping[str, str | int | Person] = field(default_factory=dict)
    only_for: str = ""
    """The one person who should see it, if not everyone."""


@dataclass(frozen=True)
class Questions:
    session: Session


@dataclass(frozen=True)
class Proposal:
    """An outline that waits for approval."""

    session: Session
    outline: Outline
    overtaken: bool = False
    """More feedback came while it was drafted, so the next version is already under way."""


@dataclass(frozen=True)
class NoReport:
    """The research found no evidence, and the outline can be revised."""

    session: Session
    gap: Gap | None
    """None when the session is opened again later, since the gap is not stored."""


@dataclass(frozen=True)
class Researching:
    session: Session
    outline: Outline
    queued: bool = False


@dataclass(frozen=True)
class Paused:
    session: Session
    pause: Pause

    @property
    def may_write_up(self) -> bool:
        return self.pause.reason == "gathering_budget" and (
            self.session.state == "researching" or bool(self.session.check)
        )


@dataclass(frozen=True)
class ReportAnswer:
    session: Session
    report: Report
    with_files: bool


@dataclass(frozen=True)
class FollowUpAnswer:
    session: Session
    asker: str
    follow_up: FollowUp


@dataclass(frozen=True)
class CheckOffer:
    """A check that waits for approval, with its cost."""

    session: Session
    check: PendingCheck
    sources: list[Attachment]


@dataclass(frozen=True)
class Checking:
    session: Session
    check: PendingCheck
    queued: bool = False


@dataclass(frozen=True)
class CheckAnswer:
    session: Session
    asker: str
    check: Check


@dataclass(frozen=True)
class Files:
    result: str
    """The key of the answer that they belong to."""
    formats: tuple[str, ...]
    recipient: str


@dataclass(frozen=True)
class Confirmation:
    """Asks whether a request was meant. The action names the wording `confirm.<action>` and `button.<action>`."""

    session: Session
    action: str
    target: str
    """The key of the message that a click counts as being on: this one, or the open prompt."""
    values: Mapping[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True)
class NoteList:
    opening: str
    """The key of the wording that says why they are shown."""
    language: str
    notes: tuple[StandingNote, ...]
    max_notes: int
    max_characters: int


@dataclass(frozen=True)
class WatchOffer:
    session: Session
    terms: Terms
    first: float
    """When its first run would be."""


@dataclass(frozen=True)
class WatchCard:
    session: Session
    watch: Watch
    now: float
    ended: bool = False


@dataclass(frozen=True)
class WatchNotice:
    """A line from a watch, which has to reach `user` even if the thread is closed."""

    session: Session
    user: str
    wording: str
    failure: str = ""
    renews: bool = False


@dataclass(frozen=True)
class ChangesFound:
    session: Session
    user: str
    visit: Visit
    part: range
    """Which of its changes this message has."""


@dataclass(frozen=True)
class Closing:
    """Ends a prompt: a note on who did what takes the place of its controls."""

    note: Notice
    answered: Questions | None = None
    """The questions with their answers, if the prompt asked them."""


Prompt = Questions | Proposal | NoReport | Researching | Paused | CheckOffer | Checking
"""What people can act on. A session has one open prompt at most."""

OfAWatch = WatchOffer | WatchCard | WatchNotice | ChangesFound
"""Only Slack has watches."""

Outgoing = OfAWatch | Notice | Prompt | Confirmation | ReportAnswer | FollowUpAnswer | CheckAnswer | Files | NoteList
