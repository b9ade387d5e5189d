"""Starts the bot's parts, and stops them in reverse order so that none outlives what it uses."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import aiohttp

from bot.runtime.background import BackgroundTasks
from bot.runtime.engine import Engine
from bot.runtime.event_queue import EventQueue
from bot.runtime.upkeep import CLEAR_SECONDS, SWEEP_SECONDS, Upkeep
from bot.runtime.workers import BEAT_SECONDS, ThisWorker
from bot.settings import Settings
from bot.slack.api import Slack
from bot.slack.app import build_app
from bot.slack.catch_up import CatchUp
from bot.slack.connection import check_app_token, http_mode, socket_mode
from bot.slack.discussion import Discussions
from bot.slack.downloads import download
from bot.slack.editor import Editor
from bot.slack.identity import Identity
from bot.slack.intake import Intake
from bot.slack.membership import Membership
from bot.slack.quoting import with_replied_to
from bot.slack.sender import Sender
from bot.slack.sharing import is_internal
from bot.slack.shortcut import Shortcut
from bot.slack.views import Views
from bot.slack.watches import Watches
from bot.slack.workflows import Workflows
from bot.store import store_of
from bot.work.attempt import Attempts
from bot.work.connected.access import SourceAccess
from bot.work.connected.file import listed_sources
from bot.work.reader import Reader, reading_model
from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from storage.store import Store

log = logging.getLogger(__name__)


@asynccontextmanager
async def running(settings: Settings, http: tuple[str, int] | None = None) -> AsyncIterator[Store]:
    """The bot serves until the block ends: in Socket Mode, or at the host and port of `http`."""
    settings.secret("slack_bot_token")
    credential = settings.secret("slack_signing_secret" if http else "slack_app_token")
    model_config, search_config, sources = settings.model(), settings.search(), listed_sources(settings)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        store = await enter(store_of(settings))
        worker = ThisWorker(settings, store.workers)
        await enter(worker.joined())
        slack = Slack(settings, await enter(aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(30))))
        identity = await Identity.ask(slack)
        if not http:
            await check_app_token(slack, credential)
        model, search = Model(model_config), Search(search_config)
        stack.push_async_callback(model.close)
        stack.push_async_callback(search.close)

        background, engine = BackgroundTasks(), Engine(settings, worker.id)
        events = EventQueue(store.inbox, engine, background)
        editor = Editor(store.outbox, slack, lambda: worker.leads)
        membership = Membership(slack, identity)
        attempts = Attempts(
            store,
            model,
            search,
            settings.budget(),
            partial(download, slack),
            Discussions(settings, slack, identity, membership).before,
            settings.exclude_sites,
            SourceAccess(sources, partial(is_internal, slack)),
        )
        reader = Reader(store, reading_model(model_config), search, settings.budget())
        stack.push_async_callback(reader.model.close)
        sender, watches = Sender(store, slack), Watches(settings, store, slack, events, attempts)
        quoting = partial(with_replied_to, slack, identity)
        workflows = Workflows(
            settings, store, engine, events, attempts, reader, watches, quoting, sender, editor, background
        )
        await enter(engine.running(workflows.turn, workflows.job, watches.visit))
        stack.push_async_callback(background.close)

        upkeep = Upkeep(store, engine, events, settings.keep_days)
        background.repeat(editor.edit_next, 0)
        background.repeat(upkeep.sweep, SWEEP_SECONDS)
        background.repeat(upkeep.clear, CLEAR_SECONDS)
        if worker.shared:
            background.repeat(partial(worker.beat, engine.take_over), BEAT_SECONDS)

        intake = Intake(settings, store, slack, identity, membership, events, background)
        app = build_app(
            slack,
            identity,
            intake,
            Shortcut(slack, identity, intake, events),
            Views(store, slack, identity),
            background,
            credential if http else None,
        )
        catch_up = CatchUp(store.sessions, slack, intake)
        if http:
            await enter(http_mode(app, *http, store.database.answers))
            catch_up.request()
        else:
            await enter(socket_mode(app, slack, credential, catch_up.request))
        background.repeat(catch_up.run_when_due, 0)
        log.info("Footnote is serving %s as worker %s", identity.url, worker.id)
        yield store
