"""What can end a piece of research early. Anything else that is raised is a bug, and is never caught here."""

from collections.abc import Iterable
from typing import Literal

from pipeline.values.report import GapReason, LeftOut

Service = Literal["model", "search"]
Cause = Literal["bad_key", "no_credit", "bad_setting", "outage"]
_MOST_TELLING_FIRST = ("no_sources", "cut_short", "failed", "unconfirmed", "not_found")


class Interrupted(Exception):
    """The ledger refused a paid call: the session was stopped, or is out of budget."""


class GatheringClosed(Exception):
    """The ledger refused a call of a gathering stage: write up what is there."""


class ServiceDown(Exception):
    """A fault of the whole account or service. The session pauses until somebody resumes it."""

    def __init__(self, service: Service, cause: Cause, detail: str) -> None:
        super().__init__(f"{service}: {cause}: {detail}")
        self.service = service
        self.cause = cause
        self.detail = detail
        """One line for people. It never holds a key, or a part of one."""


class RequestFailed(Exception):
    """A fault of one request, which repeating does not mend. It leaves a named gap."""


class ContentRefused(RequestFailed):
    """The provider will not read, or write about, something in the prompt."""


class ContextOverflow(RequestFailed):
    """The prompt is longer than the model's context."""


class MalformedReply(RequestFailed):
    """The model gave no valid reply, though it was asked again."""


class NoEdition(Exception):
    """There are no findings to write an edition from: it was a quick answer, or its research has not finished.

    Or an update was asked for, and the report has every change already.
    """

    def __init__(self, reason: Literal["quick", "unfinished", "unchanged"]) -> None:
        super().__init__(reason)
        self.reason = reason


class NothingFound(Exception):
    """No subtopic has a checked statement, so there is no report."""

    def __init__(self, searched: list[str], reasons: list[GapReason], left_out: Iterable[LeftOut] = ()) -> None:
        self.left_out = list(dict.fromkeys(left_out))
        self.searched = list(dict.fromkeys(searched))
        self.reason = min(reasons, key=_MOST_TELLING_FIRST.index)
        super().__init__(self.reason)
