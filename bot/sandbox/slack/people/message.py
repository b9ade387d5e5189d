"""A message as somebody saw it, and what they can do with it."""

from collections.abc import Iterator

from bot.sandbox.calls import Json
from bot.sandbox.changes import PATIENCE
from bot.sandbox.slack import events
from bot.sandbox.slack.delivery import Delivery
from bot.sandbox.slack.installation import BOT
from bot.sandbox.slack.markup import as_read, as_sent, pings_in
from bot.sandbox.slack.people.form import Form
from bot.sandbox.slack.people.views import Modal
from bot.sandbox.slack.surfaces import controls, shown_texts
from bot.sandbox.slack.workspace import Choices, File, Post, Workspace


class Message(Form):
    def __init__(self, workspace: Workspace, post: Post, viewer: str, body: Json | None = None) -> None:
        super().__init__(workspace, body or post.body)
        self.ts = post.ts
        self.user: str = self.body.get("user") or self.body["bot_id"]
        self.notification: str = self.body["text"]
        self.from_bot = self.body.get("bot_id") == BOT
        self.only_for = post.only_for
        self._post = post
        self._viewer = post.only_for or viewer

    @property
    def now(self) -> "Message":
        return Message(self.workspace, self._post, self._viewer)

    @property
    def history(self) -> list["Message"]:
        return [Message(self.workspace, self._post, self._viewer, body) for body in self._post.versions]

    @property
    def reactions(self) -> list[str]:
        return self._post.reactions

    @property
    def files(self) -> list[File]:
        return [self.workspace.files[file["id"]] for file in self.body.get("files", [])]

    @property
    def pings(self) -> list[str]:
        """Whom it mentions. Only a message's first version notifies them."""
        return [ping for text in shown_texts(self.body) for ping in pings_in(text)]

    @property
    def deliveries(self) -> list[Delivery]:
        return [
            sent for sent in self.workspace.deliverer.deliveries if sent.payload.get("event", {}).get("ts") == self.ts
        ]

    def choices(self, user: str | None = None) -> Choices:
        return self._post.choices.setdefault(user or self._viewer, {})

    async def click(self, action_id: str, *, user: str | None = None, value: str | None = None) -> Delivery:
        """`value` tells apart buttons that share an action id, as the two of `feedback_buttons` do."""
        for block, control in self._controls(action_id):
            if control["type"] == "feedback_buttons" and value in _feedback_values(control):
                return await self._act(block, control, {"value": value}, user)
            if control["type"] == "button" and value in (None, control.get("value")):
                shown: Json = {name: control[name] for name in ("text", "value", "style") if name in control}
                return await self._act(block, control, shown, user)
        raise LookupError(f"There is no button {action_id!r} among {self.actions} in:\n{self.text}")

    async def give_feedback(self, *, positive: bool, action_id: str | None = None, user: str | None = None) -> Delivery:
        for block, control in self._controls(action_id):
            if control["type"] == "feedback_buttons":
                good, bad = _feedback_values(control)
                return await self._act(block, control, {"value": good if positive else bad}, user)
        raise LookupError(f"There are no feedback buttons among {self.actions} in:\n{self.text}")

    async def use_shortcut(self, callback_id: str, *, user: str | None = None) -> Delivery:
        """Slack offers an app's shortcuts in every conversation, whether or not the bot is in it."""
        app, channel = self.workspace.app, self._post.channel.id
        if callback_id not in app.shortcuts or "commands" not in app.scopes or self.only_for:
            raise LookupError(f"This message has no shortcut {callback_id!r}")
        payload = self._interaction("message_action", user or self._viewer)
        self.workspace.triggers[payload["trigger_id"]].about = self._post
        payload |= {
            "callback_id": callback_id,
            "response_url": f"{self.workspace.url}/actions/{payload['trigger_id']}",
            "action_ts": self.workspace.new_ts(),
            "message_ts": self.ts,
            "channel": {"id": channel, "name": channel.lower()},
            "message": self.body,
        }
        delivery = Delivery("interactive", payload)
        await self.workspace.deliverer.deliver(delivery)
        return delivery

    async def open_modal(self, action_id: str, *, user: str | None = None, within: float = PATIENCE) -> Modal:
        click = await self.click(action_id, user=user)
        trigger = self.workspace.triggers[click.payload["trigger_id"]]
        view = await self.workspace.changes.until(lambda: trigger.view, lambda: f"{action_id} opened no modal", within)
        return Modal(self.workspace, view)

    async def pick(
        self, *options: str, action_id: str | None = None, block_id: str | None = None, user: str | None = None
    ) -> None:
        """Choose each option, by its label or value. Picking a ticked checkbox clears it."""
        for wanted in options:
            block, control, option = self._offer(wanted, action_id, block_id)
            chosen: Json = {"selected_option": option}
            if control["type"] == "checkboxes":
                ticked = self.state(self.choices(user))["values"][block["block_id"]][control["action_id"]]
                toggled = [one for one in control["options"] if (one in ticked["selected_options"]) != (one == option)]
                chosen = {"selected_options": toggled}
            self.choices(user)[block["block_id"], control["action_id"]] = chosen
            self.workspace.changes.announce()
            if block["type"] != "input" or block.get("dispatch_action"):
                await self._act(block, control, chosen, user)

    def fill(self, text: str, *, action_id: str | None = None, user: str | None = None) -> None:
        self._fill(self.choices(user), text, action_id)

    async def edit(self, text: str) -> None:
        """Replace the whole text, so write the mention again if it is to stay."""
        await self._change({"text": as_sent(text), "edited": {"user": self.user, "ts": self.workspace.new_ts()}})

    async def unfurl(self) -> None:
        """Add a link preview, which Slack reports as a change."""
        await self._change({"attachments": [{"from_url": link, "title": "A preview"} for link in self.links]})

    async def redeliver(self) -> None:
        """Send its events again, as when an acknowledgement is lost, or a retry falls due."""
        await self.workspace.deliverer.deliver(*self.deliveries)

    async def _change(self, change: Json) -> None:
        self._post.versions.append(self._post.body | change)
        self.workspace.changes.announce()
        await self.workspace.deliverer.deliver(*events.edited(self.workspace, self._post))

    def _controls(self, action_id: str | None) -> Iterator[tuple[Json, Json]]:
        return (found for found in controls(self.body) if action_id in (None, found[1]["action_id"]))

    def _offer(self, wanted: str, action_id: str | None, block_id: str | None) -> tuple[Json, Json, Json]:
        for block, control in self._controls(action_id):
            for option in control.get("options", []):
                if wanted in (option["value"], as_read(option["text"])) and block_id in (None, block["block_id"]):
                    return block, control, option
        raise LookupError(f"There is no option {wanted!r} among {self.options}")

    async def _act(self, block: Json, control: Json, details: Json, user: str | None) -> Delivery:
        channel, ephemeral = self._post.channel.id, self.only_for is not None
        container = {"type": "message", "message_ts": self.ts, "channel_id": channel, "is_ephemeral": ephemeral}
        if "thread_ts" in self.body:
            container["thread_ts"] = self.body["thread_ts"]
        action = {"type": control["type"], "action_id": control["action_id"], "block_id": block["block_id"]}
        payload = self._interaction("block_actions", user or self._viewer) | {
            "container": container,
            "channel": {"id": channel, "name": channel.lower()},
            "state": self.state(self.choices(user)),
            "actions": [action | details | {"action_ts": self.workspace.new_ts()}],
        }
        delivery = Delivery("interactive", payload if ephemeral else payload | {"message": self.body})
        await self.workspace.deliverer.deliver(delivery)
        return delivery


def _feedback_values(control: Json) -> tuple[str, str]:
    return control["positive_button"]["value"], control["negative_button"]["value"]
