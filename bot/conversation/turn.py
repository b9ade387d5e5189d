"""One turn of a thread: what is known when it starts, and what it has decided so far."""

import uuid
from dataclasses import dataclass, field
from typing import TypedDict, Unpack

from bot.conversation.events import Said
from bot.conversation.outgoing import Closing, Confirmation, Notice, Outgoing, Person, Prompt, Questions
from bot.settings import Settings
from pipeline.values.brief import Answer, Brief, Clarification, Request
from pipeline.values.check import Check
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline, Steer
from pipeline.values.report import LeftOut, Report
from pipeline.values.usage import Usage
from pipeline.values.watch import Visit
from storage.estimates import Baseline, Ratios
from storage.feedback import Vote
from storage.notes import StandingNote
from storage.session import Attachment, Job, Note, Origin, Pause, PendingCheck, Session, State, Thread
from storage.watch import Terms, Watch


class Changes(TypedDict, total=False):
    """The fields of a session that a turn may change."""

    request: Request
    language: str
    approver: str
    state: State
    pause: Pause | None
    job: Job | None
    attempt: int
    prompt: str
    confirmation: str
    clarification: Clarification
    picks: list[Answer]
    brief: Brief
    notes: list[Note]
    questions: list[Note]
    steering: list[Steer]
    earlier_steering: int
    lifted: list[str]
    attachments: list[Attachment]
    unread: list[str]
    left_out: dict[str, LeftOut]
    version: int
    estimate: Usage
    minutes: int
    baseline: Baseline | None
    reported_version: int
    follow_ups: int
    quick: bool
    began_with_check: bool
    only_checks: bool
    check: PendingCheck | None
    waiting_checks: list[PendingCheck]
    checked: int
    checked_after: int
    checks_use_web: bool
    check_sources: list[Attachment]
    watch: Watch | None
    watch_offer: Terms | None
    watched: bool
    next_visit: int
    allowance: int
    writing_up: bool


@dataclass
class Turn:
    thread: Thread
    origin: Origin
    settings: Settings
    stored: Session | None = None
    outlines: list[Outline] = field(default_factory=list)
    """The session's latest outline, if it has one, then those of this turn."""
    shown_at: str | None = None
    """When people could first see the open prompt. None if they cannot yet."""
    started_this_hour: dict[str, int] = field(default_factory=dict)
    """Sessions by requester."""
    runs: int = 0
    """Sessions that are researching, or queued to."""
    spent: Usage = field(default_factory=Usage)
    open_nearby: Session | None = None
    """In a new thread of a DM: the DM's latest session that has yet to finish."""
    stored_notes: tuple[StandingNote, ...] = ()
    """The channel's standing notes. They are read only for a turn that has a message."""
    now: float = 0

    outgoing: dict[str, Outgoing] = field(default_factory=dict)
    edits: dict[str, Outgoing] = field(default_factory=dict)
    """By key, what earlier messages are to show from now on."""
    closings: dict[str, Closing] = field(default_factory=dict)
    reports: dict[int, Report] = field(default_factory=dict)
    ratios: dict[int, Ratios] = field(default_factory=dict)
    follow_ups: dict[int, FollowUp] = field(default_factory=dict)
    checks: dict[int, Check] = field(default_factory=dict)
    passed_on: list[tuple[Thread, Said]] = field(default_factory=list)
    """Messages that were meant for another thread."""
    visits: list[Visit] = field(default_factory=list)
    votes: list[Vote] = field(default_factory=list)
    deleted: bool = False

    def __post_init__(self) -> None:
        self._session = self.stored
        self.notes = list(self.stored_notes)

    @property
    def has_session(self) -> bool:
        return self._session is not None

    @property
    def session(self) -> Session:
        assert self._session
        return self._session

    @property
    def outline(self) -> Outline:
        return self.outlines[-1]

    @property
    def language(self) -> str:
        return self._session.language if self._session else "en"

    def saw_prompt(self, said: Said) -> bool:
        """An "ok" agrees to what its writer could see, not to something that was posted after it."""
        return self.shown_at is not None and float(self.shown_at) < float(said.ts)

    def begin(self, session: Session) -> None:
        self._session = session

    def delete(self) -> None:
        self._session, self.deleted = None, True

    def change(self, **fields: Unpack[Changes]) -> None:
        self._session = self.session.model_copy(update=fields)

    def send(self, outgoing: Outgoing, key: str = "") -> None:
        self.outgoing[key or uuid.uuid4().hex] = outgoing

    def say(self, wording: str, language: str = "", **values: str | int | Person) -> None:
        self.send(Notice(wording, language or self.language, values))

    def say_to(self, user: str, wording: str, language: str = "", **values: str | int | Person) -> None:
        self.send(Notice(wording, language or self.language, values, only_for=user))

    def prompt(self, key: str, prompt: Prompt) -> None:
        """Shows a prompt and makes it the open one."""
        self.send(prompt, key)
        self.change(prompt=key)
        self.shown_at = None

    def close_prompt(self, wording: str, answered: Questions | None = None, **values: str | Person) -> None:
        if self.session.prompt:
            if self.session.confirmation.endswith(f"/{self.session.prompt}"):
                self.close_confirmation(wording, **values)
            self.closings[self.session.prompt] = Closing(Notice(f"closed.{wording}", self.language, values), answered)
            self.change(prompt="")
            self.shown_at = None

    def confirm(self, action: str, *, of_prompt: bool = False, **values: str | int) -> None:
        """Asks with a button, which takes the place of any earlier such question. A prompt's button ends with it."""
        self.close_confirmation("replaced")
        prompt = self.session.prompt
        key = f"{action}-{uuid.uuid4().hex[:8]}" + (f"/{prompt}" if of_prompt else "")
        self.send(Confirmation(self.session, action, prompt if of_prompt else key, values), key)
        self.change(confirmation=key)

    def close(self, key: str, wording: str, **values: str | Person) -> None:
        self.closings[key] = Closing(Notice(f"closed.{wording}", self.language, values))

    def close_confirmation(self, wording: str, **values: str | Person) -> None:
        if self.session.confirmation:
            self.close(self.session.confirmation, wording, **values)
            self.change(confirmation="")
