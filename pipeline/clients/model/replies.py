"""Reads the value in a model's reply. Broken JSON is never repaired, since a fragment would pass as whole."""

import json
import re
from collections.abc import Callable

from pydantic import JsonValue

from pipeline.clients.model.mending import Reply, validate
from pipeline.clients.wire import storable_json

LANDMARK = re.compile(r'</?think>|\{(?=\s*["}])')
# Not strict, because models leave line breaks in strings as they are.
DECODER = json.JSONDecoder(strict=False)


def read_reply(
    text: str, shape: type[Reply], check: Callable[[Reply], None] | None = None, last_attempt: bool = False
) -> Reply:
    """Raises a `ValueError` whose message tells the model what to mend."""
    value = _last_object(text)
    keys = [field.alias or name for name, field in shape.model_fields.items()]
    # A shape whose fields all have defaults would take any object at all for an empty reply.
    if value and value.keys().isdisjoint(keys):
        raise ValueError(f"The outermost object must have these keys: {', '.join(keys)}.")
    return validate(value, shape, check, last_attempt)


def is_whole(text: str) -> bool:
    """In JSON mode a model may finish its object and then write spaces up to the token limit."""
    try:
        return isinstance(DECODER.decode(text), dict)
    except (ValueError, RecursionError):
        return False


def _last_object(text: str) -> dict[str, JsonValue]:
    """Passes over thoughts, fences and prose. A think tag inside a JSON string is only text."""
    found: JsonValue = None
    broken = ""
    position = 0
    while landmark := LANDMARK.search(text, position):
        position = landmark.end()
        if landmark[0] == "<think>":
            position = text.find("</think>", position)
            if position < 0:
                raise ValueError("The reply ended before its thinking did.")
        elif landmark[0] == "</think>":
            found, broken = None, ""
        else:
            try:
                value, position = DECODER.raw_decode(text, landmark.start())
                found = storable_json(value) or found or {}
            except json.JSONDecodeError as error:
                near = text[max(error.pos - 40, 0) : error.pos + 20]
                broken = broken or f"The JSON is not valid ({error.msg}) near: {near}"
            except RecursionError:
                raise ValueError("The JSON is nested too deeply.") from None
    if broken or not isinstance(found, dict):
        raise ValueError(broken or "The reply holds no JSON object.")
    return found
