"""What can happen in a thread. Events wait in the inbox as JSON, so an upgrade must still read the old ones."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from pipeline.values.brief import Brief, Clarification, Request
from pipeline.values.check import Check
from pipeline.values.follow_up import FollowUp
from pipeline.values.intent import Reading
from pipeline.values.outline import Outline, Scope
from pipeline.values.report import Gap, Report
from pipeline.values.shape import Length
from pipeline.values.usage import Usage
from pipeline.values.value import Value
from pipeline.values.watch import Visit
from storage.estimates import Baseline, Ratios
from storage.session import Attachment, CheckSize, Pause, PendingCheck, Session


class Prospect(Value):
    """What watching the report would involve, for the confirmation."""

    zone: str
    web: bool
    cost: Usage
    has_sources: bool
    """Something is left to read again, which without the web takes a connected source."""


class Said(Value):
    type: Literal["said"] = "said"
    user: str
    ts: str
    text: str
    addressed: bool
    """It mentions the bot, or is in a DM with it."""
    from_app: bool = False
    """A workflow or another app wrote it, and `user` is its bot id."""
    attachments: list[Attachment] = []
    length: Length | None = None
    """Given apart from the text, as by `ask --length`."""
    quick: bool = False
    """As if the text opened with `quick:`."""
    web: bool = True
    """False for `ask --no-web`."""
    outside_thread: bool = False
    """It was typed in a DM, and not in any of its threads."""
    may_be_shared: bool = False
    """Slack did not say that its channel is closed to other organisations."""
    reading: Reading | None = None
    check: PendingCheck | None = None
    """The check that it asks for, if the text is not in the message: another message's, or a command's."""
    prospect: Prospect | None = None
    """Added before its turn, if it asks for a watch of a report in Slack."""


class Clicked(Value):
    type: Literal["clicked"] = "clicked"
    user: str
    action: str
    message: str
    """The key of the message that was clicked."""
    choice: str = ""
    picks: dict[int, int] = {}
    """The suggestion that is selected for each question, both by position."""
    posted_at: str | None = None
    """The `ts` of the message that was clicked."""
    language: str = "en"
    """Of that message, for the reply if its session is gone."""


class Revised(Value):
    """The Revise modal was submitted."""

    type: Literal["revised"] = "revised"
    user: str
    id: str
    text: str


class Refused(Value):
    type: Literal["refused"] = "refused"
    user: str
    reason: Literal["external", "unknown", "channel", "user", "error"]
    language: str = "en"


class Unread(Value):
    type: Literal["unread"] = "unread"
    name: str
    cause: str
    ahead_of_job: str = ""
    """The file's id, if it was read as it arrived and not by a job."""


class Asked(Value):
    type: Literal["asked"] = "asked"
    request: Request
    clarification: Clarification


class Drafted(Value):
    type: Literal["drafted"] = "drafted"
    brief: Brief
    outline: Outline
    estimate: Usage
    minutes: int
    baseline: Baseline | None = None


class Reported(Value):
    type: Literal["reported"] = "reported"
    report: Report
    ratios: Ratios | None = None


class Answered(Value):
    type: Literal["answered"] = "answered"
    follow_up: FollowUp


class FoundNothing(Value):
    type: Literal["found_nothing"] = "found_nothing"
    gap: Gap


class NotReshaped(Value):
    """The report has no findings to write an edition from, or lacks no change that an update would bring."""

    type: Literal["not_reshaped"] = "not_reshaped"
    reason: Literal["quick", "unfinished", "unchanged"]


class Sized(Value):
    type: Literal["sized"] = "sized"
    size: CheckSize
    scope: Scope


class NotCheckable(Value):
    type: Literal["not_checkable"] = "not_checkable"
    reason: Literal["too_long", "no_words", "link_needs_web", "large_table", "unread"]
    words: int = 0
    unread: Unread | None = None


class Checked(Value):
    type: Literal["checked"] = "checked"
    check: Check


class Halted(Value):
    type: Literal["halted"] = "halted"
    pause: Pause


CheckOutcome = Sized | NotCheckable | Checked
Outcome = CheckOutcome | Asked | Drafted | Reported | Answered | FoundNothing | NotReshaped | Halted


class Finished(Value):
    """An attempt at the session's job has ended."""

    type: Literal["finished"] = "finished"
    attempt: int
    outcome: Annotated[Outcome, Field(discriminator="type")]
    found: list[Attachment] = []
    """Files and links from the discussion before the question."""
    withheld: int = 0
    """How many of that discussion's messages were left out."""
    unread: list[str] = []
    """The ids of the attachments that could not be read."""


class Visited(Value):
    """A watch's visit has ended."""

    type: Literal["visited"] = "visited"
    number: int
    visit: Visit | None = None
    failure: str = ""
    """The reason of a pause, "no_sources", or "closed" if the bot can no longer post in the thread."""
    web: bool = True
    """False if the session or its watch does without the web."""


Event = Said | Clicked | Revised | Refused | Unread | Finished | Visited
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])


def finished_key(session: Session) -> str:
    """The inbox key of the current attempt's `Finished`, which is taken only once."""
    return f"{session.id}/finished/{session.attempt}"


def visited_key(session: Session) -> str:
    return f"{session.id}/visited/{session.next_visit}"
