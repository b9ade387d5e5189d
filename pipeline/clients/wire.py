"""JSON as it comes off the wire, made fit to store."""

import re

from pydantic import JsonValue

# JSON can spell a NUL or half a surrogate pair; PostgreSQL and UTF-8 cannot.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    return UNSTORABLE.sub("", text)


def storable_json(value: JsonValue) -> JsonValue:
    match value:
        case str():
            return storable(value)
        case list():
            return [storable_json(item) for item in value]
        case dict():
            return {storable(key): storable_json(item) for key, item in value.items()}
    return value
