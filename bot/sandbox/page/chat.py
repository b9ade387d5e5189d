"""The workspace as the page's one visitor sees it and acts in it."""

import re
from collections.abc import Mapping

from bot.sandbox.calls import Json
from bot.sandbox.slack import BOT_USER, REQUESTER, Message, Modal, Slack, Thread
from bot.sandbox.slack.workspace import View


class Chat:
    def __init__(self, slack: Slack) -> None:
        self._slack = slack

    def snapshot(self) -> Json:
        home, modal = self._slack.workspace.homes.get(REQUESTER), self.modal
        return {
            "names": {REQUESTER: "You", BOT_USER: "Footnote"},
            "threads": [
                {"ts": thread.ts, "messages": [_shown(message) for message in thread.timeline]}
                for thread in self._slack.threads()
            ],
            "shortcuts": self._slack.app.shortcuts,
            "home": home and home.body,
            "modal": modal and modal.body,
            "modal_trigger": modal and self._last_modal()[0],
        }

    @property
    def modal(self) -> Modal | None:
        _, view = self._last_modal()
        return Modal(self._slack.workspace, view) if view and view.is_open else None

    def _last_modal(self) -> tuple[str, View | None]:
        """With the id of the trigger that opened it."""
        triggers = reversed(self._slack.workspace.triggers.items())
        return next(((trigger_id, trigger.view) for trigger_id, trigger in triggers if trigger.view), ("", None))

    def message(self, ts: str) -> Message:
        return {message.ts: message for thread in self._slack.threads() for message in thread.timeline}[ts]

    async def send(self, thread_ts: str, text: str, mention: bool, files: Mapping[str, bytes]) -> Thread:
        """A new thread always mentions the bot, since nobody else is there."""
        text, typed_mention = re.subn(r"(?i)(?<!\w)@footnote\b", f"<@{BOT_USER}>", text, flags=re.ASCII)
        if not thread_ts:
            return await self._slack.say(text, mention=not typed_mention, files=files)
        thread = {thread.ts: thread for thread in self._slack.threads()}[thread_ts]
        await thread.reply(text, mention=mention and not typed_mention, files=files)
        return thread


def _shown(message: Message) -> Json:
    return {
        "body": message.body,
        "ephemeral": message.only_for is not None,
        "reactions": message.reactions,
        "values": message.state(message.choices())["values"],
    }
