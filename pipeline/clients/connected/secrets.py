"""Finds the secrets in a source's configuration, so that a server which repeats one does not get it stored."""

import re
from base64 import b64encode
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import quote, unquote, urlsplit

from pipeline.clients.connected.config import Address, Command

HIDDEN = "[hidden]"
SHORTEST = 6

_SECRET_NAME = re.compile(r"key|token|secret|passw|pwd|auth(?!or(?!i))|credential|cookie|signature", re.IGNORECASE)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-z])[a-z\d_+=-]{20,}", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"([\w-]+)(?:=|: *)(?!//)(.+)")


class Secrets:
    """Other values, such as a wiki's own address or the name of a space, rightly appear in its pages."""

    def __init__(self, server: Command | Address) -> None:
        if isinstance(server, Command):
            named = [*server.env.items(), *_flagged(server.args)]
        else:
            named = [*server.headers.items(), ("", server.url)]
        found = {secret for name, value in named for secret in _secrets(name, value) if len(secret) >= SHORTEST}
        spellings = {spelling for it in found for spelling in (it, unquote(it), quote(it, safe=""))}
        self._spellings = sorted(spellings, key=len, reverse=True)

    def hide(self, text: str) -> str:
        for secret in self._spellings:
            text = text.replace(secret, HIDDEN)
        return text

    def are_in(self, text: str) -> bool:
        return any(secret in text or secret in unquote(text) for secret in self._spellings)


def _flagged(args: list[str]) -> Iterator[tuple[str, str]]:
    for before, argument in pairwise(["", *args]):
        yield (before if before.startswith("-") and "=" not in before and argument[:1] != "-" else ""), argument


def _secrets(name: str, value: str) -> Iterator[str]:
    if address := re.search(r"[a-zA-Z+]+://.+", value):
        yield from _in_address(address[0])
    elif _SECRET_NAME.search(name) or _RANDOM.fullmatch(value):
        yield value
        yield re.sub(r"^(?:bearer|basic|token) +", "", value, flags=re.IGNORECASE)
        if "cookie" in name.lower():
            yield from re.findall(r"=([^;]+)", value)
    elif assignment := _ASSIGNMENT.fullmatch(value):
        yield from _secrets(assignment[1], assignment[2])


def _in_address(url: str) -> Iterator[str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        yield url
        return
    if user := parts.netloc.rpartition("@")[0]:
        yield parts.password or user
        yield b64encode(unquote(user).encode()).decode()
    for piece in (*parts.path.split("/"), *parts.query.split("&")):
        yield from _secrets("", piece)
