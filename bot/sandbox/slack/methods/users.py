"""users.info."""

from bot.sandbox.calls import Json
from bot.sandbox.slack.errors import Arguments, SlackError
from bot.sandbox.slack.workspace import OUTSIDER, Workspace, team_of


def info(workspace: Workspace, arguments: Arguments) -> Json:
    """Slack marks only some outsiders with `is_stranger`, so here none is marked."""
    user = arguments["user"]
    if not user.startswith("U"):
        raise SlackError("user_not_found")
    profile: Json = {"id": user, "name": user.lower(), "team_id": team_of(user), "is_bot": False, "deleted": False}
    profile["tz"] = workspace.time_zones.get(user, "Europe/London")
    if workspace.enterprise:
        enterprise = "E0ELSEWHERE" if user == OUTSIDER else workspace.enterprise
        profile["enterprise_user"] = {"id": user, "enterprise_id": enterprise, "teams": [team_of(user)]}
    return {"user": profile}
