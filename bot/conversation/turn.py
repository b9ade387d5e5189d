"""One turn of a thread: what is known when it starts, and what it has decided so far."""

import uuid
from dataclasses import dataclass, field

from bot.conversation.outgoing import Outgoing, Post, Whisper
from bot.settings import Settings
from bot.slack.blocks.elements import Message, notice
from bot.wording import Words
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline
from pipeline.values.report import Report
from storage.session import Session, Thread


@dataclass(frozen=True)
class Closing:
    note: str
    message: Message | None


@dataclass
class Turn:
    thread: Thread
    settings: Settings
    stored: Session | None = None
    outlines: list[Outline] = field(default_factory=list)
    """The session's latest outline, if it has one, then those of this turn."""
    shown_at: str | None = None
    """When the message with the live buttons appeared in Slack, if it has."""
    started_this_hour: dict[str, int] = field(default_factory=dict)
    """Sessions by requester."""
    runs: int = 0
    """Sessions that are researching, or queued to."""

    outgoing: dict[str, Outgoing] = field(default_factory=dict)
    closings: dict[str, Closing] = field(default_factory=dict)
    reports: dict[int, Report] = field(default_factory=dict)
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
    def words(self) -> Words:
        return Words(self._session.language if self._session else "en")

    def begin(self, session: Session) -> None:
        self._session = session

    def change(self, **fields: object) -> None:
        self._session = Session(**{**dict(self.session), **fields})

    def send(self, outgoing: Outgoing, key: str = "") -> None:
        self.outgoing[key or uuid.uuid4().hex] = outgoing

    def say(self, wording: str, language: str = "", **values: object) -> None:
        self.send(Post(message=self._notice(wording, language, values)))

    def whisper(self, user: str, wording: str, language: str = "", **values: object) -> None:
        self.send(Whisper(user=user, message=self._notice(wording, language, values)))

    def prompt(self, key: str, message: Message, or_to: str = "") -> None:
        """Posts the message whose buttons are the live ones from now on."""
        self.send(Post(message=message, or_to=or_to), key)
        self.change(prompt=key)
        self.shown_at = None

    def close_prompt(self, wording: str, message: Message | None = None, **values: object) -> None:
        """Replaces the live buttons with a note on who did what."""
        if self.session.prompt:
            self.closings[self.session.prompt] = Closing(self.words(f"closed.{wording}", **values), message)
            self.change(prompt="")
            self.shown_at = None

    def _notice(self, wording: str, language: str, values: dict[str, object]) -> Message:
        return notice((Words(language) if language else self.words)(wording, **values))
