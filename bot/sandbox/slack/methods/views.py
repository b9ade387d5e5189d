"""views.open and views.publish."""

import time

from bot.sandbox.calls import Json
from bot.sandbox.slack.block_kit import HomeSurface, ModalSurface, ViewSurface
from bot.sandbox.slack.errors import Arguments, SlackError
from bot.sandbox.slack.installation import APP, BOT, TEAM
from bot.sandbox.slack.surfaces import accept
from bot.sandbox.slack.workspace import View, Workspace


def open_modal(workspace: Workspace, arguments: Arguments) -> Json:
    trigger = workspace.triggers.get(arguments["trigger_id"])
    if trigger is None:
        raise SlackError("invalid_trigger_id")
    if trigger.view:
        raise SlackError("exchanged_trigger_id")
    if time.monotonic() - trigger.issued > workspace.trigger_lifetime:
        raise SlackError("expired_trigger_id")
    trigger.view = _view(workspace, trigger.user, arguments["view"], ModalSurface)
    return {"view": trigger.view.body}


def publish_home(workspace: Workspace, arguments: Arguments) -> Json:
    view = _view(workspace, arguments["user_id"], arguments["view"], HomeSurface)
    workspace.homes[view.user] = view
    return {"view": view.body}


def _view(workspace: Workspace, user: str, surface: Json, shape: type[ViewSurface]) -> View:
    added = {"id": workspace.new_id("V"), "team_id": TEAM, "app_id": APP, "bot_id": BOT, "hash": workspace.new_ts()}
    defaults = {"private_metadata": "", "callback_id": "", "state": {"values": {}}}
    return View(user, defaults | accept(surface, shape, "invalid_arguments") | added)
