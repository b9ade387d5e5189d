"""A session as it is stored. A change here is a change of format: add fields with defaults, or migrate."""

from typing import Literal

from pydantic import Field

from pipeline.errors import Cause, Service
from pipeline.values.brief import Answer, Brief, Clarification, Request
from pipeline.values.outline import Scope, Steer
from pipeline.values.report import LeftOut
from pipeline.values.usage import Usage
from pipeline.values.value import Value
from storage.budget import CallRefused, Reason
from storage.estimates import Baseline
from storage.watch import Terms, Watch

Origin = Literal["slack", "terminal", "mcp"]
State = Literal["clarifying", "outlining", "reviewing", "researching", "done"]
JobKind = Literal[
    "clarify", "plan_quickly", "draft", "prepare", "research", "follow_up", "plan_edition", "size_check", "check"
]


class SessionDeleted(CallRefused, LookupError):
    """The session was deleted after it had been read. Work on it ends as it would at a stop."""

    def __init__(self, id: str) -> None:
        super().__init__("stopped")
        self.args = (f"Session {id} has been deleted.",)


class Thread(Value):
    """The conversation that a session takes place in. Outside Slack it has no channel, and `ts` is a random id."""

    channel: str
    ts: str

    @property
    def key(self) -> str:
        return f"{self.channel}/{self.ts}"

    @classmethod
    def of(cls, key: str) -> "Thread":
        channel, _, ts = key.partition("/")
        return cls(channel=channel, ts=ts)


class Attachment(Value):
    """A link or file that somebody offered as a source."""

    kind: Literal["link", "file"]
    id: str
    """The URL of a link, or Slack's id of a file."""
    name: str
    resent: int = 0
    """How many times it was offered again. Each is a new try, if it could not be read before."""


class Note(Value):
    """Something that a person wrote, which a job has yet to act on."""

    id: str
    user: str
    text: str
    reshapes: bool = False
    """It asks for an edition of the report."""
    updates: bool = False
    """The edition is to take in the changes that a watch has reported."""


class CheckSize(Value):
    words: int
    estimate: Usage
    minutes: int
    connected: list[str] = []
    """The connected sources that it will search."""


class PendingCheck(Value):
    """A check that was asked for and is not finished."""

    id: str
    user: str
    """Who asked. Empty if an app did."""
    text: str = ""
    document: Attachment | None = None
    """The file or link that holds the text, if it was not typed."""
    sources: list[Attachment] = []
    """What to check it against, besides the web."""
    wishes: list[str] = []
    """What people said of how to check it. The text is never among them."""
    web: bool | None = None
    """None until the thread's own choice is filled in, if the request did not say."""
    scope: Scope | None = None
    size: CheckSize | None = None
    """With `scope`, what its offer shows."""
    approved: bool = False
    gave_way_at: int = 0
    """The latest outline's version when a request about the report went ahead of it."""


class Job(Value):
    """Paid work. Its inputs are fixed here, so that every attempt makes the same calls and reuses stored results."""

    kind: JobKind
    notes: list[Note] = []
    attachments: list[Attachment] = []


class Pause(Value):
    reason: Reason | Cause | Literal["refused", "storage", "error"]
    service: Service | None = None
    detail: str = ""

    @property
    def at_session_cap(self) -> bool:
        """Whether resuming raises the session's budget."""
        return self.reason in ("gathering_budget", "session_budget")


