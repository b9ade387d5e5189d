"""How Slack turns a call down."""

from bot.sandbox.calls import Json
from bot.sandbox.stand_in import Refusal


class SlackError(Refusal):
    """HTTP 200 with `ok: false`, as for every failure but the rate limit."""

    def __init__(self, error: str, *messages: str, **details: str) -> None:
        super().__init__(200, error)
        self.details |= details
        if messages:
            self.details["response_metadata"] = {"messages": [f"[ERROR] {message}" for message in messages]}


class Arguments(Json):
    """A call's arguments. Asking for one that is not there refuses the call."""

    def __missing__(self, name: str) -> None:
        raise SlackError("invalid_arguments", f"missing required field: {name}")

    def flag(self, name: str, default: bool = False) -> bool:
        return self.get(name, default) in (True, "true", "1")
