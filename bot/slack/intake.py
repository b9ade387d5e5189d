"""Stores each message and click before Slack is acknowledged, and has the thread's next turn taken."""

from collections.abc import Callable
from typing import Literal

from bot.conversation.events import Clicked, Event, Refused, Revised, Said
from bot.conversation.messages import stops
from bot.conversation.phrases import phrase_of
from bot.runtime.background import BackgroundTasks
from bot.runtime.event_queue import EventQueue
from bot.settings import Settings
from bot.slack import reading
from bot.slack.api import Payload, Slack, SlackRefused, SlackUnavailable
from bot.slack.blocks.elements import Target
from bot.slack.downloads import with_names
from bot.slack.identity import Identity, is_dm
from bot.slack.membership import Membership
from bot.slack.other_apps import OtherApps
from pipeline.report.wording.language import language_of
from storage.session import Session, Thread
from storage.store import Store


class Intake:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        slack: Slack,
        identity: Identity,
        membership: Membership,
        events: EventQueue,
        background: BackgroundTasks,
    ) -> None:
        self._settings = settings
        self._store = store
        self._slack = slack
        self._identity = identity
        self._events = events
        self._background = background
        self._membership = membership
        self._apps = OtherApps(settings)

    async def message(self, channel: str, message: Payload, *, among_colleagues: bool = False) -> None:
        """`app_mention` and `message` events are read alike, since a mention sends both, in either order.

        `among_colleagues` means that the writer is known to be one, unless the message names another team.
        """
        thread = Thread(channel=channel, ts=message.get("thread_ts") or message["ts"])
        if app := reading.app_of(message):
            await self._from_app(thread, message, app, among_colleagues)
        elif reading.is_from_a_person(message):
            await self._from_person(thread, message, among_colleagues)

    async def _from_app(self, thread: Thread, message: Payload, app: str, among_colleagues: bool) -> None:
        """An app can only start a session. If it could also reply in one, two bots might talk for ever."""
        if app == self._identity.bot or not reading.mentions(message, self._identity.user):
            return
        key = f"{thread.channel}/{message['ts']}"
        if await self._store.inbox.follows(thread) or not self._apps.hears(app, thread.channel, key):
            return
        said = Said(
            user=app,
            from_app=True,
            ts=message["ts"],
            text=reading.text_of(message, self._identity.user),
            addressed=True,
            attachments=await with_names(self._slack, reading.attachments_of(message)),
            may_be_shared=not among_colleagues,
        )
        if await self._events.put(thread, key, said):
            self._background.start(self._react(thread.channel, said.ts))

    async def _from_person(self, thread: Thread, message: Payload, among_colleagues: bool) -> None:
        channel, user, team = thread.channel, message["user"], reading.team_of(message)
        self._membership.note(user, team)
        addressed = is_dm(channel) or reading.mentions(message, self._identity.user)
        if not addressed:
            aside = thread.ts == message["ts"] or reading.opens_by_addressing_someone(message)
            if aside or not await self._store.inbox.follows(thread):
                return
        text = reading.text_of(message, self._identity.user)
        # An edit that adds the mention makes it a new message to the bot.
        key = f"{channel}/{message['ts']}" + ("" if addressed else "/aside")
        if reason := await self.refusal(user, team, thread, among_colleagues):
            if addressed or (reason == "unknown" and await self._owns_session(user, thread)):
                await self._events.put(thread, key, Refused(user=user, reason=reason, language=language_of(text)))
            return
        said = Said(
            user=user,
            ts=message["ts"],
            text=text,
            addressed=addressed,
            attachments=await with_names(self._slack, reading.attachments_of(message)),
            outside_thread=is_dm(channel) and thread.ts == message["ts"],
            may_be_shared=not among_colleagues,
        )
        if not await self._events.put(thread, key, said):
            return
        if addressed:
            self._background.start(self._react(channel, said.ts))
        if phrase_of(text) in ("stop", "wait"):
            await self._stop_spending(thread, lambda session: stops(session, said))

    async def admits(self, body: Payload, target: Target, key: str) -> bool:
        """Whether the person behind a click or a modal may use the bot. If not, they are told."""
        user = body["user"]
        if reason := await self.refusal(user["id"], user.get("team_id"), target.thread):
            session = await self._store.sessions.in_thread(target.thread)
            refused = Refused(user=user["id"], reason=reason, language=session.language if session else "en")
            await self._put(body, target, key, refused)
        return reason is None

    async def click(self, body: Payload, target: Target) -> None:
        action = body["actions"][0]
        name = action["action_id"].partition("-")[0]
        controls = [action] if name == "pick" else _controls(body) if name == "answer" else []
        chosen = [Target.read(it["selected_option"]["value"]).choice for it in controls if it.get("selected_option")]
        picks = {int(question): int(choice) for question, choice in (pick.split(":") for pick in chosen)}
        click = Clicked(
            user=body["user"]["id"],
            action=name,
            message=target.message,
            choice=target.choice,
            picks=picks,
            posted_at=body.get("container", {}).get("message_ts"),
            language=language_of(body.get("message", {}).get("text", "")),
        )
        await self._put(body, target, action["action_ts"], click)
        if name == "stop":
            await self._stop_spending(
                target.thread, lambda it: it.prompt == click.message and it.posted(click.posted_at)
            )

    async def revision(self, body: Payload, target: Target, text: str) -> None:
        view = body["view"]["id"]
        await self._put(body, target, view, Revised(user=body["user"]["id"], id=view, text=text))

    async def refusal(
        self, user: str, team: str | None, thread: Thread, among_colleagues: bool = False
    ) -> Literal["external", "unknown", "channel", "user"] | None:
        settings, channel = self._settings, thread.channel
        if not settings.allow_external and (team or not among_colleagues):
            affiliation = await self._membership.of(user, team, thread)
            if affiliation != "colleague":
                return "external" if affiliation == "outsider" else "unknown"
        return settings.refuses(user, channel, in_dm=is_dm(channel))

    async def _owns_session(self, user: str, thread: Thread) -> bool:
        session = await self._store.sessions.in_thread(thread)
        return session is not None and session.owner == user

    async def _stop_spending(self, thread: Thread, applies: Callable[[Session], bool]) -> None:
        """Spending ends now, since the thread's turn may be queued behind a slow upload."""
        if (session := await self._store.sessions.in_thread(thread)) and applies(session):
            await self._store.sessions.stop(session.id, session.attempt)

    async def _put(self, body: Payload, target: Target, key: str, event: Event) -> None:
        await self._events.put(target.thread, f"{target.thread.channel}/{body['user']['id']}/{key}", event)

    async def _react(self, channel: str, ts: str) -> None:
        try:
            await self._slack.call("reactions.add", channel=channel, timestamp=ts, name="eyes")
        except (SlackRefused, SlackUnavailable):
            return  # The reaction only shows that the message arrived, and the reply follows anyway.


def _controls(body: Payload) -> list[Payload]:
    return [control for block in body.get("state", {}).get("values", {}).values() for control in block.values()]
