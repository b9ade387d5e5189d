"""The message shortcut, which asks for a check of any message. Slack offers it even where the bot is not."""

import logging
from dataclasses import dataclass

from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.conversation.events import Said
from bot.runtime.event_queue import EventQueue
from bot.slack.api import Payload, Slack, SlackRefused, SlackUnavailable
from bot.slack.identity import Identity
from bot.slack.intake import Intake
from bot.slack.quoting import about_message
from bot.wording import Words
from pipeline.report.wording.language import language_of
from storage.session import Thread

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shortcut:
    slack: Slack
    identity: Identity
    intake: Intake
    events: EventQueue

    async def used(self, body: Payload) -> None:
        user, message = body["user"], body["message"]
        thread = Thread(channel=body["channel"]["id"], ts=message.get("thread_ts") or message["ts"])
        if reason := await self.intake.refusal(user["id"], user.get("team_id"), thread) or await self._absence(thread):
            await self._tell(body["response_url"], Words(language_of(message.get("text") or ""))(f"refused.{reason}"))
            return
        said = Said(user=user["id"], ts=body["action_ts"], text="check this", addressed=True)
        key = f"{thread.channel}/{said.user}/{said.ts}"
        await self.events.put(thread, key, about_message(said, message, self.identity))

    async def _absence(self, thread: Thread) -> str | None:
        try:
            await self.slack.call("conversations.replies", channel=thread.channel, ts=thread.ts, limit=1)
        except SlackRefused:
            return "not_invited"
        except SlackUnavailable:
            return "error"
        return None

    async def _tell(self, address: str, text: str) -> None:
        """A shortcut's own address reaches its user in any conversation."""
        hook = AsyncWebhookClient(address, session=self.slack.http)
        hook.proxy = self.slack.client.proxy
        if (response := await hook.send(text=text, response_type="ephemeral")).status_code != 200:
            log.warning("Slack did not take the reply to a shortcut (%s)", response.body)
