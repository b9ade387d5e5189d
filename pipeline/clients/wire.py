"""Checks the address that requests go to, and removes from text the characters that cannot be stored."""

import re

from pydantic import JsonValue

from pipeline.errors import Service, ServiceDown


def check_address(service: Service, url: str) -> None:
    """The SDKs report a missing scheme as a failed connection, which would be retried for minutes."""
    if not re.match(r"https?://[^/\s]", url, re.IGNORECASE):
        raise ServiceDown(service, "bad_setting", "The address must start with https:// or http://.")


def storable(text: str) -> str:
    """JSON can spell a NUL or half a surrogate pair; PostgreSQL and UTF-8 cannot."""
    return text.encode(errors="ignore").decode().replace("\0", "")


def storable_json(value: JsonValue) -> JsonValue:
    match value:
        case str():
            return storable(value)
        case list():
            return [storable_json(item) for item in value]
        case dict():
            return {storable(key): storable_json(item) for key, item in value.items()}
    return value
