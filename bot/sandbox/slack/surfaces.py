"""Messages and views as Block Kit JSON: taking them in, and finding their texts and controls."""

import copy
import json
import secrets
from collections.abc import Iterator

from pydantic import ValidationError

from bot.sandbox.calls import Json
from bot.sandbox.slack.block_kit import Surface
from bot.sandbox.slack.errors import SlackError

_MOST_VIEW_BYTES = 250_000


def accept(surface: Json, shape: type[Surface], error: str) -> Json:
    """Check a surface, and return it with the ids that Slack makes up for blocks and controls that have none."""
    try:
        shape.model_validate(surface)
    except ValidationError as invalid:
        problems = (f"{problem['msg']} [/{'/'.join(map(str, problem['loc']))}]" for problem in invalid.errors())
        raise SlackError(error, *problems) from invalid
    if "type" in surface and len(json.dumps(surface, ensure_ascii=False).encode()) > _MOST_VIEW_BYTES:
        raise SlackError("view_too_large")
    surface = copy.deepcopy(surface)
    for block in surface["blocks"]:
        block.setdefault("block_id", secrets.token_hex(4))
    for _, control in controls(surface):
        control.setdefault("action_id", secrets.token_hex(4))
    return surface


def controls(surface: Json) -> Iterator[tuple[Json, Json]]:
    """Each button, menu and input, after the block that holds it."""
    for block in surface.get("blocks", []):
        if block["type"] in ("actions", "context_actions"):
            yield from ((block, control) for control in block["elements"])
        elif control := block.get("accessory") or block.get("element"):
            yield block, control


def texts(node: object) -> Iterator[Json]:
    """The text objects that show without a click, in the order in which they are read."""
    if isinstance(node, list):
        for item in node:
            yield from texts(item)
    elif isinstance(node, dict) and node.get("type") in ("plain_text", "mrkdwn", "raw_text"):
        yield node
    elif isinstance(node, dict):
        parts = "title label text description fields accessory element elements placeholder options hint rows blocks"
        yield from texts([node.get(part) for part in parts.split()])


def shown_texts(message: Json) -> list[Json]:
    """Beside blocks, a message's `text` is only its notification."""
    if message.get("blocks"):
        return list(texts(message))
    return [{"type": "mrkdwn", "text": message["text"], "verbatim": True}] if message.get("text") else []
