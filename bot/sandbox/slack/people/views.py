"""A modal and the Home tab."""

from bot.sandbox.calls import Json
from bot.sandbox.slack.delivery import Delivery
from bot.sandbox.slack.people.form import Form
from bot.sandbox.slack.surfaces import controls
from bot.sandbox.slack.workspace import Choices, View, Workspace


class Home(Form):
    pass


class Modal(Form):
    def __init__(self, workspace: Workspace, view: View) -> None:
        super().__init__(workspace, view.body)
        self.errors: dict[str, str] = {}
        """What the last submission was turned down for, by block id."""
        self._view = view
        self._choices: Choices = {}

    @property
    def is_open(self) -> bool:
        return self._view.is_open

    def fill(self, text: str, *, action_id: str | None = None) -> None:
        self._fill(self._choices, text, action_id)

    async def submit(self, text: str | None = None) -> None:
        """Press its submit button, after typing `text` in its first text box."""
        if "submit" not in self.body or not self.is_open:
            raise LookupError(f"This modal cannot be submitted:\n{self.text}")
        if text is not None:
            self.fill(text)
        state = self.state(self._choices)
        self.errors = self._client_side_errors(state)
        if self.errors:
            return
        payload = self._interaction("view_submission", self._view.user)
        delivery = Delivery("interactive", payload | {"view": self.body | {"state": state}, "response_urls": []})
        await self.workspace.deliverer.deliver(delivery)
        self.errors = delivery.response.get("errors", {}) if delivery.acked else {"": "We had some trouble connecting."}
        if not self.errors:
            self.close()

    def close(self) -> None:
        self._view.is_open = False
        self.workspace.changes.announce()

    def _client_side_errors(self, state: Json) -> dict[str, str]:
        errors = {}
        for block, control in controls(self.body):
            if control["type"] == "plain_text_input":
                typed = state["values"][block["block_id"]][control["action_id"]]["value"] or ""
                if not typed and not block.get("optional"):
                    errors[block["block_id"]] = "Please complete this required field."
                elif len(typed) > (most := control.get("max_length", 3000)):
                    errors[block["block_id"]] = f"Enter at most {most} characters."
        return errors
