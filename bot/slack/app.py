"""The Bolt app: it routes what Slack sends to intake or to a view."""

import logging

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult

from bot.runtime.background import BackgroundTasks
from bot.slack.api import Payload, Slack
from bot.slack.blocks.elements import Target
from bot.slack.identity import Identity
from bot.slack.intake import Intake
from bot.slack.shortcut import Shortcut
from bot.slack.views import Views
from bot.wording import Words
from pipeline.report.wording.language import language_of


def build_app(
    slack: Slack,
    identity: Identity,
    intake: Intake,
    shortcut: Shortcut,
    views: Views,
    background: BackgroundTasks,
    signing_secret: str | None,
) -> AsyncApp:
    async def authorize() -> AuthorizeResult:
        return AuthorizeResult(
            enterprise_id=None, team_id=identity.team, bot_user_id=identity.user, bot_token=slack.client.token
        )

    # `authorize` keeps Bolt from asking Slack who it is again, and from turning to OAuth if SLACK_CLIENT_ID is set.
    # Bolt then warns at each start that it ignores the token.
    quiet = logging.getLogger("slack_bolt")
    quiet.addFilter(lambda record: "`token`" not in record.getMessage())
    # Given no name, Bolt looks for one in the call stack, which has it go through every loaded module.
    app = AsyncApp(
        name="footnote", client=slack.client, authorize=authorize, signing_secret=signing_secret, logger=quiet
    )

    async def on_event(body: Payload) -> None:
        event = body["event"]
        if event["type"] in ("app_mention", "message"):
            await intake.message(event["channel"], event, among_colleagues=body.get("is_ext_shared_channel") is False)
        elif event["type"] == "app_home_opened" and event.get("tab") == "home":
            background.start(views.show_home(event["user"]))

    async def on_action(body: Payload) -> None:
        action = body["actions"][0]
        target = Target.read((action.get("selected_option") or action)["value"])
        if not await intake.admits(body, target, action["action_ts"]):
            return
        if action["action_id"] in ("revise", "evidence"):
            background.start(open_modal(body, target))
        else:
            await intake.click(body, target)

    async def open_modal(body: Payload, target: Target) -> None:
        posted_at = body.get("container", {}).get("message_ts")
        if not await views.open(body["actions"][0]["action_id"], target, body["trigger_id"], posted_at):
            await intake.click(body, target)

    async def on_submission(body: Payload) -> Payload | None:
        view = body["view"]
        target = Target.read(view["private_metadata"])
        text = (view["state"]["values"]["feedback"]["feedback"].get("value") or "").strip()
        if not text:
            words = Words(language_of(view["title"]["text"]))
            return {"response_action": "errors", "errors": {"feedback": words.plain("revise.empty")}}
        if await intake.admits(body, target, view["id"]):
            await intake.revision(body, target, text)
        return None

    # Bolt acknowledges an event without waiting for its listener, but not before its global middleware is through.
    # If this raises there is no acknowledgement, and Slack sends the event again.
    @app.middleware
    async def receive(body: Payload) -> BoltResponse:
        answer = None
        match body.get("type"):
            case "event_callback":
                await on_event(body)
            case "block_actions":
                await on_action(body)
            case "message_action":
                background.start(shortcut.used(body))
            case "view_submission":
                answer = await on_submission(body)
        return BoltResponse(status=200, body=answer or "")

    return app
