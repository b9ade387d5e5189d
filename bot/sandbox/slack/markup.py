"""Slack's markup: how typed text travels, how it reads, and whom and what it sets off."""

import html
import re

from bot.sandbox.calls import Json

_SPECIAL = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_URL = r"https?://[^\s<>|，。；）]*[^\s<>|，。；）.,;:!?)]"
_TYPED = re.compile(rf"(<(?:[@#!]|https?://|mailto:)[^<>]+>)|({_URL})|[&<>]")
_EMPHASIS = re.compile(r"(?<!\w)([*_~`])(?=\S)(.+?)(?<=\S)\1(?!\w)")
_PING = re.compile(r"<(?:@|!subteam\^|!(?=here|channel|everyone))(\w+)[^<>]*>")
_BARE_PING = re.compile(r"(?<![A-Za-z0-9_])@(here|channel|everyone)\b", re.ASCII)


def as_sent(typed: str) -> str:
    """Escape and link text as Slack's client does. Mentions and links that are already in brackets stay."""

    def encode(match: re.Match[str]) -> str:
        escaped = html.escape(match[0], quote=False)
        return match[1] or (f"<{escaped}>" if match[2] else escaped)

    return _TYPED.sub(encode, typed)


def as_read(text: Json) -> str:
    shown: str = text["text"]
    if text["type"] == "mrkdwn":
        shown = _SPECIAL.sub(lambda match: match[2] or re.sub("^!", "@", match[1]), shown)
        shown = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", shown))
        shown = shown.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return shown


def pings_in(text: Json) -> list[str]:
    if text["type"] != "mrkdwn":
        return []
    return _PING.findall(text["text"]) + ([] if text.get("verbatim") else _BARE_PING.findall(text["text"]))


def links_in(text: Json) -> list[str]:
    if text["type"] != "mrkdwn":
        return []
    links = [match[1] for match in _SPECIAL.finditer(text["text"]) if re.match(r"\w+:", match[1])]
    bare = [] if text.get("verbatim") else re.findall(_URL, _SPECIAL.sub(" ", text["text"]))
    return [link.replace("&amp;", "&") for link in links + bare]
