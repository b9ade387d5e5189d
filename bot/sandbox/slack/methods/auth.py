"""auth.test and apps.connections.open."""

from bot.sandbox.calls import Json
from bot.sandbox.slack.errors import Arguments
from bot.sandbox.slack.installation import BOT, BOT_USER, TEAM
from bot.sandbox.slack.workspace import Workspace


def test(workspace: Workspace, _: Arguments) -> Json:
    return {
        "url": f"{workspace.url}/",
        "team": "Sandbox",
        "team_id": TEAM,
        "user": "footnote",
        "user_id": BOT_USER,
        "bot_id": BOT,
        "is_enterprise_install": False,
    } | ({"enterprise_id": workspace.enterprise} if workspace.enterprise else {})


def open_connection(workspace: Workspace, _: Arguments) -> Json:
    return {"url": f"ws{workspace.url.removeprefix('http')}/link/?ticket={workspace.deliverer.issue_ticket()}"}
