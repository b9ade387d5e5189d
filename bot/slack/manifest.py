"""The Slack app's manifest: the scopes and events that the bot needs."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

OPTIONAL_SCOPES = {
    "channels:read": "no public channel can use a connected source",
    "commands": "messages have no “Check with Footnote” shortcut",
    "groups:read": "no private channel can use a connected source",
    "users:read": "watches go by UTC, and people from other workspaces of an Enterprise Grid are refused, "
    "as is a file in a shared channel from someone who has not written before",
}
"""What is lost without each. An app that was installed before a scope was added must keep working."""


@cache
def load_manifest() -> dict[str, Any]:
    # A wheel carries the file inside the package. A checkout has it at the top.
    path = next(path for folder in Path(__file__).parents[1:3] if (path := folder / "manifest.yml").exists())
    manifest: dict[str, Any] = yaml.safe_load(path.read_text(encoding="utf-8"))
    return manifest
