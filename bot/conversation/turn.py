"""One turn of a thread: what is known when it starts, and what it has decided so far."""

import uuid
from dataclasses import dataclass, field
from typing import TypedDict, Unpack

from bot.conversation.outgoing import Closing, Notice, Outgoing, Person, Prompt, Questions
from bot.settings import Settings
from pipeline.values.brief import Answer, Brief, Clarification, Request
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline, Steer
from pipeline.values.report import LeftOut, Report
from pipeline.values.usage import Usage
from storage.estimates import Baseline, Ratios
from storage.session import Attachment, Job, Note, Origin, Pause, Session, State, Thread


class Changes(TypedDict, total=False):
    """The fields of a session that a turn may change."""

    request: Request
    approver: str
    state: State
    pause: Pause | None
    job: Job | None
    attempt: int
    prompt: str
    clarification: Clarification
    picks: list[Answer]
    brief: Brief
    notes: list[Note]
    questions: list[Note]
    steering: list[Steer]
    earlier_steering: int
    attachments: list[Attachment]
    unread: list[str]
    left_out: dict[str, LeftOut]
    version: int
    estimate: Usage
    minutes: int
    baseline: Baseline | None
    reported_version: int
    follow_ups: int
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

    outgoing: dict[str, Outgoing] = field(default_factory=dict)
    closings: dict[str, Closing] = field(default_factory=dict)
    reports: dict[int, Report] = field(default_factory=dict)
    ratios: dict[int, Ratios] = field(default_factory=dict)
    follow_ups: dict[int, FollowUp] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._session = self.stored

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

    def begin(self, session: Session) -> None:
        self._session = session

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
            self.closings[self.session.prompt] = Closing(Notice(f"closed.{wording}", self.language, values), answered)
            self.change(prompt="")
            self.shown_at = None
