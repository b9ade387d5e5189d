"""Keeps keys out of everything but the header that they belong in."""

import re

from pipeline.errors import Service, ServiceDown

DETAIL_CHARACTERS = 300


def check_key(service: Service, key: str) -> None:
    """Refuses a key that no header can hold, since the HTTP library would print it in its own error."""
    if not re.fullmatch(r"[!-~]+", key):
        raise ServiceDown(service, "bad_key", "The key is empty, or holds a space or a character that no key has.")


def without_key(message: str, key: str) -> str:
    """A server's message as one short line, less each word that shares four characters in a row with the key."""
    pieces = {key[start : start + 4] for start in range(max(len(key) - 3, 1))} - {""}
    line = " ".join(message[: DETAIL_CHARACTERS * 10].split())
    line = re.sub(r"[!-~]+", lambda word: "[…]" if any(piece in word[0] for piece in pieces) else word[0], line)
    return line[:DETAIL_CHARACTERS]
