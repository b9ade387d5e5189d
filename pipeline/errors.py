"""What can end a piece of research early. Anything else that is raised is a bug, and is never caught here."""

from typing import Literal

Service = Literal["model", "search"]
Cause = Literal["bad_key", "no_credit", "bad_setting", "outage"]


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


class NothingFound(Exception):
    """No subtopic has a checked statement, so there is no report."""

    def __init__(self, searched: list[str], reason: Literal["not_found", "unconfirmed", "failed", "cut_short"]) -> None:
        super().__init__(reason)
        self.searched = searched
        self.reason = reason
