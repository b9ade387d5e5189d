"""What a message and a view have in common for the person who looks at one: text to read, controls to use."""

from dataclasses import dataclass

from bot.sandbox.calls import Json
from bot.sandbox.slack.installation import APP, TEAM
from bot.sandbox.slack.markup import as_read, links_in
from bot.sandbox.slack.surfaces import controls, shown_texts
from bot.sandbox.slack.workspace import Choices, Trigger, Workspace, team_of

_VALUE_FIELDS = {
    "radio_buttons": ("selected_option", "initial_option"),
    "static_select": ("selected_option", "initial_option"),
    "checkboxes": ("selected_options", "initial_options"),
    "plain_text_input": ("value", "initial_value"),
}


@dataclass(eq=False, repr=False)
class Form:
    workspace: Workspace
    body: Json

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"

    @property
    def blocks(self) -> list[Json]:
        return list(self.body.get("blocks", []))

    @property
    def text(self) -> str:
        return "\n".join(as_read(text) for text in shown_texts(self.body))

    @property
    def links(self) -> list[str]:
        in_text = [link for text in shown_texts(self.body) for link in links_in(text)]
        return in_text + [control["url"] for _, control in controls(self.body) if "url" in control]

    @property
    def actions(self) -> list[str]:
        return [control["action_id"] for _, control in controls(self.body)]

    @property
    def options(self) -> list[str]:
        return [as_read(option["text"]) for _, control in controls(self.body) for option in control.get("options", [])]

    def state(self, choices: Choices) -> Json:
        """Slack lists every control that can hold a value, whether or not it has one."""
        values: Json = {}
        for block, control in controls(self.body):
            if control["type"] in _VALUE_FIELDS:
                name, initial = _VALUE_FIELDS[control["type"]]
                untouched = {name: control.get(initial, [] if control["type"] == "checkboxes" else None)}
                chosen = choices.get((block["block_id"], control["action_id"]), untouched)
                values.setdefault(block["block_id"], {})[control["action_id"]] = {"type": control["type"]} | chosen
        return {"values": values}

    def _fill(self, choices: Choices, text: str, action_id: str | None) -> None:
        for block, control in controls(self.body):
            if control["type"] == "plain_text_input" and action_id in (None, control["action_id"]):
                choices[block["block_id"], control["action_id"]] = {"value": text or None}
                return
        raise LookupError(f"There is no text box {action_id or ''} in:\n{self.text}")

    def _interaction(self, kind: str, user: str) -> Json:
        trigger_id = self.workspace.new_id("trigger.")
        self.workspace.triggers[trigger_id] = Trigger(user)
        return {
            "type": kind,
            "user": {"id": user, "username": user.lower(), "name": user.lower(), "team_id": team_of(user)},
            "team": {"id": TEAM, "domain": "sandbox"},
            "enterprise": None,
            "is_enterprise_install": False,
            "api_app_id": APP,
            "trigger_id": trigger_id,
        }