class Session(Value):
    id: str
    thread: Thread
    origin: Origin = Field(default_factory=lambda fields: "slack" if fields["thread"].channel else "terminal")
    """Where it was started. The default is for sessions of the first release, which did not store this."""
    asked_at: str
    """The `ts` of the question, which is not the thread's own when it was asked inside a discussion."""
    requester: str
    from_app: bool = False
    """A workflow or another app asked, and `requester` is its bot id."""
    may_be_shared: bool = False
    """When it was asked, people of another organisation may have been in its channel."""
    approver: str = ""
    """The first person to approve an outline."""
    language: str
    """Of the bot's fixed wording. The report's language is in the brief."""
    request: Request
    quick: bool = False

    state: State = "clarifying"
    pause: Pause | None = None
    job: Job | None = None
    attempt: int = 0
    """Goes up whenever a job starts or ends. Only the attempt with this number may spend."""
    prompt: str = ""
    """The key of the message whose buttons are live."""
    confirmation: str = ""
    """The key of the message that asks, beside the prompt, whether a request was meant."""

    clarification: Clarification | None = None
    picks: list[Answer] = []
    brief: Brief | None = None
    notes: list[Note] = []
    """Answers or feedback, for the next draft."""
    questions: list[Note] = []
    """Follow-ups and requests for editions that wait for their turn."""
    steering: list[Steer] = []
    """The instructions of all its runs, for the record."""
    earlier_steering: int = 0
    """How many of them were given before the latest run was approved."""
    lifted: list[str] = []
    """The ids of those that were taken back."""
    attachments: list[Attachment] = []
    unread: list[str] = []
    """The ids of the attachments that could not be read when they were last tried."""
    left_out: dict[str, LeftOut] = {}
    """By id, the files that were found unreadable as they arrived. A job that was running knows nothing of them."""

    version: int = 0
    """Of the latest outline."""
    estimate: Usage = Usage()
    minutes: int = 0
    """What researching it is expected to take."""
    baseline: Baseline | None = None
    reported_version: int = 0
    """Of the outline that the latest report was written from."""
    follow_ups: int = 0

    began_with_check: bool = False
    only_checks: bool = False
    """It has had no research question since, so `request` holds only a title."""
    check: PendingCheck | None = None
    """The one that has the thread's prompt and job. `state` is where the session goes on afterwards."""
    waiting_checks: list[PendingCheck] = []
    checked: int = 0
    """How many checks are finished."""
    checked_after: int = 0
    """What `reported_version` was when the latest one finished."""
    checks_use_web: bool = True
    check_sources: list[Attachment] = []
    """With `checks_use_web`, the terms of the latest check, which the next one keeps."""

    watch: Watch | None = None
    watch_offer: Terms | None = None
    """What the latest confirmation of a watch showed."""
    watched: bool = False
    """It has had a watch."""
    next_visit: int = 1
    """Goes up whenever a visit or a watch ends. Only the visit with this number may spend and report."""

    allowance: int = 1
    """How many times the session's cap it may spend."""
    writing_up: bool = False
    revision: int = 0
    """How many times it has been saved."""

    def posted(self, ts: str | None) -> bool:
        """Whether the bot's message of that time is this session's. An earlier one is of a session that was deleted."""
        return ts is None or float(ts) > float(self.asked_at)

    @property
    def owner(self) -> str:
        """The person who is notified, and who may delete it. An app's session has none until it is approved."""
        return self.approver if self.from_app else self.requester

    @property
    def working(self) -> bool:
        """Whether the session is waiting for a job. Preparing runs during the review, so nobody waits for it."""
        return self.job is not None and self.job.kind != "prepare" and self.pause is None

    @property
    def found_nothing(self) -> bool:
        """Whether the open prompt says that the research found no evidence."""
        return self.prompt.startswith("nothing")

    @property
    def steering_in_force(self) -> list[Steer]:
        """An instruction ends with the run that it was given in."""
        of_this_run = self.steering[self.earlier_steering :] if self.state == "researching" else []
        return [steer for steer in of_this_run if steer.id not in self.lifted]

    @property
    def past_steering(self) -> list[Steer]:
        """Of the latest run, once it is over."""
        of_that_run = self.steering[self.earlier_steering :] if self.state != "researching" else []
        return [steer for steer in of_that_run if steer.id not in self.lifted]

    @property
    def status(self) -> State | Literal["paused", "checking"]:
        return "paused" if self.pause else "checking" if self.check else self.state

    @property
    def latest_result(self) -> str:
        """The key of the message that announced its latest report or check. Empty if it has neither."""
        if self.checked and self.checked_after == self.reported_version:
            return f"check-{self.checked}"
        return f"report-{self.reported_version}" if self.reported_version else ""
