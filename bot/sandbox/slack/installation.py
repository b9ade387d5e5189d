"""The app as the workspace has installed it: its secrets, and what its manifest asked for."""

from bot.sandbox.slack.errors import SlackError
from bot.slack.manifest import load_manifest

TEAM = "T0SANDBOX"
APP = "A0FOOTNOTE"
BOT = "B0FOOTNOTE"
BOT_USER = "U0FOOTNOTE"


class Installation:
    def __init__(self) -> None:
        manifest = load_manifest()
        self.bot_token = "xoxb-stand-in-token"
        self.app_token = "xapp-stand-in-token"
        self.signing_secret = "stand-in-signing-secret"
        self.scopes: set[str] = set(manifest["oauth_config"]["scopes"]["bot"])
        self.events: set[str] = set(manifest["settings"]["event_subscriptions"]["bot_events"])
        self.shortcuts: dict[str, str] = {it["callback_id"]: it["name"] for it in manifest["features"]["shortcuts"]}

    def check_token(self, token: str, *, app_level: bool) -> None:
        if not token:
            raise SlackError("not_authed")
        if token not in (self.bot_token, self.app_token):
            raise SlackError("invalid_auth")
        if (token == self.app_token) != app_level:
            raise SlackError("not_allowed_token_type")

    def require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise SlackError("missing_scope", needed=scope, provided=self.scope_list)

    @property
    def scope_list(self) -> str:
        return ",".join(sorted(self.scopes))
