import re
from pathlib import Path

import bot.slack
from bot.sandbox.slack.methods import METHODS
from bot.slack.manifest import load_manifest

SOURCE = "".join(path.read_text(encoding="utf-8") for path in Path(bot.slack.__file__).parent.glob("*.py"))
SCOPE_OF_EVENT = {
    "app_home_opened": None,
    "app_mention": "app_mentions:read",
    "message.channels": "channels:history",
    "message.groups": "groups:history",
    "message.im": "im:history",
    "message.mpim": "mpim:history",
}


def test_manifest_asks_for_exactly_what_the_code_uses():
    manifest = load_manifest()
    events = manifest["settings"]["event_subscriptions"]["bot_events"]
    called = re.findall(r'\.call(?:_once)?\(\s*"([\w.]+)"', SOURCE)

    needed = {METHODS[method].scope for method in called} | {SCOPE_OF_EVENT[event] for event in events}
    # The scope that this method needs depends on the kind of channel.
    needed |= {"channels:read", "groups:read"} if "conversations.info" in called else set()
    needed |= {"commands"} if manifest["features"]["shortcuts"] and '"message_action"' in SOURCE else set()

    assert set(manifest["oauth_config"]["scopes"]["bot"]) == needed - {None}
    assert all(f'"{event.partition(".")[0]}"' in SOURCE for event in events)
